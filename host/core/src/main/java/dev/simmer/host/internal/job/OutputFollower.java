package dev.simmer.host.internal.job;

import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.output.Cursor;
import dev.simmer.host.internal.output.Excerpt;
import dev.simmer.host.internal.output.View;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes a job's output on as it comes, on a worker, and leaves the model's cursor alone. */
public final class OutputFollower {
  private static final View PIECE = new View(64 * 1024, null, offset -> "");

  /** The pause between reads, so that a flood of output costs a follower little. */
  private static final Duration PAUSE = Duration.ofMillis(50);

  private final HostClock clock;
  private final TrackedJob job;
  private final Consumer<String> receiver;
  private final AtomicReference<Cursor> cursor = new AtomicReference<>(Cursor.START);
  private final AtomicInteger behind = new AtomicInteger();
  private final CompletableFuture<@Nullable Void> done = new CompletableFuture<>();

  private OutputFollower(HostClock clock, TrackedJob job, Consumer<String> receiver) {
    this.clock = clock;
    this.job = job;
    this.receiver = receiver;
  }

  /** Returns a future that completes after the last output. Cancelling it stops the following. */
  public static CompletableFuture<@Nullable Void> start(
      HostClock clock, TrackedJob job, Consumer<String> receiver) {
    OutputFollower follower = new OutputFollower(clock, job, receiver);
    Runnable stopListening = job.log().onAppend(follower::nudge);
    var unused = follower.done.whenComplete((nothing, failure) -> stopListening.run());
    Tasks.after(job.whenEnded(), ending -> follower.nudge());
    follower.nudge();
    return follower.done;
  }

  private void nudge() {
    if (behind.getAndIncrement() == 0) {
      Tasks.startWhenPossible(clock, this::read);
    }
  }

  private void read() {
    int seen = behind.get();
    boolean ended = job.hasEnded();
    try {
      Excerpt piece = job.log().readPast(cursor, PIECE, ended);
      for (String text : List.of(piece.stdout(), piece.stderr())) {
        if (!text.isEmpty() && !done.isDone()) {
          receiver.accept(text);
        }
      }
    } catch (Throwable e) {
      done.completeExceptionally(e);
    }
    if (ended) {
      done.complete(null);
    } else if (!done.isDone() && behind.addAndGet(-seen) > 0) {
      clock.schedule(PAUSE, () -> Tasks.startWhenPossible(clock, this::read));
    }
  }
}
