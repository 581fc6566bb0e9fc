package dev.simmer.host.internal.delivery;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.host.internal.concurrent.Backoff;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that an open session asks of its store, done in order on one worker. A store that hangs
 * therefore holds up that one thread, and others only for as long as they choose to wait.
 *
 * <p>When a write fails, a read tells two cases apart. If the read fails too, the store is down,
 * and the queue pauses. Otherwise the store is refusing this one write, which is put by for later
 * so that it blocks no other, and is never given up. Writes must therefore be safe to repeat and to
 * reorder.
 */
public final class StoreQueue {
  /** The longest that a call or a wake waits for the store. */
  public static final Duration PATIENCE = Duration.ofSeconds(3);

  private static final Logger LOG = LoggerFactory.getLogger(StoreQueue.class);
  private static final int REFUSALS_BEFORE_GOING_ON = 3;

  private static final class Write {
    final Runnable action;
    final CompletableFuture<Boolean> madeAtOnce = new CompletableFuture<>();
    int refusals;

    Write(Runnable action) {
      this.action = action;
    }
  }

  private final HostClock clock;
  private final Runnable refresh;
  private final Runnable onRest;

  @GuardedBy("this")
  private final Deque<Write> backlog = new ArrayDeque<>();

  @GuardedBy("this")
  private final List<Write> refused = new ArrayList<>();

  @GuardedBy("this")
  private final Queue<Runnable> reads = new ArrayDeque<>();

  @GuardedBy("this")
  private final Backoff backoff = new Backoff(Duration.ofSeconds(8));

  /** Completes when the worker has nothing more that it can do. */
  @GuardedBy("this")
  private CompletableFuture<@Nullable Void> resting = CompletableFuture.completedFuture(null);

  @GuardedBy("this")
  private HostClock.@Nullable Timer retry;

  @GuardedBy("this")
  private boolean working;

  @GuardedBy("this")
  private boolean stale;

  @GuardedBy("this")
  private boolean down;

  @GuardedBy("this")
  private boolean slow;

  /** Whether a read has succeeded since the refused writes were last put back in line. */
  private volatile boolean seenUp;

  @GuardedBy("this")
  private boolean closed;

  /**
   * @param refresh reads what is new in the store
   * @param onRest runs whenever the worker stops
   */
  public StoreQueue(HostClock clock, Runnable refresh, Runnable onRest) {
    this.clock = clock;
    this.refresh = refresh;
    this.onRest = onRest;
  }

  /**
   * Queues a write, and tells whether its first try succeeded. This never blocks, so it may be
   * called under a lock.
   */
  public synchronized CompletableFuture<Boolean> write(Runnable action) {
    Write write = new Write(action);
    backlog.add(write);
    if (down) {
      write.madeAtOnce.complete(false);
    }
    startWorker();
    return write.madeAtOnce;
  }

  /** Queues a write whose outcome nobody awaits. */
  public void writeBehind(Runnable action) {
    var unused = write(action);
  }

  /** Queues a write as {@link #write} does, but tries it even in an outage. */
  public synchronized CompletableFuture<Boolean> writeNow(Runnable action) {
    down = false;
    return write(action);
  }

  /** Notes that the store may hold something new, which also shows that it is up. */
  public synchronized void refreshSoon() {
    stale = true;
    down = false;
    startWorker();
  }

  /**
   * Reads what is new, for a caller that waits for it. A virtual thread would save nothing then,
   * and takes longer to hear the store's answers.
   */
  public synchronized CompletableFuture<?> refreshNow() {
    stale = true;
    down = false;
    startWorker(Tasks::startWhenPossible);
    return flush();
  }

