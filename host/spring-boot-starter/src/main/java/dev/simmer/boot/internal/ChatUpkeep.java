package dev.simmer.boot.internal;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Has every conversation that is in use act on what has changed. An idle one makes no query. */
final class ChatUpkeep implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ChatUpkeep.class);
  private static final Duration INTERVAL = Duration.ofMillis(500);

  private final LocalChats chats;
  private final ScheduledExecutorService timer;

  ChatUpkeep(LocalChats chats) {
    this.chats = chats;
    CustomizableThreadFactory threads = new CustomizableThreadFactory("simmer-chats-");
    threads.setDaemon(true);
    timer = Executors.newSingleThreadScheduledExecutor(threads);
  }

  void start() {
    long millis = INTERVAL.toMillis();
    var unused =
        timer.scheduleWithFixedDelay(this::lookAtAll, millis, millis, TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdown();
  }

  private void lookAtAll() {
    chats.inUse().values().forEach(local -> attempt(local::look));
  }

  /** An outage shows in the health indicator. Here it would be logged twice a second. */
  private static void attempt(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      LOG.debug("The upkeep of a conversation failed", e);
    }
  }
}
