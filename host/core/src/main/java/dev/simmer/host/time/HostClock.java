package dev.simmer.host.time;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Monotonic time, timers and the threads that wait for them. Implementations are thread-safe. */
public interface HostClock extends Executor {
  /**
   * Returns the clock of the real world. Its threads are daemons, and all but a few end when idle.
   */
  static HostClock system() {
    return SystemClock.INSTANCE;
  }

  /** Returns the time since an arbitrary origin. It never goes back. */
  Duration now();

  /**
   * Returns the time of day, for the deadlines that must hold on another host too.
   *
   * @since 0.2.0
   */
  default Instant instant() {
    return Instant.now();
  }

  /**
   * Runs {@code task} after {@code delay}, as {@link #execute} would. A timer fires even if no
   * thread can be started; its task may then share a few threads with others, and should be short.
   */
  Timer schedule(Duration delay, Runnable task);

  /**
   * Runs {@code task}, which may block for any time, on a thread that it need not wait for.
   *
   * @throws OutOfMemoryError if the system refuses another thread
   */
  @Override
  void execute(Runnable task);

  /**
   * Runs a task that mostly waits, and never in native code, as {@link #execute} does. The system's
   * clock gives it a virtual thread on JDK 24 and later.
   *
   * @since 0.2.0
   */
  default void executeLightly(Runnable task) {
    execute(task);
  }

  /** Blocks until {@code signal} is complete, normally or not. */
  void await(CompletableFuture<?> signal) throws InterruptedException;

  /**
   * Blocks until {@code signal} is complete or {@code timeout} has passed on this clock.
   *
   * @return whether the signal is complete
   */
  default boolean await(CompletableFuture<?> signal, Duration timeout) throws InterruptedException {
    if (!signal.isDone()) {
      CompletableFuture<@Nullable Void> expired = new CompletableFuture<>();
      Timer timer = schedule(timeout, () -> expired.complete(null));
      try {
        await(CompletableFuture.anyOf(signal, expired));
      } finally {
        timer.cancel();
      }
    }
    return signal.isDone();
  }

  /**
   * Waits in real time and through interrupts, as closing must: it has to end even if nobody
   * advances a manual clock.
   *
   * @since 0.3.0
   */
  default void awaitInRealTime(CompletableFuture<?> signal, Duration limit) {
    CountDownLatch done = new CountDownLatch(1);
    var unused = signal.whenComplete((value, failure) -> done.countDown());
    var unusedInTime = Uninterruptibles.awaitUninterruptibly(done, limit);
  }

  /** A task that is waiting for its time. */
  @FunctionalInterface
  interface Timer {
    /** Keeps the task from running, unless it has begun. */
    void cancel();
  }
}
