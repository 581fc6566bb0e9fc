package dev.simmer.store;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore.Hold;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.Sessions.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sessions that this host holds. A session's row names its holder, and the hold's epoch. */
final class Holds {
  private static final Logger LOG = LoggerFactory.getLogger(Holds.class);

  private final Database database;
  private final Identity self;
  private final Hosts hosts;
  private final Sessions sessions;
  private final Events events;
  private final Changes changes;

  /** Includes the holds that are still being taken, so that none is mistaken for a stray. */
  private final Map<String, FencedHold> holds = new ConcurrentHashMap<>();

  /** Whether a row may name this host as the holder of a session that it does not hold. */
  private volatile boolean mayHaveStrays;

  Holds(
      Database database,
      Identity self,
      Hosts hosts,
      Sessions sessions,
      Events events,
      Changes changes) {
    this.database = database;
    this.self = self;
    this.hosts = hosts;
    this.sessions = sessions;
    this.events = events;
    this.changes = changes;
  }

  FencedHold take(String sessionId, Consumer<String> onDisplaced) {
    FencedHold hold = new FencedHold(sessionId, onDisplaced);
    // An earlier hold may have been displaced without this host knowing it yet.
    current(sessionId).ifPresent(earlier -> check(List.of(earlier)));
    if (holds.putIfAbsent(sessionId, hold) != null) {
      throw heldBy(sessionId, self.hostName());
    }
    try {
      Session taken =
          takeIfFree(sessionId)
              .orElseGet(() -> database.transactUnflushed(sql -> takeUnlessHeld(sql, sessionId)));
      hold.epoch = taken.epoch();
      changes.announceLater(taken);
      return hold;
    } catch (RuntimeException e) {
      holds.remove(sessionId, hold);
      // With a cause, the failure is the database's, and the hold may have been recorded.
      if (e.getCause() != null) {
        expectStrays();
      }
      throw e;
    }
  }

  Optional<FencedHold> current(String sessionId) {
    return Optional.ofNullable(holds.get(sessionId)).filter(hold -> hold.epoch > 0);
  }

  List<FencedHold> all() {
    return holds.values().stream().filter(hold -> hold.epoch > 0).toList();
  }

  /** Gives up those of the holds that have been displaced, and restores those that were lost. */
  void check(List<FencedHold> some) {
    List<String> ids = some.stream().map(FencedHold::sessionId).toList();
    check(some, database.run(sql -> sessions.read(sql, ids)));
  }

  /** The rows must have been read after the holds were listed, or a new hold would look lost. */
  void check(List<FencedHold> some, List<Session> rows) {
    Set<Mark> recorded = Set.copyOf(rows.stream().map(Mark::of).toList());
    for (FencedHold hold : some) {
      if (!recorded.contains(new Mark(hold.sessionId, hold.epoch, self.hostId()))) {
        var unused = hold.write(sql -> {});
      }
    }
  }

  void expectStrays() {
    mayHaveStrays = true;
  }

  /** Repeats the releases that failed, or that a failover has lost. */
  void releaseStrays() {
    if (mayHaveStrays) {
      mayHaveStrays = false;
      try {
        database.run(sql -> sessions.heldBy(sql, self.hostId())).stream()
            .filter(session -> !holds.containsKey(session.id()))
            .forEach(session -> release(session.id(), session.epoch()));
      } catch (StoreException e) {
        expectStrays();
        throw e;
      }
    }
  }

  /** This is the usual case between a callback and its resumer, and takes one round trip. */
  private Optional<Session> takeIfFree(String sessionId) {
    return database
        .transactUnflushed(
            sql -> sessions.takeLater(sql, sessionId, Identity.NO_HOST, self.hostId()))
        .get();
  }

