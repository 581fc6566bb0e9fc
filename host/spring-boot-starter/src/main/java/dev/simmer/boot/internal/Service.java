package dev.simmer.boot.internal;

import dev.simmer.host.Host;
import dev.simmer.host.time.HostClock;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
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
