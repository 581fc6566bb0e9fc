package dev.simmer.store;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.sql.SQLException;
import java.time.Duration;

/**
 * Decides whether a failure is a reason to drop a connection. One to a server that takes no writes
 * is dropped now and then, because only a new connection finds a new primary.
 */
final class Reconnection {
  private static final long READ_ONLY_PAUSE = Duration.ofSeconds(5).toNanos();

  private final Backend backend;

  @GuardedBy("this")
  private long droppedAtNanos = System.nanoTime() - READ_ONLY_PAUSE;

  Reconnection(Backend backend) {
    this.backend = backend;
  }

  synchronized boolean isDueAfter(SQLException failure) {
    if (backend.isReadOnly(failure) && System.nanoTime() - droppedAtNanos >= READ_ONLY_PAUSE) {
      droppedAtNanos = System.nanoTime();
      return true;
    }
    return backend.isDisconnection(failure);
  }
}
