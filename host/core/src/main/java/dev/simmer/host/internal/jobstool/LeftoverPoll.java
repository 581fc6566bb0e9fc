package dev.simmer.host.internal.jobstool;

import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds out when a job has ended and all that it left running has gone too. */
final class LeftoverPoll implements AutoCloseable {
  /** Leftovers do not say when they die, so they are asked. */
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  final CompletableFuture<@Nullable Void> allGone = new CompletableFuture<>();

  private final HostClock clock;
  private final TrackedJob job;

  LeftoverPoll(HostClock clock, TrackedJob job) {
    this.clock = clock;
    this.job = job;
    for (CompletableFuture<?> change : List.of(job.whenEnded(), job.stopper().gone())) {
      // anyOf drops this listener once the poll is over, so a job that runs for days does not keep
      // all of its polls in memory.
      Tasks.after(
          CompletableFuture.anyOf(change, allGone),
          changed -> Tasks.startUrgently(clock, this::check));
    }
  }

  @Override
  public void close() {
    allGone.cancel(false);
  }

  private void check() {
    if (allGone.isDone() || !job.hasEnded()) {
      return;
    }
    // A stopped job may look alive for ever, if its tool never returns.
    if (job.isStopping() || !job.isAlive()) {
      allGone.complete(null);
    } else {
      HostClock.Timer next = clock.schedule(INTERVAL, this::check);
      var unused = allGone.whenComplete((gone, closed) -> next.cancel());
    }
  }
}
