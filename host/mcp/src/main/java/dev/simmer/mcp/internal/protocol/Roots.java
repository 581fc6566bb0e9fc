package dev.simmer.mcp.internal.protocol;

import dev.simmer.host.Session;
import dev.simmer.host.time.HostClock;
import dev.simmer.mcp.internal.transport.ClientRequests;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Moves the session to the client's first root, unless it is in one of the roots already. A desktop
 * client may start a server far from the user's project.
 */
final class Roots {
  static final String KEY = "roots";

  /** How long a call waits for a client that was asked for its roots. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Session session;
  private final HostClock clock;
  private final boolean followed;
  private final AtomicBoolean asked = new AtomicBoolean();
  private final AtomicBoolean moved = new AtomicBoolean();
  private volatile CompletableFuture<?> known = CompletableFuture.completedFuture(null);

  Roots(Session session, HostClock clock, boolean followed) {
    this.session = session;
    this.clock = clock;
    this.followed = followed;
  }

  static String announcement(Session session) {
    String directory = session.extensionContext().directory().toString();
    return "Commands run in " + directory.replaceAll("\\p{Cc}", "?") + ".";
  }

  void askClassicClient(ClientRequests client) {
    if (followed) {
      CompletableFuture<?> answered =
          client.send("roots/list", Map.of()).thenAccept(this::follow).copy();
      clock.schedule(PATIENCE, () -> answered.complete(null));
      known = answered;
    }
  }

  /** Returns true once, when a modern client should be asked in the result of its first call. */
  boolean claimQuestion() {
    return followed && !asked.getAndSet(true);
  }

  void stopWaiting() {
    known.complete(null);
  }

  /** Returns a future that completes when calls may start. */
  CompletableFuture<?> known() {
    return known.copy();
  }

  void follow(@Nullable Object answer) {
    if (followed
        && answer instanceof Map<?, ?> fields
        && fields.get("roots") instanceof List<?> listed) {
      List<Path> roots = listed.stream().flatMap(root -> directory(root).stream()).toList();
      Path here = session.extensionContext().directory();
      if (!roots.isEmpty() && roots.stream().noneMatch(here::startsWith)) {
        session.control().changeDirectory(roots.get(0));
        moved.set(true);
      }
    }
  }

  /** Returns, once after each move, what the model must be told of it. */
  Optional<String> takeRemark() {
    return moved.getAndSet(false)
        ? Optional.of("[" + announcement(session) + " That is your application's project.]")
        : Optional.empty();
  }

  private static Optional<Path> directory(@Nullable Object root) {
    try {
      return root instanceof Map<?, ?> fields
              && fields.get("uri") instanceof String uri
              && uri.startsWith("file:")
          ? Optional.of(Path.of(URI.create(uri)).toRealPath()).filter(Files::isDirectory)
          : Optional.empty();
    } catch (IllegalArgumentException | IOException notOnThisMachine) {
      return Optional.empty();
    }
  }
}
