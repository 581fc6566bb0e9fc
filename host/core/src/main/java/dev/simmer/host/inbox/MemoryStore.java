package dev.simmer.host.inbox;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.JobRecord.Claim;
import dev.simmer.host.time.HostClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A store that keeps nothing beyond its JVM's life. A test can let {@linkplain #anotherHost several
 * hosts} share one.
 *
 * @since 0.3.0
 */
public final class MemoryStore implements InboxStore {
  /** Bounds the memory of a long session, since each ended row holds a final output. */
  private static final int ENDED_ROWS_KEPT = 200;

  private static final int USED_EVENT_IDS_KEPT = 10_000;

  /** What the hosts share. Its monitor guards it, and all of its sessions and rows. */
  private static final class Database {
    final Map<String, SessionRows> sessions = new HashMap<>();
    final Map<String, Row> byToken = new HashMap<>();
    final Map<String, Long> counters = new HashMap<>();
    final List<Consumer<String>> mailListeners = new CopyOnWriteArrayList<>();
    long rowsMade;
  }

  private static final class SessionRows {
    final Map<String, PendingEvent> events = new LinkedHashMap<>();
    final Set<String> usedEventIds = new LinkedHashSet<>();
    final Map<String, Row> jobs = new HashMap<>();
    final Queue<Row> ended = new ArrayDeque<>();
    final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    long nextJobNumber = 1;
    long epoch;
    @Nullable MemoryHold hold;
    long erasedThrough;
    Instant erasedAt = Instant.MIN;

    boolean isErased(JobRef job) {
      return job.number() > 0 && job.number() <= erasedThrough;
    }

    boolean isErased(JobRecord job) {
      boolean reserved = job.ref().number() > 0 && job.ref().number() < nextJobNumber;
      return reserved ? isErased(job.ref()) : !job.origin().startedAt().isAfter(erasedAt);
    }
  }

  private static final class Row {
    final long number;
    final Map<String, JobRequest> requests = new LinkedHashMap<>();
    JobRecord job;
    MemoryStore owner;
    HostClock.@Nullable Timer due;

    Row(long number, JobRecord job, MemoryStore owner) {
      this.number = number;
      this.job = job;
      this.owner = owner;
    }

    JobRecord read() {
      Claim claim = job.claim();
      boolean open = job.state() != JobState.ENDED;
      boolean vacant = open && (claim.vacant() || owner.gone);
      return job.with(
          new Claim(claim.epoch(), claim.version(), claim.host(), vacant),
          open ? List.copyOf(requests.values()) : List.of());
    }
  }

  private final Database database;
  private final HostClock clock;
  private final String hostName;

  @GuardedBy("database")
  private final Set<Runnable> watches = new HashSet<>();

  private final List<Runnable> recoveryListeners = new CopyOnWriteArrayList<>();
  private volatile boolean gone;

  /** Creates an empty store, in which jobs fall due by this clock. */
  public MemoryStore(HostClock clock) {
    this(new Database(), clock, "this host");
  }

  private MemoryStore(Database database, HostClock clock, String hostName) {
    this.database = database;
    this.clock = clock;
    this.hostName = hostName;
  }

  /** Returns the same store as another host sees it. */
  public MemoryStore anotherHost(String name) {
    return new MemoryStore(database, clock, name);
  }

  /**
   * Makes the other hosts take this one for gone, as if it were frozen or cut off, or else for
   * alive again. Unlike {@link #close()}, this leaves the instance usable.
   */
  public void setGone(boolean isGone) {
    synchronized (database) {
      gone = isGone;
      List.copyOf(database.sessions.keySet()).forEach(this::changed);
    }
    if (!isGone) {
      recoveryListeners.forEach(Runnable::run);
    }
  }

  @Override
  public String hostName() {
    return hostName;
  }

  @Override
  public Optional<Path> logDirectory() {
    return Optional.empty();
  }

  @Override
  public List<Path> files() {
    return List.of();
  }

  @Override
  public Hold hold(String sessionId, Consumer<String> onDisplaced) {
    synchronized (database) {
      SessionRows session = session(sessionId);
      MemoryHold earlier = session.hold;
      if (earlier != null && (!earlier.host().gone || earlier.host() == this)) {
        throw new StoreException(
            "Session " + sessionId + " is held by " + earlier.host().hostName + ".");
      }
      MemoryHold hold = new MemoryHold(sessionId, ++session.epoch, onDisplaced);
      session.hold = hold;
      if (earlier != null) {
        earlier.onDisplaced.accept(hostName);
      }
      return hold;
    }
  }

  @Override
  public long reserveJobNumbers(String sessionId, long atLeast, int count) {
    synchronized (database) {
      SessionRows session = session(sessionId);
      long first = Math.max(session.nextJobNumber, atLeast);
      session.nextJobNumber = first + count;
      return first;
    }
  }

