package dev.simmer.dialogue.spi;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Watches a stream, which may take any time as long as something keeps coming. Thread-safe.
 *
 * @since 0.3.0
 */
public final class Silence implements AutoCloseable {
  /** A model can reason for minutes before it sends anything. */
  private static final Duration LONGEST = Duration.ofMinutes(5);

  private final HostClock clock;
  private final Consumer<? super TimeoutException> onTimeout;
  private volatile Duration since;

  @GuardedBy("this")
  private HostClock.@Nullable Timer timer;

  @GuardedBy("this")
  private boolean closed;

  private Silence(HostClock clock, Consumer<? super TimeoutException> onTimeout) {
    this.clock = clock;
    this.onTimeout = onTimeout;
    since = clock.now();
  }

  /** Starts a watch, which calls {@code onTimeout} once if nothing comes for five minutes. */
  public static Silence watch(HostClock clock, Consumer<? super TimeoutException> onTimeout) {
    Silence silence = new Silence(clock, onTimeout);
    silence.check();
    return silence;
  }

  /** Notes that something has come. */
  public void broken() {
    since = clock.now();
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (timer != null) {
      timer.cancel();
    }
  }

  private void check() {
    Duration left = since.plus(LONGEST).minus(clock.now());
    synchronized (this) {
      if (closed) {
        return;
      }
      if (left.compareTo(Duration.ZERO) > 0) {
        timer = clock.schedule(left, this::check);
        return;
      }
    }
    onTimeout.accept(new TimeoutException("the stream has been silent for five minutes"));
  }
}
