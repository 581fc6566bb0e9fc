package dev.simmer.fakeprovider;

import dev.simmer.host.time.HostClock;
import dev.simmer.host.time.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * A manual clock that stands still for as long as a task of the host is at work, so that a request
 * to the fake provider takes no time. A {@link ManualClock} alone moves on past a thread that waits
 * on a socket.
 */
public final class SettlingClock implements HostClock {
  private static final Duration HANG_GUARD = Duration.ofMinutes(2);

  private final ManualClock clock = new ManualClock();
  private final List<BooleanSupplier> waits = new ArrayList<>();
  private int tasks;
  private long changes;

  /** Creates a clock that stands at zero. */
  public SettlingClock() {}

  /** Moves time on. All the work that one timer causes is finished before the next timer fires. */
  public void advance(Duration duration) throws InterruptedException {
    Duration target = now().plus(duration);
    do {
      Duration left = target.minus(now());
      clock.advance(settle().filter(next -> next.compareTo(left) < 0).orElse(left));
    } while (now().compareTo(target) < 0);
    settle();
  }

  /** Moves time on from timer to timer until {@code signal} is complete. */
  public void advanceUntil(CompletableFuture<?> signal) throws InterruptedException {
    for (Optional<Duration> next = settle(); !signal.isDone(); next = settle()) {
      clock.advance(next.orElseThrow(() -> new IllegalStateException("nothing more will happen")));
    }
  }

  @Override
  public Duration now() {
    return clock.now();
  }

  @Override
  public Instant instant() {
    return clock.instant();
  }

  @Override
  public Timer schedule(Duration delay, Runnable task) {
    return clock.schedule(delay, () -> runCounted(task));
  }

  @Override
  public void execute(Runnable task) {
    clock.execute(() -> runCounted(task));
  }

  @Override
  public void await(CompletableFuture<?> signal) throws InterruptedException {
    BooleanSupplier blocked = () -> !signal.isDone();
    change(() -> waits.add(blocked));
    try {
      clock.await(signal);
    } finally {
      change(() -> waits.remove(blocked));
    }
  }

  private void runCounted(Runnable task) {
    change(() -> tasks++);
    try {
      task.run();
    } finally {
      change(() -> tasks--);
    }
  }

  /** Waits until nothing is at work, and returns the time to the next timer. */
  private Optional<Duration> settle() throws InterruptedException {
    while (true) {
      long seen = awaitIdle();
      Optional<Duration> next = clock.untilNextTimer();
      if (awaitIdle() == seen) {
        return next;
      }
    }
  }

  private synchronized long awaitIdle() throws InterruptedException {
    long giveUp = System.nanoTime() + HANG_GUARD.toNanos();
    while (tasks > waits.stream().filter(BooleanSupplier::getAsBoolean).count()) {
      long left = giveUp - System.nanoTime();
      if (left <= 0) {
        throw new IllegalStateException("a task is blocked, but not on the clock");
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return changes;
  }

  private synchronized void change(Runnable change) {
    change.run();
    changes++;
    notifyAll();
  }
}
