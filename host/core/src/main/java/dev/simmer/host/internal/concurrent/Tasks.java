package dev.simmer.host.internal.concurrent;

import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the host's own work so that none is lost for want of a thread, and none fails unseen. */
public final class Tasks {
  private static final Logger LOG = LoggerFactory.getLogger(Tasks.class);

  /** How long to wait for the system to have a thread again. */
  public static final Duration RETRY_PAUSE = Duration.ofMillis(250);

  private Tasks() {}

  /** Starts a task on a worker, and returns false if no thread can be had. */
  public static boolean tryStart(Executor threads, Runnable task) {
    try {
      threads.execute(task);
      return true;
    } catch (OutOfMemoryError | RejectedExecutionException noThread) {
      LOG.debug("No thread can be started", noThread);
      return false;
    }
  }

  /** Starts a short task that cannot wait, on one of the timers' own threads if need be. */
  public static void startUrgently(HostClock clock, Runnable task) {
    if (!tryStart(clock, task)) {
      clock.schedule(Duration.ZERO, task);
    }
  }

  /** Starts a task that may block for long, and so must not hold up the timers, once it can be. */
  public static void startWhenPossible(HostClock clock, Runnable task) {
    if (!tryStart(clock, task)) {
      clock.schedule(RETRY_PAUSE, () -> startWhenPossible(clock, task));
    }
  }

  /** Starts a task as {@link #startWhenPossible} does, if it mostly waits, as for the store. */
  public static void startLightly(HostClock clock, Runnable task) {
    if (!tryStart(clock::executeLightly, task)) {
      clock.schedule(RETRY_PAUSE, () -> startLightly(clock, task));
    }
  }

  /** Runs {@code action} when {@code signal} completes normally, and logs it if it throws. */
  public static <T extends @Nullable Object> void after(
      CompletableFuture<T> signal, Consumer<T> action) {
    var unused =
        signal.thenAccept(
            value -> {
              try {
                action.accept(value);
              } catch (Throwable e) {
                LOG.error("A step of the host failed", e);
              }
            });
  }

  public static CompletableFuture<?> allOf(Stream<? extends CompletableFuture<?>> signals) {
    return CompletableFuture.allOf(signals.toArray(CompletableFuture<?>[]::new));
  }

  /** Waits for a signal, and returns whether it came. An interrupt ends the wait, and is kept. */
  public static boolean awaitQuietly(HostClock clock, CompletableFuture<?> signal, Duration limit) {
    try {
      return clock.await(signal, limit);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /**
   * Runs {@code action} on a worker once {@code signal} is complete or {@code limit} has passed.
   */
  public static void afterAtMost(
      HostClock clock, CompletableFuture<?> signal, Duration limit, Runnable action) {
    if (signal.isDone()) {
      action.run();
      return;
    }
    CompletableFuture<@Nullable Void> over = new CompletableFuture<>();
    HostClock.Timer timer = clock.schedule(limit, () -> over.complete(null));
    after(signal, value -> over.complete(null));
    after(
        over,
        nothing -> {
          timer.cancel();
          // The action gets a thread of its own, because its callbacks may wait for the thread that
          // gave the signal.
          startUrgently(clock, action);
        });
  }
}