  /**
   * Reads, after the writes so far.
   *
   * @throws StoreException if the store fails, or does not answer within {@code patience}
   */
  public <T> T read(Supplier<T> query, Duration patience) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    Runnable read = () -> answer.completeAsync(query, Runnable::run);
    synchronized (this) {
      reads.add(read);
      startWorker();
    }
    if (!Tasks.awaitQuietly(clock, answer, patience)) {
      synchronized (this) {
        reads.remove(read);
      }
      throw new StoreException("The job store is not answering.");
    }
    try {
      return answer.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof StoreException known
          ? known
          : new StoreException("The job store failed: " + e.getCause(), e);
    }
  }

  /** Waits a little for the work so far, unless the store is known to be in trouble. */
  public void awaitRestIfHealthy(Duration patience) {
    CompletableFuture<?> rest;
    synchronized (this) {
      if (down || slow || patience.isZero()) {
        return;
      }
      rest = resting;
    }
    if (!Tasks.awaitQuietly(clock, rest, patience)) {
      synchronized (this) {
        slow = working;
      }
    }
  }

  /** Tries all that is queued once more. The future completes when that is over. */
  public synchronized CompletableFuture<?> flush() {
    resume();
    return resting;
  }

  /** Returns whether nothing is left to write or read that is still worth waiting for. */
  public synchronized boolean isSettled() {
    return !working
        && !down
        && refused.stream().allMatch(write -> write.refusals >= REFUSALS_BEFORE_GOING_ON);
  }

  /** Returns how many writes have yet to be made, other than one that is under way. */
  synchronized int unwritten() {
    return backlog.size() + refused.size();
  }

  /** Sets no more timers. A job whose ending stays unwritten is later reported as lost. */
  public synchronized void giveUp() {
    closed = true;
    if (retry != null) {
      retry.cancel();
    }
  }

  /** Returns whether any write has yet to be made. */
  public synchronized boolean hasWrites() {
    return working || unwritten() > 0;
  }

  private synchronized void resume() {
    if (retry != null) {
      retry.cancel();
      retry = null;
    }
    Lists.reverse(refused).forEach(backlog::addFirst);
    refused.clear();
    seenUp = false;
    down = false;
    startWorker();
  }

  @GuardedBy("this")
  private void startWorker() {
    startWorker(Tasks::startLightly);
  }

  @GuardedBy("this")
  private void startWorker(BiConsumer<HostClock, Runnable> starter) {
    if (!working && (!reads.isEmpty() || (!down && (stale || !backlog.isEmpty())))) {
      working = true;
      resting = new CompletableFuture<>();
      CompletableFuture<@Nullable Void> rest = resting;
      starter.accept(clock, () -> work(rest));
    }
  }

  private void work(CompletableFuture<@Nullable Void> rest) {
    for (Runnable step = nextStep(); step != null; step = nextStep()) {
      step.run();
    }
    rest.complete(null);
    onRest.run();
  }

  private synchronized @Nullable Runnable nextStep() {
    slow = false;
    Write write = down ? null : backlog.poll();
    if (write != null) {
      return () -> attempt(write);
    } else if (stale && !down) {
      stale = false;
      return this::refreshOrPause;
    }
    working = !reads.isEmpty();
    if (!working && !down && refused.isEmpty()) {
      backoff.reset();
    } else if (!working && retry == null && !closed) {
      retry = clock.schedule(backoff.next(), this::resume);
    }
    return reads.poll();
  }

  private void attempt(Write write) {
    try {
      write.action.run();
      write.madeAtOnce.complete(true);
    } catch (Throwable e) {
      write.madeAtOnce.complete(false);
      log("write to", e, /* again= */ write.refusals > 0);
      boolean mayBeDown = e instanceof StoreException && (write.refusals == 0 || !seenUp);
      if (mayBeDown && !refreshOrPause()) {
        synchronized (this) {
          backlog.addFirst(write);
        }
      } else {
        putBy(write);
      }
    }
  }

  private synchronized void putBy(Write write) {
    write.refusals++;
    refused.add(write);
  }

  /** Returns false if the store is down. */
  private boolean refreshOrPause() {
    try {
      refresh.run();
      seenUp = true;
    } catch (StoreException e) {
      log("read", e, /* again= */ false);
      pause().forEach(waiting -> waiting.madeAtOnce.complete(false));
      return false;
    } catch (Throwable e) {
      log("read", e, /* again= */ false);
    }
    return true;
  }

  private synchronized List<Write> pause() {
    down = true;
    stale = true;
    return List.copyOf(backlog);
  }

  /** A {@link StoreException} explains itself in one line. Anything else needs its stack trace. */
  private static void log(String verb, Throwable failure, boolean again) {
    if (again) {
      LOG.debug("Could not {} the store", verb, failure);
    } else if (failure instanceof StoreException) {
      LOG.warn("Could not {} the store: {}", verb, failure.getMessage());
    } else {
      LOG.warn("Could not {} the store", verb, failure);
    }
  }
}
