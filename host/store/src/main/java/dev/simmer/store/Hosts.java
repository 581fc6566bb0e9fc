package dev.simmer.store;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The table of hosts, and the rule by which one counts as gone: its lock is gone, or its heartbeat
 * is old by the database's clock.
 *
 * <p>An outage drops every lock and stops every heartbeat. So a host that has itself been cut off
 * judges nobody, and after an outage the others get time to return.
 */
final class Hosts {
  private static final long CLOSED = 0;
  private static final Duration FORGOTTEN_AFTER = Duration.ofHours(1);

  /** The condition that nothing would be vacant for the want of this host. */
  private static final String HAS_NOTHING =
      """
      NOT EXISTS (SELECT 1 FROM simmer_sessions WHERE holder_id = simmer_hosts.id AND holder_id > 0)
      AND NOT EXISTS (SELECT 1 FROM simmer_jobs
        WHERE application = simmer_hosts.application AND host_id = simmer_hosts.id
          AND ended_at IS NULL)
      """;

  private final Backend backend;
  private final Timeouts timeouts;
  private final Identity self;
  private volatile boolean hasBeenInterrupted;

  /** The starts of the servers that this host has used, of which a failover adds one. */
  private final Set<Long> serverStarts = ConcurrentHashMap.newKeySet();

  private record Host(long id, String name, long connectedAt, long seenAt, long serverStartedAt) {}

  private record Sighting(Host host, long now, long serverStartedAt) {
    long quietMillis() {
      return now - host.seenAt();
    }

    long connectedMillis() {
      return now - host.connectedAt();
    }

    boolean wasOnAnotherServer() {
      return host.serverStartedAt() != serverStartedAt;
    }
  }

  Hosts(Backend backend, Identity self) {
    this.backend = backend;
    this.self = self;
    timeouts = backend.timeouts();
  }

  /** Adds this host's row. It must have its lock, or the others would take it for dead. */
  void enter(Link link) throws SQLException {
    link.beat(
        """
        INSERT INTO simmer_hosts (id, application, name, connected_at, seen_at, server_started_at)
        VALUES (?, ?, ?, %1$s, %1$s, %2$s)
        ON CONFLICT (id) DO UPDATE SET connected_at = excluded.connected_at,
          seen_at = excluded.seen_at, server_started_at = excluded.server_started_at
        WHERE simmer_hosts.seen_at <> %3$s
        """
            .formatted(backend.now(), backend.serverStart(), CLOSED),
        self.hostId(),
        self.application(),
        self.hostName());
  }

  void reenter(Link link) throws SQLException {
    hasBeenInterrupted = true;
    enter(link);
  }

  /** Records a heartbeat, unless this host has been interrupted, and returns whether it did. */
  boolean beat(Link link) throws SQLException {
    return link.beat(
            "UPDATE simmer_hosts SET seen_at = %1$s WHERE id = ? AND seen_at > %1$s - ?"
                .formatted(backend.now()),
            self.hostId(),
            timeouts.interruption().toMillis())
        == 1;
  }

  /** Makes this host gone at once. Its row stays for as long as it leads to vacant rows. */
  void leave(Sql sql) throws SQLException {
    if (sql.execute("DELETE FROM simmer_hosts WHERE id = ? AND " + HAS_NOTHING, self.hostId())
        == 0) {
      sql.execute("UPDATE simmer_hosts SET seen_at = ? WHERE id = ?", CLOSED, self.hostId());
    }
  }

  void forgetLongGone(Sql sql) throws SQLException {
    sql.execute(
        "DELETE FROM simmer_hosts WHERE application = ? AND seen_at < %s - ? AND %s"
            .formatted(backend.now(), HAS_NOTHING),
        self.application(),
        FORGOTTEN_AFTER.toMillis());
  }

  String nameOf(Sql sql, long hostId) throws SQLException {
    return sql.first("SELECT name FROM simmer_hosts WHERE id = ?", row -> row.text("name"), hostId)
        .orElse("a host that has closed since");
  }

  /** Judges the hosts, and gives one that has just lost its lock the time to reconnect. */
  Census census(Sql sql) throws IOException, SQLException {
    return census(sql, timeouts.blipGrace());
  }

