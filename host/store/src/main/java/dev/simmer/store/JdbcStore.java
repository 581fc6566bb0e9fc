package dev.simmer.store;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElseGet;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.inbox.PendingEvent;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.Sessions.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A store that outlives its host: in a SQLite file for one machine, or in PostgreSQL for many.
 *
 * <pre>{@code
 * try (JdbcStore store = JdbcStore.open("jdbc:postgresql://db/agents?user=simmer");
 *     Host host = Host.builder().store(store).build()) {
 *   ...
 * }
 * }</pre>
 *
 * <p>Open one for each host, and close it after the host. It is thread-safe, reconnects by itself,
 * and puts a time limit on every request. A failure is a {@link StoreException} of one line, with
 * no password in it or in its causes.
 */
public final class JdbcStore implements InboxStore {
  static final String DEFAULT_APPLICATION = "default";

  /** An id of this length fits in a PostgreSQL index entry and in a hint, even if it is escaped. */
  private static final int MAX_SESSION_ID = 200;

  private final Backend backend;
  private final Database database;
  private final Tables tables;
  private final Path logs;
  private final Expiry expiry;
  private final Erasure erasure;
  private final FirstRequests firstRequests;
  private final Watcher watcher;
  private final Heartbeat heartbeat;
  private final AtomicBoolean closed = new AtomicBoolean();

  private JdbcStore(Builder options, Backend backend, Database database)
      throws IOException, SQLException {
    this.backend = backend;
    this.database = database;
    database.run(
        sql -> {
          backend.inspect(sql);
          return true;
        });
    Identity self =
        new Identity(
            Migrations.run(backend, database, options.application, options.mayCreate),
            options.application,
            Identity.newHostId(),
            requireNonNullElseGet(options.hostName, Identity::localName));
    tables = new Tables(backend, database, self, options.clock);
    // Each store gets a subdirectory of its own, so that expiry cannot delete another store's logs
    // or a user's files.
    logs =
        requireNonNullElseGet(options.logDirectory, backend::defaultLogDirectory)
            .toAbsolutePath()
            .resolve(self.storeId().toString());
    expiry = new Expiry(tables, logs, options.retention);
    erasure = new Erasure(tables, logs, options.retention);
    Link link = backend.link(database, self);
    firstRequests = new FirstRequests(tables, link);
    watcher = new Watcher(tables, link, expiry, erasure);
    heartbeat = new Heartbeat(backend, database, link, tables.hosts, watcher);
    heartbeat.start();
    watcher.start();
  }

  /**
   * Opens a store with the default options. It creates the file and the tables if need be, and
   * upgrades those of an earlier release.
   *
   * @param pathOrJdbcUrl the path of a SQLite file, or a {@code jdbc:postgresql:} URL
   * @throws StoreException if the store is locked, read-only, corrupt or unreachable; or if it is
   *     another program's or a later release's, or an earlier release is using it, in which cases
   *     it is left untouched
   */
  public static JdbcStore open(String pathOrJdbcUrl) {
    return builder(pathOrJdbcUrl).open();
  }

  /**
   * Starts to {@linkplain #open open} a store with other options. Nothing is touched yet.
   *
   * @throws StoreException if the text is neither a path nor such a URL
   */
  public static Builder builder(String pathOrJdbcUrl) {
    return new Builder(Location.parse(pathOrJdbcUrl));
  }

  /**
   * Starts to open a store on a pool of connections to PostgreSQL. The store keeps one connection
   * for as long as it is open, borrows others for a request at a time, and leaves the pool open. Of
   * a SQLite data source it takes only the file's name.
   *
   * @since 0.3.0
   */
  public static Builder builder(DataSource connections) {
    return new Builder(timeouts -> Location.of(connections, timeouts));
  }

  /**
   * Returns the user's own store: {@code simmer/store.db} in {@code $XDG_STATE_HOME}, or else in
   * {@code ~/.local/state}. It may not exist yet.
   */
  public static Path defaultFile() {
    return PrivateFiles.stateDirectory(System.getenv()).resolve("store.db");
  }

