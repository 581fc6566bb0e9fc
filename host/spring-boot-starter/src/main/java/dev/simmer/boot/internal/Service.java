package dev.simmer.boot.internal;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.simmer.host.Host;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.time.HostClock;
import dev.simmer.store.ConversationStore;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * What all of this instance's conversations share.
 *
 * @param draining whether shutdown has begun
 * @param drained completes when the last turn is over
 */
record Service(
    AgentParts parts,
    ChatDirectory directory,
    InboxStore jobs,
    Budget budget,
    ChatMeters meters,
    AtomicBoolean draining,
    Sinks.Empty<Boolean> drained) {
  /** Gives each task a thread, so that no pool runs out however many turns are waiting. */
  static final Executor THREADS = HostClock.system()::executeLightly;

  private static final Logger LOG = LoggerFactory.getLogger(Service.class);

  Host host() {
    return parts.host();
  }

  HostClock clock() {
    return host().clock();
  }

  ConversationStore store() {
    return directory.store();
  }

  SimmerProperties.Chats options() {
    return parts.options();
  }

  Mono<Boolean> whenDrained() {
    return drained.asMono();
  }

  void checkServing() {
    if (draining.get()) {
      throw new RejectedExecutionException("The service is shutting down. Send the message again.");
    }
  }

  /** Looks until {@code done} holds, and returns false if {@code patience} runs out first. */
  static boolean await(BooleanSupplier done, Duration patience) {
    long start = System.nanoTime();
    for (long millis = 5; !done.getAsBoolean(); millis = Math.min(2 * millis, 250)) {
      if (System.nanoTime() - start > patience.toNanos()) {
        return false;
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(millis));
    }
    return true;
  }

  /** Runs upkeep that is done again at the next change, and so may fail. */
  void inBackground(Runnable upkeep) {
    THREADS.execute(
        () -> {
          try {
            upkeep.run();
          } catch (RuntimeException e) {
            LOG.debug("The upkeep of a conversation failed", e);
          }
        });
  }
}