  /**
   * Returns the name of a session's holder, unless it is gone. It gets no time to reconnect,
   * because somebody is waiting for the session, and a holder that is displaced loses no work.
   */
  Optional<String> livingHolder(Sql sql, long hostId) throws IOException, SQLException {
    return Optional.ofNullable(census(sql, Duration.ZERO).living().get(hostId));
  }

  /**
   * Returns whether the server is new, and some host has yet to repeat the writes that a failover
   * may have lost. A row may until then say that a call awaits approval, although it has run.
   */
  boolean mayLackWrites(Sql sql) throws SQLException {
    List<Sighting> sightings = look(sql);
    Optional<Sighting> own =
        sightings.stream().filter(it -> it.host().id() == self.hostId()).findAny();
    if (own.isEmpty() || own.get().wasOnAnotherServer()) {
      return true;
    }
    boolean ownOutageIsRecent =
        serverStarts.size() > 1 && own.get().connectedMillis() < timeouts.outageGrace().toMillis();
    return sightings.stream()
        .filter(it -> it.host().seenAt() != CLOSED)
        .anyMatch(
            it ->
                it.wasOnAnotherServer()
                    ? isExpectedBack(it, own.get())
                    : ownOutageIsRecent && it.connectedMillis() < timeouts.blipGrace().toMillis());
  }

  private Census census(Sql sql, Duration blipGrace) throws IOException, SQLException {
    List<Sighting> sightings = look(sql);
    Optional<Sighting> own =
        sightings.stream()
            .filter(it -> it.host().id() == self.hostId())
            .filter(it -> it.quietMillis() < timeouts.interruption().toMillis())
            .findAny();
    Set<Long> gone = new HashSet<>();
    Set<Long> doubtful = new HashSet<>();
    for (Sighting each : sightings) {
      long id = each.host().id();
      if (id == self.hostId()) {
        continue;
      }
      if (each.host().seenAt() == CLOSED) {
        gone.add(id);
      } else if (own.isPresent() && !isExpectedBack(each, own.get())) {
        if (each.quietMillis() > timeouts.silence().toMillis()) {
          gone.add(id);
        } else if (blipGrace.isZero() || each.quietMillis() > blipGrace.toMillis()) {
          doubtful.add(id);
        }
      }
    }
    gone.addAll(withoutLock(sql, doubtful));
    Map<Long, String> living = new HashMap<>(Map.of(self.hostId(), self.hostName()));
    sightings.stream()
        .map(Sighting::host)
        .filter(host -> !gone.contains(host.id()))
        .forEach(host -> living.put(host.id(), host.name()));
    return new Census(living, gone);
  }

  /**
   * Returns none if this host's own lock is missing, since then every lock may have been dropped.
   */
  private Set<Long> withoutLock(Sql sql, Set<Long> hosts) throws IOException, SQLException {
    if (hosts.isEmpty()) {
      return Set.of();
    }
    Set<Long> missing = new HashSet<>(hosts);
    missing.add(self.hostId());
    missing.removeAll(backend.locked(sql, Set.copyOf(missing)));
    return missing.contains(self.hostId()) ? Set.of() : missing;
  }

  /**
   * Returns whether a host has not been seen since an outage that ended only a short time ago.
   *
   * <p>After a restart, the server's start is that end. After a failover or the restart of a proxy,
   * the end is taken to be when this host connected. A newcomer knows of a failover because the
   * other host was last seen on a different server than the one that was already running.
   */
  private boolean isExpectedBack(Sighting other, Sighting own) {
    long seenAt = other.host().seenAt();
    long started = other.serverStartedAt();
    boolean failedOver = other.wasOnAnotherServer() && started < seenAt;
    long outageEnded =
        Math.max(started, hasBeenInterrupted || failedOver ? own.host().connectedAt() : 0);
    return seenAt < outageEnded && other.now() - outageEnded < timeouts.outageGrace().toMillis();
  }

  private List<Sighting> look(Sql sql) throws SQLException {
    List<Sighting> sightings =
        sql.query(
            "SELECT *, %s AS now, %s AS started FROM simmer_hosts WHERE application = ?"
                .formatted(backend.now(), backend.serverStart()),
            row ->
                new Sighting(
                    new Host(
                        row.number("id"),
                        row.text("name"),
                        row.number("connected_at"),
                        row.number("seen_at"),
                        row.number("server_started_at")),
                    row.number("now"),
                    row.number("started")),
            self.application());
    sightings.forEach(each -> serverStarts.add(each.serverStartedAt()));
    return sightings;
  }
}