  /**
   * Returns the id that the store was given when it was created. It tells whether two paths or URLs
   * lead to the same tables.
   *
   * @since 0.3.0
   */
  public UUID id() {
    return tables.self.storeId();
  }

  /**
   * Returns the names of the applications that have sessions in the store, in alphabetical order.
   *
   * @since 0.3.0
   */
  public List<String> applications() {
    return database.run(Sessions::applications).stream().sorted().toList();
  }

  /** Returns the ids of this application's sessions, in alphabetical order. */
  public List<String> sessions() {
    return database.run(tables.sessions::ids).stream().sorted().toList();
  }

  /**
   * Returns this application's conversations. The first application to ask also gets those that an
   * earlier release stored.
   *
   * @since 0.3.0
   */
  public ConversationStore conversations() {
    Inheritance.takeConversations(database, backend, tables.self.application());
    return new ConversationStore(tables);
  }

  @Override
  public String hostName() {
    return tables.self.hostName();
  }

  @Override
  public Optional<Path> logDirectory() {
    return Optional.of(logs);
  }

  @Override
  public List<Path> files() {
    List<Path> files = new ArrayList<>(backend.files());
    files.add(logs);
    return files;
  }

  @Override
  public Hold hold(String sessionId, Consumer<String> onDisplaced) {
    if (sessionId.codePointCount(0, sessionId.length()) > MAX_SESSION_ID) {
      throw new StoreException(
          "A stored session's name may have %d characters at most.".formatted(MAX_SESSION_ID));
    }
    Hold hold = tables.holds.take(sessionId, onDisplaced);
    // Expiry starts here rather than when the store is opened, so that a command that only reads
    // the store deletes nothing.
    if (expiry.start()) {
      watcher.surveyNow();
    }
    return hold;
  }

  @Override
  public long reserveJobNumbers(String sessionId, long atLeast, int count) {
    checkArgument(count > 0, "count must be positive: %s", count);
    return database.transact(
        sql -> tables.sessions.reserveJobNumbers(sql, sessionId, atLeast, count));
  }

  @Override
  public boolean write(JobRecord job, @Nullable Event event) {
    Optional<Session> changed =
        database.transact(
            sql -> {
              boolean own = tables.jobWrites.write(sql, job, tables.clock.instant());
              Optional<Session> session = changeIf(own, sql, job.ref());
              if (isErased(job, session)) {
                tables.jobWrites.delete(sql, job.ref());
              } else if (own && event != null) {
                tables.events.append(sql, event);
              }
              return session;
            });
    if (isErased(job, changed)) {
      erasure.deleteLogs(changed.stream().toList());
      return false;
    }
    boolean isNews = event != null || job.state() == JobState.ENDED || job.claim().vacant();
    changed.ifPresent(isNews ? tables.changes::announce : tables.changes::announceToOthers);
    return changed.isPresent();
  }

  @Override
  public Optional<JobRecord> claim(JobRecord job) {
    return tables.jobChanges.claim(job);
  }

  @Override
  public Optional<JobRequest> request(JobRef job, JobRequest request) {
    return tables.jobChanges.request(job, request);
  }

  @Override
  public boolean erase(String sessionId, long epoch) {
    return erasure.erase(sessionId, epoch);
  }

  @Override
  public Optional<JobRecord> job(JobRef job) {
    return database.run(sql -> tables.jobReads.job(sql, job));
  }

  @Override
  public boolean requestFirst(String tokenHash, JobRequest request, Instant now) {
    return firstRequests.add(tokenHash, request, now);
  }

  @Override
  public Optional<JobRecord> jobWithToken(String tokenHash) {
    return database.run(sql -> tables.jobReads.withToken(sql, tokenHash));
  }

  @Override
  public List<JobRecord> find(JobQuery query) {
    return database.run(sql -> tables.jobReads.find(sql, query));
  }

  @Override
  public List<PendingEvent> pending(String sessionId, int limit) {
    return database.run(sql -> tables.events.pending(sql, sessionId, limit));
  }

