package dev.simmer.mcp.simulation;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs tasks one at a time, in an order that a seed decides, so that a run can be repeated exactly.
 * Time moves when no task can go on. A task that waits keeps its thread, but only one thread runs
 * at any moment, so nothing in the simulation needs a lock.
 */
final class Scheduler {
  /** A story takes a few thousand steps, so one that takes this many is going round in circles. */
  private static final int MOST_STEPS = 100_000;

  private static final Deque<Carrier> IDLE = new ConcurrentLinkedDeque<>();

  /** A new task, or else the thread of a task that can go on. */
  private record Step(Runnable task, Carrier waiter) {}

  private record Alarm(Duration due, long order, Runnable task) {}

  private final SplittableRandom random;
  private final List<Step> ready = new ArrayList<>();
  private final TreeSet<Alarm> alarms =
      new TreeSet<>(Comparator.comparing(Alarm::due).thenComparingLong(Alarm::order));
  private final CompletableFuture<Void> over = new CompletableFuture<>();
  private volatile Carrier running;
  private Duration now = Duration.ZERO;
  private long alarmsSet;
  private int steps;

  Scheduler(SplittableRandom random) {
    this.random = random;
  }

  /** Runs {@code first} and all that it starts, until it returns or a task throws. */
  void run(Callable<?> first) throws Throwable {
    execute(
        () -> {
          try {
            first.call();
            over.complete(null);
          } catch (Exception e) {
            over.completeExceptionally(e);
          }
        });
    handOver(next());
    try {
      over.get(120, SECONDS);
    } catch (ExecutionException e) {
      throw e.getCause();
    } catch (TimeoutException e) {
      AssertionError stuck =
          new AssertionError("a task is blocked on something else than the clock");
      stuck.setStackTrace(running.getStackTrace());
      throw stuck;
    }
  }

  Duration now() {
    return now;
  }

  void execute(Runnable task) {
    ready.add(new Step(task, null));
  }

  HostClock.Timer schedule(Duration delay, Runnable task) {
    Alarm alarm = new Alarm(delay.isNegative() ? now : now.plus(delay), alarmsSet++, task);
    alarms.add(alarm);
    return () -> alarms.remove(alarm);
  }

  /** Waits until {@code signal} is complete, or the task is interrupted. */
  void await(CompletableFuture<?> signal) {
    Carrier self = running;
    if (!signal.isDone() && !self.isInterrupted()) {
      CompletableFuture<Void> woken = new CompletableFuture<>();
      self.woken = woken;
      var unused = signal.whenComplete((value, failure) -> woken.complete(null));
      unused = woken.thenRun(() -> ready.add(new Step(null, self)));
      suspend(self);
    }
  }

  void awaitUninterruptibly(CompletableFuture<?> signal) {
    boolean interrupted = false;
    while (!signal.isDone()) {
      interrupted |= Thread.interrupted();
      await(signal);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  void sleep(Duration duration) {
    CompletableFuture<Void> due = new CompletableFuture<>();
    schedule(duration, () -> due.complete(null));
    awaitUninterruptibly(due);
  }

  /** Now and then lets other tasks run first, as a thread that does I/O would. */
  void maybeYield() {
    if (!ready.isEmpty() && random.nextInt(4) == 0) {
      ready.add(new Step(null, running));
      suspend(running);
    }
  }

  private void suspend(Carrier self) {
    self.interruptedMeanwhile = Thread.interrupted();
    Step step = next();
    if (step == null || step.waiter() != self) {
      handOver(step);
      self.awaitItsTurn();
    }
    if (self.interruptedMeanwhile) {
      self.interrupt();
    }
  }

  /** Runs new tasks on the calling thread, and returns the first step that needs another. */
  private Step runTasks(Step first) {
    Step step = first;
    for (; step != null && step.task() != null; step = next()) {
      try {
        step.task().run();
      } catch (Throwable e) {
        over.completeExceptionally(e);
      }
      Thread.interrupted();
    }
    return step;
  }

  /** Returns null once the run is over. */
  private Step next() {
    if (steps++ == MOST_STEPS || (ready.isEmpty() && alarms.isEmpty())) {
      over.completeExceptionally(new AssertionError("the story never ends"));
    }
    if (over.isDone()) {
      return null;
    }
    if (!ready.isEmpty()) {
      return ready.remove(random.nextInt(ready.size()));
    }
    Alarm alarm = alarms.pollFirst();
    now = alarm.due();
    return new Step(alarm.task(), null);
  }

  private void handOver(Step step) {
    if (step != null) {
      Carrier carrier = step.waiter() != null ? step.waiter() : Carrier.idle();
      running = carrier;
      carrier.scheduler = this;
      carrier.turn = step;
      LockSupport.unpark(carrier);
    }
  }

  private static final class Carrier extends Thread {
    volatile Step turn;
    Scheduler scheduler;
    CompletableFuture<Void> woken = new CompletableFuture<>();
    boolean interruptedMeanwhile;

    static Carrier idle() {
      Carrier carrier = IDLE.poll();
      if (carrier == null) {
        carrier = new Carrier();
        carrier.setDaemon(true);
        carrier.start();
      }
      return carrier;
    }

    @Override
    public void run() {
      while (true) {
        Step first = awaitItsTurn();
        Scheduler served = scheduler;
        Step next = served.runTasks(first);
        IDLE.push(this);
        served.handOver(next);
      }
    }

    /** A real interrupt would wake this thread out of turn, so it is kept until the turn comes. */
    @Override
    public void interrupt() {
      if (currentThread() == this) {
        super.interrupt();
      } else {
        interruptedMeanwhile = true;
        woken.complete(null);
      }
    }

    Step awaitItsTurn() {
      while (turn == null) {
        LockSupport.park(this);
      }
      Step step = turn;
      turn = null;
      return step;
    }
  }
}
