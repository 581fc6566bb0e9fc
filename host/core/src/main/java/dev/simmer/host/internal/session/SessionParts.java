package dev.simmer.host.internal.session;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.MemoryStore;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.host.internal.cache.CacheTerms;
import dev.simmer.host.internal.cache.SessionCache;
import dev.simmer.host.internal.call.Admission;
import dev.simmer.host.internal.call.CallReplies;
import dev.simmer.host.internal.call.Resumption;
import dev.simmer.host.internal.call.Waits;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.delivery.StoreQueue;
import dev.simmer.host.internal.delivery.Waker;
import dev.simmer.host.internal.job.JobFactory;
import dev.simmer.host.internal.job.JobNumbers;
import dev.simmer.host.internal.job.JobTable;
import dev.simmer.host.internal.job.LostJobs;
import dev.simmer.host.internal.job.StoreLink;
import dev.simmer.host.internal.job.StoredJobs;
import dev.simmer.host.internal.jobstool.JobsTool;
import dev.simmer.host.internal.jobstool.Watches;
import dev.simmer.host.internal.plugins.Generation;
import dev.simmer.host.internal.plugins.SessionLifetime;
import dev.simmer.host.internal.toolbox.Attempts;
import dev.simmer.host.internal.toolbox.SessionScope;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.host.internal.toolbox.ToolboxSlot;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.ExtensionContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates a session's collaborators, and gives each only those that it uses. */
public final class SessionParts {
  private static final Logger LOG = LoggerFactory.getLogger(SessionParts.class);

  public final String id;
  public final HostClock clock;
  public final ToolboxSlot toolboxes;
  public final SessionCache cache;
  public final StoreQueue queue;
  public final Inbox inbox;
  public final Waker waker;
  public final JobTable jobs;
  public final ExtensionContext context;
  public final Admission admission;
  public final Attempts attempts;
  public final CallOptions callOptions;
  public final InboxStore store;
  final SessionLifetime lifetime = new SessionLifetime();
  final JobNumbers numbers;
  final StoreLink link;

  private final Map<String, String> environment;
  private final SessionScope scope;
  private final StoredJobs stored;
  private final Adoption adoption;
  private final JobsTool jobsTool;
  private volatile @Nullable SessionHold hold;
  private volatile boolean serving;

  public SessionParts(
      HostResources host,
      SessionOptions options,
      @Nullable InboxStore hostsStore,
      Generation generation) {
    scope = options.scope();
    callOptions = new CallOptions(options);
    store = hostsStore != null ? hostsStore : new MemoryStore(host.clock());
    id = options.id();
    clock = host.clock();
    environment = host.environment();
    CacheTerms terms =
        new CacheTerms(
            host.cache(),
            options.model(),
            options.providerEnvironment(),
            options.inheritBudget(),
            generation);
    toolboxes = new ToolboxSlot(toolbox(generation));
    attempts = new Attempts(clock, toolboxes, this::context);
    cache = new SessionCache(id, clock, terms, attempts);
    queue = new StoreQueue(clock, this::refresh, this::reconsiderWake);
    inbox = new Inbox(id, store, this::hold, queue, toolboxes::settings, this::reconsiderWake);
    waker = new Waker(clock, inbox, this::storeHasNoMore, toolboxes::settings);
    link =
        new StoreLink(
            id,
            store,
            hostsStore != null,
            store.hostName(),
            store.logDirectory().isPresent(),
            queue,
            host.finalWrites(),
            new ConcurrentHashMap<>());
    JobFactory factory = new JobFactory(link, clock, host.logs(), toolboxes, inbox, waker::wakes);
    numbers = new JobNumbers(id, store, queue);
    stored = new StoredJobs(factory);
    jobs = new JobTable(factory, numbers, stored, host.slots());
    Waits waits = new Waits(cache, host.waitPolicy(), () -> callOptions.callLimit);
    context =
        new SessionContext(
            id,
            callOptions,
            host.privatePaths(),
            toolboxes,
            terms,
            waits,
            jobs,
            waker,
            options.attributes(),
            lifetime);
    CallReplies.Recipients recipients = new CallReplies.Recipients(jobs, inbox, waker, cache);
    admission =
        new Admission(
            context,
            clock,
            toolboxes,
            waits,
            host.pastDurations(),
            recipients,
            () -> callOptions.asker);
    Resumption resumption =
        new Resumption(
            context, clock, toolboxes, admission, recipients, new LostJobs(factory, context));
    Watches watches = new Watches(clock, toolboxes, waker, cache);
    adoption = new Adoption(resumption, watches, queue);
    jobsTool = new JobsTool(clock, toolboxes, jobs, stored, inbox, waker, watches);
  }

  /** Takes up the generation, and returns whether it is a new one. */
  public boolean reload(Generation generation) {
    if (toolboxes.newestGeneration().equals(generation)) {
      return false;
    }
    cache.reconfigure(generation);
    toolboxes.offer(toolbox(generation));
    waker.reconsider();
    return true;
  }

  /** Returns the store's latest records, or none if it does not answer in good time. */
  public List<JobRecord> latestRecords() {
    try {
      return stored.latest(toolboxes.limits().finishedJobs());
    } catch (StoreException e) {
      LOG.debug("Only this host's jobs are listed", e);
      return List.of();
    }
  }

  /** Returns this host's latest hold of the session. */
  public InboxStore.Hold hold() {
    return requireNonNull(hold).inStore();
  }

  void useHold(SessionHold taken) {
    hold = taken;
    serving = true;
    cache.setHeld(true);
  }

  void letGo() {
    Optional.ofNullable(hold).ifPresent(SessionHold::letGo);
  }

  /** From now on the session wakes nobody, refreshes no cache and resumes no job. */
  void stopServing() {
    serving = false;
    waker.close();
    cache.setHeld(false);
    adoption.stopLooking();
  }

  private void refresh() {
    if (serving) {
      adoption.refresh(stored);
    } else {
      stored.refreshOwn();
    }
  }

  private ExtensionContext context() {
    return context;
  }

  private boolean storeHasNoMore() {
    return queue.isSettled() && jobs.elsewhere().isEmpty() && link.ownRows().isEmpty();
  }

  private void reconsiderWake() {
    waker.reconsider();
  }

  private Toolbox toolbox(Generation generation) {
    return new Toolbox(generation, JobsTool.registered(() -> jobsTool), environment, scope);
  }
}
