package dev.simmer.store;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Spares a database that cannot be reached or takes no writes. After a failure, requests fail at
 * once with the same cause, except for one after each pause, and the pauses grow.
 */
final class BackOff {
  private static final long SHORTEST_PAUSE = Duration.ofMillis(100).toNanos();

  /** A longer pause would use up the time that the other hosts give this one to return. */
  private static final long LONGEST_PAUSE = Duration.ofSeconds(1).toNanos();

  @GuardedBy("this")
  private @Nullable SQLException failure;

  @GuardedBy("this")
  private long pauseNanos;

  @GuardedBy("this")
  private long pausedAtNanos;

  /** Throws the last failure, unless it is time to try again. */
  synchronized void admit() throws SQLException {
    if (failure != null) {
      if (System.nanoTime() - pausedAtNanos < pauseNanos) {
        throw failure;
      }
      pausedAtNanos = System.nanoTime();
      pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE);
    }
  }

  synchronized void failed(SQLException cause) {
    if (failure == null) {
      pauseNanos = SHORTEST_PAUSE;
      pausedAtNanos = System.nanoTime();
    }
    failure = cause;
  }

  synchronized void succeeded() {
    failure = null;
  }
}