  @Override
  public Runnable watch(String sessionId, Runnable listener) {
    return tables.watches.add(sessionId, listener);
  }

  @Override
  public Runnable watchMail(Consumer<String> listener) {
    Runnable stop = tables.mail.watch(listener);
    watcher.surveyNow();
    return stop;
  }

  @Override
  public Runnable watchRecovery(Runnable listener) {
    return watcher.watchRecovery(listener);
  }

  @Override
  public Map<String, Long> counters(int limit) {
    return database.run(sql -> tables.counters.read(sql, limit));
  }

  @Override
  public void addToCounters(Map<String, Long> deltas) {
    database.write(sql -> tables.counters.add(sql, deltas));
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      watcher.close();
      heartbeat.close();
      database.close();
    }
  }

  void scrubUnless(Tables scrubbed) {
    if (!tables.equals(scrubbed)) {
      database.scrub();
    }
  }

  /** Only the session's row can tell, and that is locked after the job's has been written. */
  private static boolean isErased(JobRecord job, Optional<Session> session) {
    return session.filter(row -> row.erased().includes(job)).isPresent();
  }

  private Optional<Session> changeIf(boolean jobChanged, Sql sql, JobRef job) throws SQLException {
    return jobChanged
        ? Optional.of(tables.sessions.change(sql, job.sessionId()))
        : Optional.empty();
  }

  /** The options of a {@link JdbcStore}. Not thread-safe. */
  public static final class Builder {
    private final Function<Timeouts, Backend> location;
    private String application = DEFAULT_APPLICATION;
    private Duration retention = Duration.ofDays(7);
    private @Nullable Path logDirectory;
    private @Nullable String hostName;
    private boolean mayCreate = true;
    private InstantSource clock = InstantSource.system();
    private Timeouts timeouts = Timeouts.STANDARD;

    private Builder(Function<Timeouts, Backend> location) {
      this.location = location;
    }

    /**
     * Names the application, which is {@code default} otherwise. Hosts share sessions, jobs and
     * conversations only with the hosts of the same application.
     *
     * @throws IllegalArgumentException unless it is 1 to 100 printable characters
     * @since 0.3.0
     */
    public Builder application(String application) {
      checkArgument(
          application.matches("[^\\p{Cc}\\p{Cs}]{1,100}"),
          "an application's name is 1 to 100 printable characters");
      this.application = application;
      return this;
    }

    /**
     * Sets how long a job's record and log are kept after it ends: seven days by default. Running
     * jobs, unacknowledged events and their jobs never expire.
     *
     * @throws IllegalArgumentException unless it is positive
     */
    public Builder retention(Duration retention) {
      checkArgument(retention.compareTo(Duration.ZERO) > 0, "retention must be positive");
      this.retention = retention;
      return this;
    }

    /**
     * Sets the directory under which this machine keeps job logs. By default it is beside a SQLite
     * file, and in the user's state directory for PostgreSQL. Stores may share one.
     */
    public Builder logDirectory(Path logDirectory) {
      this.logDirectory = logDirectory;
      return this;
    }

    /** Sets this host's name in messages. The default is its machine's name and its process id. */
    public Builder hostName(String hostName) {
      this.hostName = hostName;
      return this;
    }

    /** Refuses a store that does not exist yet, instead of creating it. */
    public Builder existingOnly() {
      mayCreate = false;
      return this;
    }

    Builder clock(InstantSource clock) {
      this.clock = clock;
      return this;
    }

    Builder timeouts(Timeouts timeouts) {
      this.timeouts = timeouts;
      return this;
    }

    /** Opens the store, as {@link JdbcStore#open} does. */
    public JdbcStore open() {
      Backend backend = location.apply(timeouts);
      Database database = null;
      JdbcStore store = null;
      try {
        database = backend.open(mayCreate);
        store = new JdbcStore(this, backend, database);
        return store;
      } catch (SQLException e) {
        throw backend.failure(e);
      } catch (IOException e) {
        throw backend.failure(PrivateFiles.diagnose(e), e);
      } finally {
        if (store == null && database != null) {
          database.close();
        }
      }
    }
  }
}
