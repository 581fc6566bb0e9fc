package dev.simmer.host;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.simmer.host.config.Configuration;
import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.config.PluginStatus;
import dev.simmer.host.config.Setting;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.internal.cache.CacheResources;
import dev.simmer.host.internal.cache.CacheWarnings;
import dev.simmer.host.internal.cache.LearnedDurations;
import dev.simmer.host.internal.call.PastDurations;
import dev.simmer.host.internal.job.FinalWrites;
import dev.simmer.host.internal.job.JobSlots;
import dev.simmer.host.internal.output.LogDirectory;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.plugins.Generation;
import dev.simmer.host.internal.plugins.HostVersion;
import dev.simmer.host.internal.plugins.PluginLoader;
import dev.simmer.host.internal.session.HostResources;
import dev.simmer.host.internal.session.HostSessions;
import dev.simmer.host.internal.session.MailWatch;
import dev.simmer.host.internal.session.SessionLifeCycle;
import dev.simmer.host.internal.session.SessionOptions;
import dev.simmer.host.internal.session.SessionParts;
import dev.simmer.host.internal.settings.HostSettings.Limits;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.host.time.HostClock;
import dev.simmer.host.time.ManualClock;
import dev.simmer.sdk.LifetimeResolver;
import dev.simmer.sdk.RefreshPolicy;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.WaitPolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Loads plugins and runs their tools for any number of sessions. Thread-safe.
 *
 * <pre>{@code
 * try (Host host = Host.builder().plugin(new TerminalPlugin()).build();
 *     Session session = host.newSession().model(Model.of("openai", "gpt-5")).open()) {
 *   session.onWake(events -> agent.resume(events.message()));
 *   ToolResult result = session.call("bash", Map.of("command", "make test")).await();
 * }
 * }</pre>
 */
public final class Host implements AutoCloseable {
  private final HostResources resources;
  private final @Nullable InboxStore store;

  private final PluginLoader loader;
  private final HostSessions sessions;
  private final Jobs jobs;
  private final Runnable stopWatchingStore;
  private volatile @Nullable MailWatch mail;
  private volatile Predicate<String> ignoresMail = sessionId -> false;
  private volatile Generation generation;
  private boolean draining;
  private boolean closed;

  /** Held through a reload, which runs plugin code. Opening and closing never take it. */
  private final Object reloading = new Object();

  private Host(Builder builder) {
    store = builder.store;
    sessions = new HostSessions(builder.clock);

    loader =
        new PluginLoader(
            builder.configuration,
            List.copyOf(builder.bundledDirectories),
            List.copyOf(builder.pluginDirectories),
            List.copyOf(builder.plugins),
            Set.of(Toolbox.JOBS));
    try {
      generation = loader.load();
    } catch (RuntimeException e) {
      loader.close();
      throw e;
    }
    Limits limits = generation.settings().limits();
    LogDirectory logs =
        Optional.ofNullable(store)
            .flatMap(InboxStore::logDirectory)
            .map(path -> LogDirectory.durable(path, limits.jobLogBytes(), limits.totalLogBytes()))
            .orElseGet(() -> LogDirectory.temporary(limits.jobLogBytes(), limits.totalLogBytes()));
    FinalWrites finalWrites = new FinalWrites(builder.clock);
    InboxStore shared = store;
    stopWatchingStore =
        shared == null
            ? () -> {}
            : shared.watchRecovery(() -> sessions.repeatLatestWrites(shared, finalWrites));
    jobs =
        new Jobs(
            store, builder.clock, sessions, text -> Secrets.of(generation.secrets()).mask(text));
    resources =
        new HostResources(
            builder.clock,
            builder.configuration.environment(),
            privatePaths(builder),
            logs,
            new JobSlots("host"),
            finalWrites,
            new PastDurations(),
            builder.waitPolicy,
            new CacheResources(
                builder.configuration.environment(),
                builder.lifetimeResolver,
                builder.refreshPolicy,
                new CacheWarnings(),
                new LearnedDurations(builder.clock, store)));
  }

  /** Starts a host with no plugins, default settings and the system's clock. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the version of Simmer, against which plugins' requirements are held. */
  public static String version() {
    return HostVersion.FULL;
  }

  /** Starts a session: one conversation, with its own model, jobs and inbox. */
  public Session.Builder newSession() {
    return new Session.Builder(this::open, scope -> scope.secretsWith(generation));
  }

  /**
   * Reads the settings and loads the plugins again. Running jobs keep the code that started them.
   * Budgets change at once, and a session's tools change as soon as it is between turns. The limits
   * on logs change only with a new host.
   *
   * @throws ConfigurationException if that fails, in which case nothing changes
   */
  public void reload() {
    synchronized (reloading) {
      checkOpen();
      Generation loaded = loader.load();
      Generation replaced = replace(loaded);
      try {
        checkOpen();
        sessions.all().forEach(session -> bringUpToDate(session.parts()));
      } finally {
        replaced.release();
      }
    }
  }

