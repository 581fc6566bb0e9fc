package dev.simmer.host.internal.job;

import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a job's row again each time that it may have changed, until its future is complete. */
public final class RowWatch<T extends @Nullable Object> {
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(2);

  private final InboxStore store;
  private final HostClock clock;
  private final JobRef job;
  private final BiConsumer<Optional<JobRecord>, CompletableFuture<T>> reader;
  private final CompletableFuture<T> done = new CompletableFuture<>();
  private final AtomicInteger behind = new AtomicInteger();

  private RowWatch(
      InboxStore store,
      HostClock clock,
      JobRef job,
      BiConsumer<Optional<JobRecord>, CompletableFuture<T>> reader) {
    this.store = store;
    this.clock = clock;
    this.job = job;
    this.reader = reader;
  }

  /** Gives {@code reader} the row, one call at a time, with the future for it to complete. */
  public static <T extends @Nullable Object> CompletableFuture<T> start(
      InboxStore store,
      HostClock clock,
      JobRef job,
      BiConsumer<Optional<JobRecord>, CompletableFuture<T>> reader) {
    RowWatch<T> watch = new RowWatch<>(store, clock, job, reader);
    Runnable stopWatching = store.watch(job.sessionId(), watch::nudge);
    var unused = watch.done.whenComplete((value, failure) -> stopWatching.run());
    watch.nudge();
    return watch.done;
  }

  private void nudge() {
    if (behind.getAndIncrement() == 0) {
      Tasks.startWhenPossible(clock, this::read);
    }
  }

  private void read() {
    for (int seen = behind.get(); seen > 0 && !done.isDone(); seen = behind.addAndGet(-seen)) {
      try {
        reader.accept(store.job(job), done);
      } catch (StoreException e) {
        clock.schedule(PAUSE_AFTER_FAILURE, () -> Tasks.startWhenPossible(clock, this::read));
        return;
      } catch (Throwable e) {
        done.completeExceptionally(e);
      }
    }
  }
}
