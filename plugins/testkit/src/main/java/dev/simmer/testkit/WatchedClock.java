package dev.simmer.testkit;

import static java.util.stream.Collectors.joining;

import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A clock that tracks which worker threads are busy. It also sees a tool that ignored a stop, whose
 * job the host has already reported as ended.
 */
final class WatchedClock implements HostClock {
  private final HostClock clock;
  private final Set<Thread> busy = ConcurrentHashMap.newKeySet();

  WatchedClock(HostClock clock) {
    this.clock = clock;
  }

  /** Returns a live view of the threads that are running a task. */
  Set<Thread> busyWorkers() {
    return Collections.unmodifiableSet(busy);
  }

  /** Returns the stack of each busy worker. */
  List<String> unfinishedWork() {
    return busy.stream()
        .map(
            thread ->
                Arrays.stream(thread.getStackTrace())
                    .map(frame -> "\n\tat " + frame)
                    .collect(joining("", thread.getName(), "")))
        .toList();
  }

  @Override
  public void execute(Runnable task) {
    clock.execute(
        () -> {
          busy.add(Thread.currentThread());
          try {
            task.run();
          } finally {
            busy.remove(Thread.currentThread());
          }
        });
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
    return clock.schedule(delay, task);
  }

  @Override
  public void await(CompletableFuture<?> signal) throws InterruptedException {
    clock.await(signal);
  }
}