  /** Returns every plugin that was found, whether it loaded or not. */
  public List<PluginStatus> plugins() {
    return generation.statuses();
  }

  /** Returns every setting, with its value and where that came from. */
  public List<Setting> settings() {
    return generation.describeSettings();
  }

  /** Returns the size past which a front end should refuse a message from its client. */
  public int maxMessageBytes() {
    return generation.settings().limits().messageBytes();
  }

  /** Returns the clock on which all waits and deadlines run. */
  public HostClock clock() {
    return resources.clock();
  }

  /**
   * Returns how many sessions and jobs the host has now.
   *
   * @since 0.2.0
   */
  public HostCounts counts() {
    int held = (int) sessions.all().stream().filter(SessionLifeCycle::isHeld).count();
    return new HostCounts(held, resources.slots().jobs());
  }

  /**
   * Returns the jobs of all sessions, on this host and on those that share its store.
   *
   * @since 0.3.0
   */
  public Jobs jobs() {
    return jobs;
  }

  /**
   * Returns a session's jobs as {@link Session#jobs()} does, whether or not this host holds it.
   *
   * @throws dev.simmer.host.inbox.StoreException if the store fails, and this host has none of them
   * @since 0.2.0
   */
  public List<JobView> jobs(String sessionId) {
    int limit = generation.settings().limits().finishedJobs();
    return jobs.find(JobQuery.latest(limit).inSession(sessionId)).stream()
        .sorted(Comparator.comparing(JobView::startedAt))
        .toList();
  }

  /**
   * Calls {@code callback} with the id of each session that no host holds, when it has an event
   * waiting or a job to resume. The callback should open that session, so that idle sessions can be
   * {@linkplain Session#release() released}. Of the hosts that share a store, only one is called:
   * it has already taken the session, and keeps it for five seconds after the callback returns. If
   * the session is not opened by then, the mail is offered again.
   *
   * @throws IllegalStateException if the host has no store, or already has a callback
   * @since 0.2.0
   */
  public void onMail(Consumer<String> callback) {
    synchronized (reloading) {
      checkServing();
      checkState(mail == null, "the host already has a callback for mail");
      if (store == null) {
        throw new IllegalStateException("a host without a store gets no mail");
      }
      sessions.leaveWaitingJobsOnRelease();
      BooleanSupplier hasRoom =
          () -> resources.slots().hasRoom(generation.settings().limits().hostJobs());
      mail =
          new MailWatch(
              store, clock(), hasRoom, id -> ignoresMail.test(id), requireNonNull(callback));
    }
  }

  /**
   * Keeps these sessions from the callback of {@link #onMail}, because their mail has to wait until
   * a client comes for it.
   *
   * @since 0.3.0
   */
  public synchronized void ignoreMail(Predicate<String> sessionIds) {
    ignoresMail = ignoresMail.or(sessionIds);
  }

  /**
   * Returns whether the host was given a store, so that sessions and jobs can outlive it.
   *
   * @since 0.3.0
   */
  public boolean hasStore() {
    return store != null;
  }

  /**
   * Prepares the host to close. From now on it opens no session, starts no job and wakes no agent.
   * Calls that are blocking are handed off, and each session is released as soon as its turn is
   * over. This method then waits for the jobs that no other host could resume, so that their
   * endings reach the store. Call {@link #close()} next.
   *
   * @return false if {@code timeout} passed first on the host's clock; every session is then
   *     released all the same, and closing will stop the jobs that are left
   * @since 0.2.0
   */
  public boolean drain(Duration timeout) throws InterruptedException {
    synchronized (this) {
      draining = true;
    }
    stopMail();
    try {
      return clock().await(sessions.drain(), timeout);
    } finally {
      sessions.releaseAll();
    }
  }