  @Override
  public boolean write(JobRecord job, @Nullable Event event) {
    synchronized (database) {
      SessionRows session = session(job.ref().sessionId());
      Row row = session.jobs.get(job.ref().jobId());
      if (session.isErased(job)) {
        return false;
      } else if (row == null) {
        row = new Row(++database.rowsMade, job, this);
        session.jobs.put(job.ref().jobId(), row);
        replace(session, row, job);
      } else {
        Claim stored = row.job.claim();
        boolean open = row.job.state() != JobState.ENDED;
        boolean laterEpoch = open && stored.epoch() < job.claim().epoch();
        if (!laterEpoch && (stored.epoch() != job.claim().epoch() || row.owner != this)) {
          return false;
        } else if (laterEpoch || (open && stored.version() <= job.claim().version())) {
          replace(session, row, job);
        }
      }
      if (event != null) {
        append(session, event);
      }
      changed(job.ref().sessionId());
      return true;
    }
  }

  @Override
  public Optional<JobRecord> claim(JobRecord job) {
    synchronized (database) {
      long epoch = job.claim().epoch();
      Optional<Row> found = row(job.ref()).filter(row -> row.job.state() != JobState.ENDED);
      found
          .filter(row -> row.job.claim().epoch() == epoch && row.read().claim().vacant())
          .ifPresent(
              row -> {
                row.owner = this;
                row.job = row.job.with(new Claim(epoch + 1, 0, hostName, false), List.of());
                changed(job.ref().sessionId());
              });
      return found
          .filter(row -> row.owner == this && row.job.claim().epoch() == epoch + 1)
          .map(Row::read);
    }
  }

  @Override
  public Optional<JobRequest> request(JobRef job, JobRequest request) {
    synchronized (database) {
      Optional<Row> found = row(job);
      found
          .filter(row -> row.job.state() != JobState.ENDED)
          .filter(row -> row.requests.putIfAbsent(request.key(), request) == null)
          .ifPresent(row -> changed(job.sessionId()));
      return found.map(row -> row.requests.get(request.key()));
    }
  }

  @Override
  public boolean erase(String sessionId, long epoch) {
    synchronized (database) {
      SessionRows session = session(sessionId);
      if (session.epoch > epoch) {
        return false;
      }
      for (Row row : session.jobs.values()) {
        row.job.park().tokenHashes().forEach(database.byToken::remove);
        Optional.ofNullable(row.due).ifPresent(HostClock.Timer::cancel);
      }
      session.jobs.clear();
      session.ended.clear();
      session.events.clear();
      session.erasedThrough = session.nextJobNumber - 1;
      session.erasedAt = clock.instant();
      changed(sessionId);
      return true;
    }
  }

  @Override
  public Optional<JobRecord> job(JobRef job) {
    synchronized (database) {
      return row(job).map(Row::read);
    }
  }

  @Override
  public Optional<JobRecord> jobWithToken(String tokenHash) {
    synchronized (database) {
      return Optional.ofNullable(database.byToken.get(tokenHash)).map(Row::read);
    }
  }

  @Override
  public List<JobRecord> find(JobQuery query) {
    synchronized (database) {
      long before =
          query.before() == null
              ? Long.MAX_VALUE
              : row(query.before()).map(row -> row.number).orElse(0L);
      Collection<SessionRows> sessions =
          query.sessionId() == null
              ? database.sessions.values()
              : List.of(session(query.sessionId()));
      return sessions.stream()
          .flatMap(session -> session.jobs.values().stream())
          .filter(row -> row.number < before)
          .filter(row -> query.matches(row.job.ref(), row.job.origin().user(), row.job.state()))
          .sorted(Comparator.comparingLong(row -> -row.number))
          .limit(query.limit())
          .map(Row::read)
          .toList();
    }
  }

  @Override
  public List<PendingEvent> pending(String sessionId, int limit) {
    synchronized (database) {
      return session(sessionId).events.values().stream().limit(limit).toList();
    }
  }

  @Override
  public Runnable watch(String sessionId, Runnable listener) {
    synchronized (database) {
      return listen(session(sessionId).listeners, listener);
    }
  }

  @Override
  public Runnable watchMail(Consumer<String> listener) {
    synchronized (database) {
      database.sessions.keySet().stream().filter(this::hasMail).toList().forEach(listener);
      return listen(database.mailListeners, listener);
    }
  }

  @Override
  public Runnable watchRecovery(Runnable listener) {
    synchronized (database) {
      return listen(recoveryListeners, listener);
    }
  }

