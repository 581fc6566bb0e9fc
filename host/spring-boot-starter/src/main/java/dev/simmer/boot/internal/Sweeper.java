package dev.simmer.boot.internal;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Has every room that is in use act on what has changed. An idle room makes no query. */
final class Sweeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
  private static final Duration INTERVAL = Duration.ofMillis(500);

  /** The store has the progress of a job on another instance only every five seconds. */
  private static final int SWEEPS_PER_LOOK_ELSEWHERE = 10;

  private final Rooms rooms;
  private final ScheduledExecutorService timer;
  private long sweeps;

  Sweeper(Rooms rooms) {
    this.rooms = rooms;
    CustomizableThreadFactory threads = new CustomizableThreadFactory("simmer-chats-");
    threads.setDaemon(true);
    timer = Executors.newSingleThreadScheduledExecutor(threads);
  }

  void start() {
    long millis = INTERVAL.toMillis();
    var unused = timer.scheduleWithFixedDelay(this::sweep, millis, millis, TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdown();
  }

  private void sweep() {
    boolean elsewhere = ++sweeps % SWEEPS_PER_LOOK_ELSEWHERE == 0;
    rooms.inUse().values().forEach(room -> attempt(() -> room.look(elsewhere)));
  }

  /** An outage shows in the health indicator. Here it would be logged twice a second. */
  private static void attempt(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      LOG.debug("A sweep of the conversations failed", e);
    }
  }
}
