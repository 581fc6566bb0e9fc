package dev.simmer.mcp.internal.http;

import static jakarta.servlet.http.HttpServletResponse.SC_SERVICE_UNAVAILABLE;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.Host;
import dev.simmer.host.time.HostClock;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The users who have a session or a request on this host. */
final class Users {
  private static final Duration SWEEP_EVERY = Duration.ofMinutes(1);
  private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(30);

  private record User(UserSessions sessions, Allowance allowance) {}

  private final Host host;
  private final HostClock clock;
  private final HttpOptions options;

  @GuardedBy("this")
  private final Map<String, User> byName = new HashMap<>();

  @GuardedBy("this")
  private HostClock.@Nullable Timer nextSweep;

  @GuardedBy("this")
  private boolean closed;

  Users(Host host, HttpOptions options) {
    this.host = host;
    this.options = options;
    clock = host.clock();
  }

  /** Counts a request against its user's allowance, or refuses it. */
  synchronized Visit admit(String name, HttpServletRequest request, HttpServletResponse response) {
    if (closed) {
      throw new RefusalException(SC_SERVICE_UNAVAILABLE, "The server is shutting down.");
    }
    User user =
        byName.computeIfAbsent(
            name,
            unused ->
                new User(new UserSessions(host, options, name), new Allowance(clock, options)));
    sweepLater();
    user.allowance().beginRequest();
    Visit visit = new Visit(request, response, user.sessions(), user.allowance());
    visit.atEnd(user.allowance()::endRequest);
    return visit;
  }

  synchronized Optional<UserSessions> sessionsOf(String name) {
    return Optional.ofNullable(byName.get(name)).map(User::sessions);
  }

  /** Closes the sessions side by side, since each may wait for its jobs and for the store. */
  void close() {
    List<User> all;
    synchronized (this) {
      closed = true;
      if (nextSweep != null) {
        nextSweep.cancel();
      }
      all = List.copyOf(byName.values());
      byName.clear();
    }
    CompletableFuture<?>[] closing =
        all.stream()
            .flatMap(user -> user.sessions().all().stream())
            .map(session -> CompletableFuture.runAsync(session::leave, clock))
            .toArray(CompletableFuture<?>[]::new);
    clock.awaitInRealTime(CompletableFuture.allOf(closing), TIME_TO_CLOSE);
  }

  @GuardedBy("this")
  private void sweepLater() {
    if (nextSweep == null && !byName.isEmpty()) {
      nextSweep = clock.schedule(SWEEP_EVERY, () -> clock.execute(this::sweep));
    }
  }

  private synchronized void sweep() {
    nextSweep = null;
    sweepLater();
    byName.values().forEach(user -> user.sessions().closeExpired());
    byName
        .values()
        .removeIf(user -> user.allowance().isUnused() && user.sessions().all().isEmpty());
  }
}