  private Session takeUnlessHeld(Sql sql, String sessionId) throws IOException, SQLException {
    Inheritance.takeSession(sql, self.application(), sessionId);
    Session session = sessions.change(sql, sessionId);
    if (session.holderId() != Identity.NO_HOST && session.holderId() != self.hostId()) {
      Optional<String> rival = hosts.livingHolder(sql, session.holderId());
      if (rival.isPresent()) {
        throw heldBy(sessionId, rival.get());
      }
    }
    return sql.await(sessions.takeLater(sql, sessionId, session.holderId(), self.hostId()))
        .orElseThrow();
  }

  private void release(String sessionId, long epoch) {
    database
        .transact(sql -> sessions.release(sql, sessionId, self.hostId(), epoch))
        .forEach(changes::announce);
  }

  private static StoreException heldBy(String sessionId, String host) {
    return new StoreException(
        "Session %s is held by %s. Close it there, or use another session."
            .formatted(sessionId, host));
  }

  /** A write that is given its session's row, which is locked. */
  private interface SessionChange {
    void run(Sql sql, Session session) throws IOException, SQLException;
  }

  /** What tells one hold from every other. */
  private record Mark(String sessionId, long epoch, long hostId) {
    static Mark of(Session session) {
      return new Mark(session.id(), session.epoch(), session.epochHostId());
    }
  }

  /** A hold whose writes are refused once there has been a later one. */
  final class FencedHold implements Hold {
    private final String sessionId;
    private final Consumer<String> onDisplaced;

    /** 0 until the hold has been granted. */
    private volatile long epoch;

    private FencedHold(String sessionId, Consumer<String> onDisplaced) {
      this.sessionId = sessionId;
      this.onDisplaced = onDisplaced;
    }

    String sessionId() {
      return sessionId;
    }

    @Override
    public long epoch() {
      return epoch;
    }

    @Override
    public void append(Event event) {
      JobRef job = new JobRef(sessionId, event.jobId());
      write(
              (sql, session) -> {
                if (!session.erased().hasNumberOf(job)) {
                  events.append(sql, event);
                }
              })
          .ifPresent(changes::announce);
    }

    @Override
    public void acknowledge(Collection<String> eventIds) {
      write(sql -> events.acknowledge(sql, sessionId, eventIds)).ifPresent(changes::announce);
    }

    @Override
    public void recordFailures(String eventId, int failures) {
      write(sql -> events.recordFailures(sql, sessionId, eventId, failures))
          .ifPresent(changes::announce);
    }

    @Override
    public void close() {
      try {
        if (holds.remove(sessionId, this)) {
          release(sessionId, epoch);
        }
      } catch (StoreException e) {
        expectStrays();
        LOG.debug("A session will be released when the store is back", e);
      }
    }

    /** Makes the change and returns the session's row, unless there has been a later hold. */
    Optional<Session> write(Database.Change change) {
      return write((sql, session) -> change.run(sql));
    }

    private Optional<Session> write(SessionChange change) {
      Session session =
          database.transact(
              sql -> {
                Session row = sessions.change(sql, sessionId);
                if (!isFencedBy(row)) {
                  restoreIfLost(sql, row);
                  change.run(sql, row);
                }
                return row;
              });
      if (isFencedBy(session)) {
        giveWayTo(session.epochHostId());
        return Optional.empty();
      }
      return Optional.of(session);
    }

    private boolean isFencedBy(Session row) {
      return row.epoch() > epoch || (row.epoch() == epoch && row.epochHostId() != self.hostId());
    }

    /** A row has an older epoch only if a failover has lost this hold. */
    private void restoreIfLost(Sql sql, Session row) throws SQLException {
      if (row.epoch() < epoch && equals(holds.get(sessionId))) {
        sessions.give(sql, sessionId, self.hostId(), epoch);
      }
    }

    private void giveWayTo(long rivalId) {
      if (equals(holds.get(sessionId))) {
        String rival = database.run(sql -> hosts.nameOf(sql, rivalId));
        if (holds.remove(sessionId, this)) {
          Listeners.call(() -> onDisplaced.accept(rival));
        }
      }
    }
  }
}
