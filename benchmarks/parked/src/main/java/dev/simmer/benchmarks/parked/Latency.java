package dev.simmer.benchmarks.parked;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Times signals one by one, from just before this process sends each to the first line of the
 * worker's code that it resumes. The oldest waits are signalled first.
 *
 * @param waits how many waits DBOS and Temporal hold at the start
 */
record Latency(int waits, int warmUps, int samples) {
  private static final Duration PAUSE = Duration.ofMillis(20);

  int signals() {
    return warmUps + samples;
  }

  void awaitAllWaiting(Worker worker) throws InterruptedException {
    for (int i = 0; i < waits; i++) {
      worker.next("waiting");
    }
  }

  double medianMs(Worker worker, IntConsumer signal) throws InterruptedException {
    List<Long> micros = new ArrayList<>();
    for (int i = 0; i < signals(); i++) {
      Thread.sleep(i < warmUps ? 0 : PAUSE.toMillis());
      signal.accept(i);
      String echo = worker.next("resumed");
      if (!echo.startsWith(i + " ")) {
        throw new IllegalStateException("signal " + i + " resumed " + echo);
      }
      micros.add(Long.parseLong(echo.substring(echo.indexOf(' ') + 1)));
    }
    return micros.subList(warmUps, signals()).stream().sorted().toList().get(samples / 2) / 1000.0;
  }
}
