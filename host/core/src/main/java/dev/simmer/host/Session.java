package dev.simmer.host;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.host.internal.call.CallRequest;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.delivery.Offer;
import dev.simmer.host.internal.delivery.Receipt;
import dev.simmer.host.internal.delivery.StoreQueue;
import dev.simmer.host.internal.delivery.Waker;
import dev.simmer.host.internal.job.Question;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.session.AdaptersView;
import dev.simmer.host.internal.session.CallOptions;
import dev.simmer.host.internal.session.HostSessions;
import dev.simmer.host.internal.session.SessionLifeCycle;
import dev.simmer.host.internal.session.SessionOptions;
import dev.simmer.host.internal.session.SessionParts;
import dev.simmer.host.internal.toolbox.Attributes;
import dev.simmer.host.internal.toolbox.SessionScope;
import dev.simmer.host.spi.SessionControl;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.SessionListener;
import dev.simmer.ttl.Model;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One conversation's tools, jobs and inbox. Thread-safe.
 *
 * <p>An agent loop offers the model {@link #tools()} and {@link #systemPrompt()}, passes its tool
 * calls to {@link #call}, and resumes the conversation in {@link #onWake}. That is enough for the
 * hand-off. Reporting {@linkplain #beginTurn turns} keeps wakes from interrupting the agent, and
 * reporting {@linkplain #requestStarted requests} makes the deadline follow the cache's real clock.
 */
public final class Session implements AutoCloseable {
  private final SessionLifeCycle lifeCycle;
  private final SessionParts parts;
  private final HostSessions sessions;
  private final Jobs jobs;

  Session(SessionLifeCycle lifeCycle, HostSessions sessions, Jobs jobs) {
    this.jobs = jobs;
    this.lifeCycle = lifeCycle;
    this.parts = lifeCycle.parts();
    this.sessions = sessions;
  }

  /** Returns the id under which a store knows this session. */
  public String id() {
    return parts.id;
  }

  /** Returns the session as plugins see it, with its budget and its jobs. */
  public ExtensionContext extensionContext() {
    return parts.context;
  }

  /**
   * Returns what only an adapter for a framework or a protocol needs.
   *
   * @since 0.3.0
   */
  public SessionControl control() {
    return new AdaptersView(lifeCycle, parts);
  }

  /** Returns the tools, in order of name. They change only with a reload, and between turns. */
  public List<ToolDefinition> tools() {
    return parts.toolboxes.current().tools().stream().map(ToolDefinition::new).toList();
  }

  /**
   * Returns the plugins' sections for the system prompt, or an empty string. Ask before each agent
   * run; the bytes stay the same until the budget, the plugins or the means of waking change.
   */
  public String systemPrompt() {
    return parts.toolboxes.using(toolbox -> toolbox.prompt(parts.context));
  }

  /**
   * Starts a call. Whatever a model can get wrong becomes an error result, never an exception.
   *
   * @throws IllegalStateException if the session is closed or released, or another host has it
   */
  public Call call(String tool, Map<String, ?> arguments) {
    return newCall(tool).arguments(arguments).start();
  }

  /** Starts a call whose arguments are a JSON object; see {@link #call(String, Map)}. */
  public Call call(String tool, String jsonArguments) {
    return newCall(tool).arguments(jsonArguments).start();
  }

  /**
   * Starts to build a call that has more to it than arguments.
   *
   * @since 0.2.0
   */
  public Call.Builder newCall(String tool) {
    return new Call.Builder(tool, this::start);
  }

  /** Changes the model, and with it the budget, the prompt and the next child's environment. */
  public void selectModel(Model model) {
    parts.cache.select(requireNonNull(model));
  }

  /**
   * Sets how a person is asked from now on; see {@link Builder#onApproval}. An approval that comes
   * back from another host is asked as the session opens, so only the builder's handler gets it.
   *
   * @since 0.2.0
   */
  public void onApproval(Consumer<Approval> handler) {
    parts.callOptions.asker = Optional.of(Approval.askedThrough(handler));
  }

  /** Returns the cache lifetime in force, the budget that follows from it, and its source. */
  public CacheLifetime cacheLifetime() {
    return new CacheLifetime(parts.cache.lifetime());
  }

  /** Marks the agent as busy until the turn is closed. Turns may overlap; this never blocks. */
  public Turn beginTurn() {
    Token busy = parts.waker.busy();
    return new Turn(parts.toolboxes.beginTurn().and(busy));
  }

  /**
   * Reports that a request to the model starts now. The calls that it leads to share one deadline.
   * Report every request, those inside a tool loop too, but not a {@link Refresher}'s.
   */
  public ModelRequest requestStarted() {
    return new ModelRequest(parts.cache.requestStarted());
  }

  /**
   * Sets how the agent is resumed, and delivers any events that are waiting. Set it before asking
   * for the prompt: without it, no text promises the model a wake.
   */
  public void onWake(WakeHandler handler) {
    requireNonNull(handler);
    parts.waker.wakeWith(
        new Waker.Handler() {
          @Override
          public void wake(Offer offer) throws Exception {
            runWake(handler, offer);
          }

          @Override
          public boolean isOutage(Throwable failure) {
            return TryLaterException.isCauseOf(failure);
          }
        });
  }

  /**
   * Takes waiting events, for an embedder that adds them to its next message rather than being
   * woken. Empty if there are none. If the store is being read or written just now, this waits up
   * to three seconds for it.
   */
  public Optional<EventBatch> takeEvents() {
    return takeEvents(StoreQueue.PATIENCE);
  }

  /**
   * Takes waiting events as {@link #takeEvents()} does, but waits for the store for {@code
   * patience} at most. An event that is missed comes with a later batch.
   *
   * @since 0.2.0
   */
  public Optional<EventBatch> takeEvents(Duration patience) {
    parts.queue.awaitRestIfHealthy(patience);
    return parts.waker.take().map(EventBatch::new);
  }

  /**
   * Says that a text of your own shows the model how a job ended, as one from {@link Jobs#result}
   * does. The job's events so far are withdrawn once the delivery is acknowledged.
   *
   * @since 0.3.0
   */
  public Delivery showEnding(String jobId) {
    Receipt receipt = parts.inbox.newReceipt();
    receipt.showEnding(jobId);
    return new Delivery() {
      @Override
      public void acknowledge() {
        receipt.acknowledgeAndFlush();
      }

      @Override
      public void takeBack() {
        receipt.takeBack();
      }
    };
  }

  /**
   * Returns whether the session has nothing to do until it has mail, so that a server may as well
   * {@link #release()} it. No event waits, its cache is no longer being kept warm, and each job of
   * which the model has yet to hear is parked, awaits approval or is on another host.
   *
   * @since 0.3.0
   */
  public boolean isIdle() {
    return !control().hasEvents()
        && !parts.cache.isKeptWarm()
        && control().owedJobs().stream()
            .flatMap(id -> parts.jobs.local(id).stream())
            .allMatch(TrackedJob::isWaiting);
  }

  /**
   * Returns the events that no longer wake the agent, because every turn that had them failed. They
   * stay in the store for the session's next holder, and their jobs can be read as usual.
   *
   * @since 0.2.0
   */
  public List<Event> eventsSetAside() {
    return parts.inbox.setAside();
  }

  /**
   * Keeps the prompt cache warm while the agent waits for work, for as long as that is cheaper than
   * letting it expire. It needs {@link #requestStarted()} and known prices.
   */
  public void keepWarm(Refresher refresher) {
    parts.cache.keepWarm(
        () -> refresher.refresh().counts, refresher.maxOutputTokens(), refresher::isAllowed);
  }

  /**
   * Returns the session's running and recently finished jobs for a person to look at, oldest first.
   * Those that only the store knows are included, unless it takes over three seconds to answer.
   *
   * @since 0.2.0
   */
  public List<JobView> jobs() {
    return jobs.merge(parts.latestRecords(), parts.jobs.all());
  }

  /**
   * Returns the calls that are waiting for a person's approval, oldest first.
   *
   * @since 0.2.0
   */
  public List<Approval> approvals() {
    List<JobView> known =
        parts.jobs.elsewhere().isEmpty() ? jobs.merge(List.of(), parts.jobs.all()) : jobs();
    return known.stream().flatMap(job -> job.approval().stream()).toList();
  }

  /** Returns what has been counted since the session was opened. */
  public Ledger ledger() {
    return new Ledger(parts.cache.totals());
  }

  /**
   * Blocks until no turn is open, no handed-off job or watch is outstanding and every wake has been
   * delivered, or the session is closed. A one-shot run calls this before it exits, and never
   * inside a turn. A server that was left running is a running job, so bound the wait if there may
   * be one.
   */
  public void awaitNothingOwed() throws InterruptedException {
    parts.clock.await(parts.waker.whenNothingOwed());
  }

  /**
   * Waits as {@link #awaitNothingOwed()} does, up to {@code timeout} on the host's clock.
   *
   * @return false if the time ran out first
   */
  public boolean awaitNothingOwed(Duration timeout) throws InterruptedException {
    return parts.clock.await(parts.waker.whenNothingOwed(), timeout);
  }

  /**
   * Gives up the session but lets its jobs run on here, so that another host can open it and be
   * woken by their endings. Closing this object stops them. Closing the host stops them too, except
   * for those that have a checkpoint, which are left for the next holder to resume.
   */
  public void release() {
    SessionLifeCycle.releaseAll(parts.clock, List.of(lifeCycle));
  }

  /**
   * Returns the number of this host's hold of the session, which each later hold raises. Keep it
   * beside your own data for the session, and refuse a write that comes with a lower one.
   *
   * @since 0.3.0
   */
  public long epoch() {
    return parts.hold().epoch();
  }

  /**
   * Takes the session back after {@linkplain Builder#onDisplaced another host had taken it}, and
   * otherwise does nothing. The conversation may have gone on meanwhile, so read it afresh.
   *
   * @throws StoreException if the other host still holds it; the message names that host
   * @since 0.3.0
   */
  public void holdAgain() {
    lifeCycle.holdAgain();
  }

  /**
   * Stops the session's jobs, waits up to five seconds for them to go and ten for the store, and
   * gives up the session. It may be called from a wake or from a result's callback. With a store,
   * whoever opens it next is told of the handed-off jobs that this killed.
   */
  @Override
  public void close() {
    sessions.close(List.of(lifeCycle));
  }

  SessionParts parts() {
    return parts;
  }

  private void runWake(WakeHandler handler, Offer offer) throws Exception {
    parts.cache.countWake();
    try (Turn turn = beginTurn()) {
      List<String> jobIds = offer.events().stream().map(Event::jobId).distinct().toList();
      parts.attempts.run(
          jobIds,
          SessionListener::onWake,
          () -> {
            handler.wake(new EventBatch(offer));
            return true;
          });
    }
  }

  private Call start(CallRequest request) {
    lifeCycle.checkHeld();
    return new Call(parts.admission.start(request), parts.clock, parts.inbox);
  }

  /** Builds a {@link Session}. Not thread-safe. */
  public static final class Builder {
    private static final Pattern ID = Pattern.compile("[^\\p{Cc}\\p{Cs}]{1,200}");

    private static final Pattern VARIABLE = Pattern.compile("[^=\\x00]+");

    private final Function<SessionOptions, Session> opener;
    private final Function<SessionScope, Secrets> secrets;
    private @Nullable String id;
    private Path directory = Path.of("");
    private @Nullable Model model;
    private Map<String, String> providerEnvironment = Map.of();
    private @Nullable Duration callLimit;
    private boolean inheritBudget;
    private Attributes attributes = Attributes.NONE;
    private final Map<String, String> variables = new HashMap<>();
    private final Set<String> secretNames = new HashSet<>();
    private Predicate<String> tools = name -> true;
    private Optional<Consumer<Question>> asker = Optional.empty();

    private Consumer<String> onDisplaced = otherHost -> {};

    Builder(Function<SessionOptions, Session> opener, Function<SessionScope, Secrets> secrets) {
      this.opener = opener;
      this.secrets = secrets;
    }

    /** Names the session, so that it can be opened again from a store. The default is random. */
    public Builder id(String id) {
      checkArgument(ID.matcher(id).matches(), "a session's name is 1 to 200 printable characters");
      this.id = id;
      return this;
    }

    /** Sets the directory in which tools work. The default is the JVM's. */
    public Builder directory(Path directory) {
      this.directory = requireNonNull(directory);
      return this;
    }

    /** Sets the model, whose cache lifetime gives the budget. */
    public Builder model(Model model) {
      this.model = requireNonNull(model);
      return this;
    }

    /** Sets variables scoped to the provider, which the resolver reads before the process's. */
    public Builder providerEnvironment(Map<String, String> variables) {
      providerEnvironment = Map.copyOf(variables);
      return this;
    }

    /** Sets the time at which the client gives up on a call. Every tool hands off by then. */
    public Builder callLimit(Duration limit) {
      callLimit = CallOptions.checkedLimit(limit);
      return this;
    }

    /**
     * While there is neither a model nor a lifetime, takes the budget from {@code
     * PI_PROMPT_CACHE_SAFE_WAIT_SECONDS}, as set by a host that started this process.
     */
    public Builder inheritBudget() {
      inheritBudget = true;
      return this;
    }

    /**
     * States a fact that plugins can read, such as the {@linkplain Attribute#USER user}. Like the
     * other options it is not stored, so state it each time that the session is opened.
     *
     * @since 0.2.0
     */
    public <T> Builder attribute(Attribute<T> key, T value) {
      attributes = attributes.with(key, value);
      return this;
    }

    /**
     * Adds variables for this session's commands alone, even if plugins hide such names. A value of
     * eight characters or more is masked if its name ends in {@code TOKEN}, {@code SECRET}, {@code
     * PASSWORD}, {@code CREDENTIALS} or {@code _KEY}. For other secrets use {@link
     * #secretEnvironment}.
     *
     * @since 0.2.0
     */
    public Builder environment(Map<String, String> added) {
      added.forEach(
          (name, value) ->
              checkArgument(
                  VARIABLE.matcher(name).matches() && value.indexOf(0) < 0,
                  "the variable \"%s\" has an empty name, an = in its name, or a NUL",
                  name));
      variables.putAll(added);
      return this;
    }

    /**
     * Adds variables as {@link #environment} does, and masks their values in this session.
     *
     * @since 0.2.0
     */
    public Builder secretEnvironment(Map<String, String> added) {
      environment(added);
      secretNames.addAll(added.keySet());
      return this;
    }

    /**
     * Offers the model only the tools of these names, as far as the host has them. Include {@code
     * jobs} unless the session has a wake handler.
     *
     * @since 0.2.0
     */
    public Builder tools(Collection<String> names) {
      tools = Set.copyOf(names)::contains;
      return this;
    }

    /**
     * Sets how a person is asked when a hook wants a call approved. Without this, such a call is
     * refused. The handler is called on a thread of the host, and may answer at once, block, or
     * keep the approval for later. If it throws, the call is refused.
     *
     * @since 0.2.0
     */
    public Builder onApproval(Consumer<Approval> handler) {
      asker = Optional.of(Approval.askedThrough(handler));
      return this;
    }

    /**
     * Sets what is told, with the other host's name, if one takes the session because this host was
     * frozen or cut off. The session then starts no call and wakes nobody. Release it, or {@link
     * Session#holdAgain() hold it again}.
     *
     * @since 0.3.0
     */
    public Builder onDisplaced(Consumer<String> listener) {
      onDisplaced = requireNonNull(listener);
      return this;
    }

    /**
     * Masks a text as the session would, for a server that stores it while another host holds the
     * session.
     *
     * @since 0.3.0
     */
    public String mask(String text) {
      return secrets.apply(scope()).mask(text);
    }

    /**
     * Opens the session. Events left in a store wait for {@link Session#onWake}.
     *
     * @throws StoreException if another host holds the session, or the store cannot be used
     */
    public Session open() {
      return opener.apply(
          new SessionOptions(
              id != null ? id : UUID.randomUUID().toString(),
              directory.toAbsolutePath().normalize(),
              model,
              providerEnvironment,
              Optional.ofNullable(callLimit),
              inheritBudget,
              attributes,
              scope(),
              asker,
              onDisplaced));
    }

    private SessionScope scope() {
      return new SessionScope(Map.copyOf(variables), Set.copyOf(secretNames), tools);
    }
  }
}
