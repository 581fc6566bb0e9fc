package dev.simmer.boot.internal;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.StoreException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a task in the background after each call of {@link #fire}, never twice at once. Calls that
 * come during a run share the next one.
 */
final class Trigger {
  private static final Logger LOG = LoggerFactory.getLogger(Trigger.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE_IN_OUTAGE = Duration.ofSeconds(2);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  private final String purpose;
  private final Runnable task;

  @GuardedBy("this")
  private boolean wanted;

  @GuardedBy("this")
  private boolean running;

  /** Zero unless the last run failed. */
  @GuardedBy("this")
  private Duration pause = Duration.ZERO;

  @GuardedBy("this")
  private long failedAtNanos;

  /** {@code purpose} follows the words "could not" in the log. */
  Trigger(String purpose, Runnable task) {
    this.purpose = purpose;
    this.task = task;
  }

  synchronized void fire() {
    wanted = true;
    if (!running) {
      Service.THREADS.execute(this::run);
      running = true;
    }
  }

  /** Fires if the last run failed, after a pause that grows with each failure. */
  synchronized void retryIfDue() {
    if (!running && !pause.isZero() && System.nanoTime() - failedAtNanos >= pause.toNanos()) {
      fire();
    }
  }

  synchronized boolean isDone() {
    return !running && pause.isZero();
  }

  private void run() {
    while (claimRun()) {
      try {
        task.run();
        pauseUpTo(Duration.ZERO);
      } catch (Throwable e) {
        // An outage shows in the health indicator. Here it would be logged for each conversation.
        boolean outage = FailedTurn.cause(e, StoreException.class).isPresent();
        if (!outage) {
          LOG.warn("Could not {}: {}", purpose, e.toString());
        }
        LOG.debug("Could not {}", purpose, e);
        pauseUpTo(outage ? LONGEST_PAUSE_IN_OUTAGE : LONGEST_PAUSE);
      }
    }
  }

  private synchronized boolean claimRun() {
    running = wanted;
    wanted = false;
    return running;
  }

  private synchronized void pauseUpTo(Duration longest) {
    pause = Comparators.min(Comparators.max(pause.multipliedBy(2), FIRST_PAUSE), longest);
    failedAtNanos = System.nanoTime();
  }
}
