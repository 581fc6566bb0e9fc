package dev.simmer.boot.internal;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Has every conversation that is in use act on the passing of time, and deletes the expired. */
final class ChatUpkeep implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ChatUpkeep.class);
  private static final Duration INTERVAL = Duration.ofMillis(500);
  private static final Duration EXPIRE_EVERY = Duration.ofMinutes(10);

  private final LocalChats chats;
  private final Trigger expiry;
  private final Optional<Duration> retention;
  private final ScheduledExecutorService timer;

  ChatUpkeep(Service service, LocalChats chats) {
    retention = Optional.ofNullable(service.options().retention());
    Deletions deletions = new Deletions(service, chats);
    expiry = new Trigger("delete old conversations", () -> retention.ifPresent(deletions::expire));
    this.chats = chats;
    CustomizableThreadFactory threads = new CustomizableThreadFactory("simmer-chats-");
    threads.setDaemon(true);
    timer = Executors.newSingleThreadScheduledExecutor(threads);
  }

  void start() {
    long millis = INTERVAL.toMillis();
    var unused =
        timer.scheduleWithFixedDelay(this::lookAtAll, millis, millis, TimeUnit.MILLISECONDS);
    if (retention.isPresent()) {
      long pause = Comparators.min(retention.get().plus(INTERVAL), EXPIRE_EVERY).toMillis();
      var unusedToo = timer.scheduleWithFixedDelay(expiry::fire, 0, pause, TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public void close() {
    timer.shutdown();
  }

  private void lookAtAll() {
    chats.inUse().values().forEach(local -> attempt(local::tick));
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