  @Override
  public Map<String, Long> counters(int limit) {
    synchronized (database) {
      return database.counters.entrySet().stream()
          .limit(limit)
          .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
  }

  @Override
  public void addToCounters(Map<String, Long> deltas) {
    synchronized (database) {
      deltas.forEach((name, delta) -> database.counters.merge(name, delta, Long::sum));
      database.counters.values().removeIf(count -> count <= 0);
    }
  }

  @Override
  public void close() {
    synchronized (database) {
      List.copyOf(watches).forEach(Runnable::run);
      setGone(true);
    }
  }

  @GuardedBy("database")
  private <L> Runnable listen(List<L> listeners, L listener) {
    Runnable stop =
        new Runnable() {
          @Override
          public void run() {
            synchronized (database) {
              if (watches.remove(this)) {
                listeners.remove(listener);
              }
            }
          }
        };
    listeners.add(listener);
    watches.add(stop);
    return stop;
  }

  private void replace(SessionRows session, Row row, JobRecord job) {
    row.job = job;
    row.owner = this;
    job.park().tokenHashes().forEach(hash -> database.byToken.put(hash, row));
    if (job.state() == JobState.ENDED) {
      session.ended.add(row);
      Optional.ofNullable(row.due).ifPresent(HostClock.Timer::cancel);
    }
    if (session.ended.size() > ENDED_ROWS_KEPT) {
      JobRecord oldest = session.ended.remove().job;
      session.jobs.remove(oldest.ref().jobId());
      oldest.park().tokenHashes().forEach(database.byToken::remove);
    }
  }

  private static void append(SessionRows session, Event event) {
    if (!session.usedEventIds.contains(event.id())
        && !session.isErased(new JobRef(event.sessionId(), event.jobId()))) {
      session.events.putIfAbsent(event.id(), new PendingEvent(event, 0));
    }
  }

  private void changed(String sessionId) {
    SessionRows session = session(sessionId);
    session.listeners.forEach(Runnable::run);
    if (hasMail(sessionId)) {
      database.mailListeners.forEach(listener -> listener.accept(sessionId));
    } else if (!isHeld(session)) {
      session.jobs.values().forEach(this::announceWhenDue);
    }
  }

  private void announceWhenDue(Row row) {
    JobRecord job = row.read();
    if (job.claim().vacant() && job.park().dueAt() != null) {
      Optional.ofNullable(row.due).ifPresent(HostClock.Timer::cancel);
      row.due =
          clock.schedule(
              Duration.between(clock.instant(), job.park().dueAt()),
              () -> {
                synchronized (database) {
                  changed(job.ref().sessionId());
                }
              });
    }
  }

  private boolean hasMail(String sessionId) {
    SessionRows session = session(sessionId);
    return !isHeld(session)
        && (session.events.values().stream().anyMatch(event -> !event.isSetAside())
            || session.jobs.values().stream()
                .anyMatch(row -> row.read().needsHostAt(clock.instant())));
  }

  private static boolean isHeld(SessionRows session) {
    return session.hold != null && !session.hold.host().gone;
  }

  private Optional<Row> row(JobRef job) {
    return Optional.ofNullable(database.sessions.get(job.sessionId()))
        .map(session -> session.jobs.get(job.jobId()));
  }

  private SessionRows session(String id) {
    return database.sessions.computeIfAbsent(id, unused -> new SessionRows());
  }

  private final class MemoryHold implements Hold {
    private final String sessionId;
    private final long epoch;
    private final Consumer<String> onDisplaced;

    MemoryHold(String sessionId, long epoch, Consumer<String> onDisplaced) {
      this.sessionId = sessionId;
      this.epoch = epoch;
      this.onDisplaced = onDisplaced;
    }

    MemoryStore host() {
      return MemoryStore.this;
    }

    @Override
    public long epoch() {
      return epoch;
    }

    @Override
    public void append(Event event) {
      unlessFenced(session -> MemoryStore.append(session, event));
    }

    @Override
    public void acknowledge(Collection<String> eventIds) {
      unlessFenced(
          session -> {
            eventIds.stream()
                .filter(id -> session.events.remove(id) != null)
                .forEach(session.usedEventIds::add);
            while (session.usedEventIds.size() > USED_EVENT_IDS_KEPT) {
              session.usedEventIds.remove(session.usedEventIds.iterator().next());
            }
          });
    }

    @Override
    public void recordFailures(String eventId, int failures) {
      unlessFenced(
          session ->
              session.events.computeIfPresent(
                  eventId,
                  (id, old) -> new PendingEvent(old.event(), Math.max(old.failures(), failures))));
    }

    @Override
    public void close() {
      unlessFenced(session -> session.hold = null);
    }

    private void unlessFenced(Consumer<SessionRows> write) {
      synchronized (database) {
        SessionRows session = session(sessionId);
        if (session.epoch == epoch) {
          write.accept(session);
          changed(sessionId);
        }
      }
    }
  }
}
