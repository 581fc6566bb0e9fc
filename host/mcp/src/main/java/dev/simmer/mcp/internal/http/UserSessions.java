package dev.simmer.mcp.internal.http;

import static dev.simmer.mcp.internal.http.RefusalException.TOO_MANY_REQUESTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.Host;
import dev.simmer.mcp.internal.tasks.StoredTask;
import dev.simmer.mcp.internal.tasks.Task;
import dev.simmer.mcp.internal.tasks.TaskId;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * One user's sessions on this host. Each id begins with a hash of the user's name, which is what
 * keeps users apart on every replica.
 */
final class UserSessions {
  private static final String PREFIX = "mcp-http-";

  /** A session with no running job lasts this long, which covers its finished tasks. */
  private static final Duration LONGEST_QUIET = Task.RETENTION.plusMinutes(2);

  private static final Duration LONGEST_UNVISITED = Duration.ofDays(1);

  /** Many clients never end their sessions, so one that is this quiet makes room for a new one. */
  private static final Duration QUIET_BEFORE_MAKING_ROOM = Duration.ofMinutes(1);

  private final Host host;
  private final HttpOptions options;
  private final String user;
  private final String prefix;

  @GuardedBy("this")
  private final Map<String, HostedSession> byId = new HashMap<>();

  UserSessions(Host host, HttpOptions options, String user) {
    this.host = host;
    this.options = options;
    this.user = user;
    prefix = PREFIX + hash(user) + "-";
  }

  static boolean isOfAnyUser(String sessionId) {
    return sessionId.startsWith(PREFIX);
  }

  HostedSession named(String name) {
    return findOrAdd(prefix + hash(name), true);
  }

  HostedSession unnamed() {
    return findOrAdd(prefix + hash(UUID.randomUUID().toString()), false);
  }

  synchronized Optional<HostedSession> find(String id) {
    Optional<HostedSession> session = Optional.ofNullable(byId.get(id));
    session.ifPresent(HostedSession::noteRequest);
    return session;
  }

  /** Returns a task of any of the user's sessions, even one that another replica holds. */
  Optional<Task> task(TaskId id) {
    String sessionId = id.job().sessionId();
    if (!sessionId.startsWith(prefix)) {
      return Optional.empty();
    }
    return find(sessionId)
        .flatMap(HostedSession::serverIfOpen)
        .map(server -> server.tasks().find(id))
        .orElseGet(
            () ->
                StoredTask.find(
                    host,
                    id,
                    action -> ifRoom(sessionId, true).ifPresent(each -> each.ifHeld(action))));
  }

  void close(HostedSession session) {
    synchronized (this) {
      byId.remove(session.id(), session);
    }
    session.close();
  }

  void closeAll() {
    all().forEach(this::close);
  }

  synchronized void closeExpired() {
    all().stream()
        .filter(
            session ->
                session.quiet().compareTo(LONGEST_QUIET) >= 0
                    || session.unvisited().compareTo(LONGEST_UNVISITED) >= 0)
        .forEach(this::closeInBackground);
  }

  synchronized List<HostedSession> all() {
    return List.copyOf(byId.values());
  }

  private HostedSession findOrAdd(String id, boolean named) {
    return ifRoom(id, named)
        .orElseThrow(
            () ->
                new RefusalException(
                    TOO_MANY_REQUESTS,
                    "The limit is " + options.sessions() + " sessions, and all are in use."));
  }

  private synchronized Optional<HostedSession> ifRoom(String id, boolean named) {
    if (!byId.containsKey(id) && (byId.size() < options.sessions() || makeRoom())) {
      byId.put(id, new HostedSession(host, options, user, id, named));
    }
    return find(id);
  }

  @GuardedBy("this")
  private boolean makeRoom() {
    Optional<HostedSession> quietest =
        byId.values().stream()
            .filter(session -> session.quiet().compareTo(QUIET_BEFORE_MAKING_ROOM) >= 0)
            .filter(session -> !session.hasUnseenEvents())
            .max(comparing(HostedSession::unvisited));
    quietest.ifPresent(this::closeInBackground);
    return quietest.isPresent();
  }

  private synchronized void closeInBackground(HostedSession session) {
    byId.remove(session.id());
    host.clock().execute(session::leave);
  }

  private static String hash(String name) {
    return Hashing.sha256().hashString(name, UTF_8).toString().substring(0, 32);
  }
}
