package dev.simmer.mcp.simulation;

import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.MemoryStore;
import dev.simmer.host.inbox.PendingEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The database that outlives each host, and that can fail in the ways a real one does. It keeps a
 * log of its writes, and a failover replays all but the last of them on an empty database.
 */
final class SharedStore {
  static final String SESSION = "s";

  enum Health {
    UP,
    DOWN,
    HUNG,
    REFUSES_WRITES,
    LOSES_ANSWERS_TO_WRITES
  }

  /** The data on one server, and each host's view of it. */
  final class Server {
    final MemoryStore data = new MemoryStore(clock);
    final Map<Object, InboxStore.Hold> holds = new HashMap<>();
    private final Map<String, MemoryStore> views = new HashMap<>();
    private final Set<String> jobsWithEvents = new HashSet<>();

    MemoryStore viewOf(Machine machine) {
      return views.computeIfAbsent(machine.name, data::anotherHost);
    }
  }

  private record Write(Duration time, boolean survivesFailover, Function<Server, ?> effect) {}

  private final Scheduler scheduler;
  private final History history;
  private final Machine clock;
  private final List<Write> log = new ArrayList<>();
  private final List<StoreConnection> connections = new ArrayList<>();
  private Server server;
  private Health health = Health.UP;
  private Duration troubledUntil = Duration.ofDays(-1);
  private CompletableFuture<Void> healthChanged = new CompletableFuture<>();

  SharedStore(Scheduler scheduler, History history) {
    this.scheduler = scheduler;
    this.history = history;
    clock = new Machine("the database", scheduler, history);
    startServer();
  }

  InboxStore connect(Machine machine) {
    StoreConnection connection = new StoreConnection(this, machine, scheduler, history);
    connections.add(connection);
    return connection.asStore();
  }

  void become(Health next) {
    if (next != health) {
      history.note("the store is " + next);
      health = next;
      troubledUntil = scheduler.now();
      CompletableFuture<Void> earlier = healthChanged;
      healthChanged = new CompletableFuture<>();
      earlier.complete(null);
      connections.forEach(StoreConnection::reconnect);
    }
  }

  /** Moves to a standby that is {@code lag} behind. The hosts find that out after {@code delay}. */
  void failOver(Duration lag, Duration delay) {
    Duration lostSince = scheduler.now().minus(lag);
    history.note("a failover loses the writes since " + lostSince.toMillis() + " ms");
    history.failedOver(lostSince);
    troubledUntil = scheduler.now();
    log.removeIf(write -> !write.survivesFailover() && write.time().compareTo(lostSince) >= 0);
    startServer();
    scheduler.schedule(delay, () -> connections.forEach(StoreConnection::reconnect));
  }

  Health health() {
    return health;
  }

  boolean wasTroubledSince(Duration moment) {
    return health != Health.UP || troubledUntil.compareTo(moment) >= 0;
  }

  void awaitWhileHung() {
    while (health == Health.HUNG) {
      scheduler.awaitUninterruptibly(healthChanged);
    }
  }

  Server server() {
    return server;
  }

  /**
   * Makes a write, and logs it unless it throws.
   *
   * @param survivesFailover whether a store must restore it by itself, as it does a hold
   */
  <T> T write(boolean survivesFailover, Function<Server, T> effect) {
    T answer = apply(effect);
    log.add(new Write(scheduler.now(), survivesFailover, effect));
    return answer;
  }

  void announceChange() {
    announceChangeExceptTo(null);
  }

  void announceChangeExceptTo(StoreConnection writer) {
    connections.stream().filter(each -> each != writer).forEach(StoreConnection::lookSoon);
  }

  List<PendingEvent> pending() {
    return server.data.pending(SESSION, Integer.MAX_VALUE);
  }

  List<JobRecord> unended() {
    return server.data.find(JobQuery.latest(Integer.MAX_VALUE).unended());
  }

  boolean hasAcknowledged(String jobId) {
    return server.jobsWithEvents.contains(jobId)
        && pending().stream().noneMatch(waiting -> waiting.event().jobId().equals(jobId));
  }

  boolean isSettled() {
    return pending().isEmpty() && unended().isEmpty();
  }

  private void startServer() {
    server = new Server();
    log.forEach(write -> apply(write.effect()));
    // Nobody writes when a parked job falls due.
    var unused = server.data.watchMail(sessionId -> announceChange());
  }

  private <T> T apply(Function<Server, T> effect) {
    T answer = effect.apply(server);
    pending().forEach(waiting -> server.jobsWithEvents.add(waiting.event().jobId()));
    return answer;
  }
}
