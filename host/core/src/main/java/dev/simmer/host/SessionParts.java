package dev.simmer.host;

import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobRecord;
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
import dev.simmer.host.internal.job.StoredJobs;
import dev.simmer.host.internal.job.TrackedJob;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates a session's collaborators, and gives each only those that it uses. */
final class SessionParts {
  private static final Logger LOG = LoggerFactory.getLogger(SessionParts.class);

  final String id;
  final HostClock clock;
  final ToolboxSlot toolboxes;
  final SessionCache cache;
  final StoreQueue queue;
  final Inbox inbox;
  final Waker waker;
  final JobTable jobs;
  final ExtensionContext context;
  final Admission admission;
  final Attempts attempts;
  final CallOptions callOptions;
  final SessionLifetime lifetime = new SessionLifetime();
  final StoredJobs stored;
  final JobNumbers numbers;
  final InboxStore store;

  private final Map<String, String> environment;

  private final SessionScope scope;

  private final Resumption resumption;
  private final Watches watches;

  /** The jobs that the present read of the store has resumed. Only the store's queue uses it. */
  private final List<TrackedJob> justResumed = new ArrayList<>();

  private final JobsTool jobsTool;

  private volatile boolean released;

  SessionParts(
      HostResources host,
      SessionOptions options,
      @Nullable InboxStore hostsStore,
      Generation generation) {
    scope = options.scope();
    callOptions = new CallOptions(options);
    store = hostsStore != null ? hostsStore : InboxStore.inMemory();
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
    inbox = new Inbox(id, store, queue, toolboxes::settings, this::reconsiderWake);
    waker = new Waker(clock, inbox, this::storeHasNoMore, toolboxes::settings);
    JobFactory factory = new JobFactory(id, clock, host.logs(), toolboxes, inbox, waker::wakes);
    numbers = new JobNumbers(id, store, queue);
    stored = new StoredJobs(store, hostsStore != null, queue, factory, this::foundOrphan);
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
    CallReplies.Recipients recipients =
        new CallReplies.Recipients(jobs, stored, inbox, waker, cache);
    admission =
        new Admission(
            context,
            clock,
            toolboxes,
            waits,
            host.pastDurations(),
            recipients,
            () -> callOptions.asker);
    resumption =
        new Resumption(
            context, clock, toolboxes, admission, recipients, new LostJobs(factory, context));
    watches = new Watches(clock, toolboxes, waker, cache);
    jobsTool = new JobsTool(clock, toolboxes, jobs, stored, inbox, waker, watches);
  }

  /** Takes up the generation, and returns whether it is a new one. */
  boolean reload(Generation generation) {
    if (toolboxes.newestGeneration().equals(generation)) {
      return false;
    }
    cache.reconfigure(generation);
    toolboxes.offer(toolbox(generation));
    waker.reconsider();
    return true;
  }

  /** Returns the store's latest records, or none if it does not answer in good time. */
  List<JobRecord> latestRecords() {
    try {
      return stored.latest(toolboxes.limits().finishedJobs());
    } catch (StoreException e) {
      LOG.debug("Only this host's jobs are listed", e);
      return List.of();
    }
  }

  boolean isReleased() {
    return released;
  }

  /** From now on the session wakes nobody, refreshes no cache and resumes no job. */
  void stopServing() {
    released = true;
    waker.close();
    cache.close();
  }

  private void refresh() {
    if (!released) {
      try {
        stored.refresh();
      } finally {
        List<TrackedJob> resumed = List.copyOf(justResumed);
        justResumed.clear();
        watches.resume(resumed, context);
      }
    } else {
      // Nothing is wanted, but the queue tells an outage from a refused write by this read.
      var unused = store.pending(id, 1);
    }
  }

  private boolean foundOrphan(JobRecord orphan) {
    return resumption.take(orphan, justResumed::add);
  }

  private ExtensionContext context() {
    return context;
  }

  private boolean storeHasNoMore() {
    return queue.isSettled() && stored.runningElsewhere().isEmpty();
  }

  private void reconsiderWake() {
    waker.reconsider();
  }

  private Toolbox toolbox(Generation generation) {
    return new Toolbox(generation, JobsTool.registered(() -> jobsTool), environment, scope);
  }
}
