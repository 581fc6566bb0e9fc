package dev.simmer.testkit;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Lets tools finish their I/O before the clock moves on. The clock cannot tell an answer that is on
 * its way from one that the test holds back, so each wait for one gets a few real seconds.
 */
final class PendingIo {
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** A future counts because that is how clients of HTTP and of databases wait. */
  private static final Pattern WAITS_FOR_IO =
      Pattern.compile(
          "(java|sun|jdk\\.internal)\\.net\\.|sun\\.nio\\.ch\\.|java\\.lang\\.Process"
              + "|java\\.util\\.concurrent\\.CompletableFuture\\.(waitingGet|timedGet)");

  private static final Pattern JDK = Pattern.compile("(java|javax|jdk|sun)\\.");

  /** The CPU time at which each thread was given up on. Once that has grown, it has moved on. */
  private final Map<Thread, Long> givenUp = new HashMap<>();

  /**
   * Returns once no worker is in I/O that may yet end. {@code settle} lets all else come to rest.
   */
  synchronized void await(Collection<Thread> workers, Runnable settle) {
    givenUp.keySet().retainAll(workers);
    long start = System.nanoTime();
    while (!isAtRest(workers, settle)) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        workers.forEach(worker -> givenUp.put(worker, cpuTime(worker)));
        return;
      }
      LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
    }
  }

  /** Looks before the settling too, because an answer may arrive just after it. */
  private boolean isAtRest(Collection<Thread> workers, Runnable settle) {
    boolean wasAwaited = workers.stream().anyMatch(this::isAwaited);
    settle.run();
    return !wasAwaited && workers.stream().noneMatch(this::isAwaited);
  }

  private boolean isAwaited(Thread worker) {
    return !Long.valueOf(cpuTime(worker)).equals(givenUp.get(worker))
        && Stream.of(worker.getStackTrace())
            .map(frame -> frame.getClassName() + "." + frame.getMethodName())
            .takeWhile(method -> JDK.matcher(method).lookingAt())
            .anyMatch(method -> WAITS_FOR_IO.matcher(method).lookingAt());
  }

  private static long cpuTime(Thread thread) {
    return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
  }
}