  /**
   * Closes every session, which stops its jobs, and then the plugins. If a session was released,
   * its jobs that have a checkpoint are left for its next holder instead. A store is left open.
   */
  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    stopMail();
    stopWatchingStore.run();
    sessions.closeAll();
    resources.cache().durations().close();
    generation.release();
    loader.close();
    resources.logs().close();
  }

  int runningJobs() {
    return resources.slots().jobs().size();
  }

  private Session open(SessionOptions options) {
    checkServing();
    // Without a store nobody can open a released session again, so it stays until it is closed.
    Runnable onRelease = store == null ? () -> {} : () -> sessions.released(options.id());
    SessionParts parts =
        withGeneration(current -> new SessionParts(resources, options, store, current));
    SessionLifeCycle session = new SessionLifeCycle(parts, onRelease, options.onDisplaced());
    sessions.add(session);
    try {
      // The host may have been reloaded or closed while the session's resolver ran.
      checkServing();
      bringUpToDate(parts);
      session.hold(
          Optional.ofNullable(mail).flatMap(watch -> watch.claim(parts.id)),
          store == null ? () -> {} : () -> sessions.rejoin(session));
    } catch (RuntimeException e) {
      sessions.close(List.of(session));
      throw e;
    }
    return new Session(session, sessions, jobs);
  }

  private static List<Path> privatePaths(Builder builder) {
    Configuration settings = builder.configuration;
    List<Path> paths = new ArrayList<>(settings.files());
    settings.userFile().ifPresent(paths::add);
    paths.add(settings.managedFile());
    if (builder.store != null) {
      paths.addAll(builder.store.files());
    }
    return paths.stream().map(Path::toAbsolutePath).toList();
  }

  private void stopMail() {
    Optional.ofNullable(mail).ifPresent(MailWatch::close);
  }

  private void bringUpToDate(SessionParts session) {
    synchronized (session) {
      withGeneration(session::reload);
    }
  }

  /** Runs plugin code, and so holds no lock of the host meanwhile. */
  private <T> T withGeneration(Function<Generation, T> use) {
    Generation current;
    synchronized (this) {
      checkOpen();
      current = generation;
      current.retain();
    }
    try {
      return use.apply(current);
    } finally {
      current.release();
    }
  }

  /**
   * Returns the generation that is no longer wanted, which is the new one if the host has closed.
   */
  private synchronized Generation replace(Generation loaded) {
    if (closed) {
      return loaded;
    }
    Generation earlier = generation;
    generation = loaded;
    return earlier;
  }

  private synchronized void checkServing() {
    checkOpen();
    checkState(!draining, "the host is draining");
  }

  private synchronized void checkOpen() {
    checkState(!closed, "the host is closed");
  }

  /** Builds a {@link Host}. Not thread-safe. */
  public static final class Builder {
    private final List<ToolPlugin> plugins = new ArrayList<>();
    private final List<Path> pluginDirectories = new ArrayList<>();
    private final List<Path> bundledDirectories = new ArrayList<>();
    private Configuration configuration = Configuration.builder().build();
    private HostClock clock = HostClock.system();
    private WaitPolicy waitPolicy = WaitPolicy.Request::untilDeadline;
    private LifetimeResolver lifetimeResolver = LifetimeResolver.Request::builtIn;
    private RefreshPolicy refreshPolicy = RefreshPolicy.Request::builtIn;
    private @Nullable InboxStore store;

    private Builder() {}

    /** Adds a plugin that is an ordinary dependency. The class path is never scanned for them. */
    public Builder plugin(ToolPlugin plugin) {
      plugins.add(requireNonNull(plugin));
      return this;
    }

    /** Adds a directory of pf4j plugins, which are subject to {@code plugins.trusted}. */
    public Builder pluginDirectory(Path directory) {
      pluginDirectories.add(requireNonNull(directory));
      return this;
    }

    /**
     * Adds a directory of pf4j plugins that ship with the application, and so are trusted. One
     * whose jars are all on the JVM's class path too runs from there: it starts sooner, and shares
     * the application's libraries and its log.
     */
    public Builder bundledPluginDirectory(Path directory) {
      bundledDirectories.add(requireNonNull(directory));
      return this;
    }

    /** Sets where the settings and the environment come from. */
    public Builder configuration(Configuration configuration) {
      this.configuration = requireNonNull(configuration);
      return this;
    }

    /** Replaces the default wait policy. The setting {@code wait.policy} overrides it. */
    public Builder waitPolicy(WaitPolicy waitPolicy) {
      this.waitPolicy = requireNonNull(waitPolicy);
      return this;
    }

    /** Replaces the default resolver. The setting {@code promptCache.resolver} overrides it. */
    public Builder lifetimeResolver(LifetimeResolver lifetimeResolver) {
      this.lifetimeResolver = requireNonNull(lifetimeResolver);
      return this;
    }

    /**
     * Replaces the default refresh policy. The setting {@code promptCache.keepWarm.policy}
     * overrides it.
     *
     * @since 0.2.0
     */
    public Builder refreshPolicy(RefreshPolicy refreshPolicy) {
      this.refreshPolicy = requireNonNull(refreshPolicy);
      return this;
    }

    /**
     * Keeps events and job records in {@code store}, which the caller closes after the host.
     * Without one they last as long as their session is open.
     */
    public Builder store(InboxStore store) {
      this.store = requireNonNull(store);
      return this;
    }

    /** Sets the source of time; a test passes a {@link ManualClock}. */
    public Builder clock(HostClock clock) {
      this.clock = requireNonNull(clock);
      return this;
    }

    /**
     * Reads the settings and loads the plugins.
     *
     * @throws ConfigurationException if a setting is wrong, or a plugin that is needed did not load
     */
    public Host build() {
      return new Host(this);
    }
  }
}
