package dev.simmer.mcp.simulation;

import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The process in which one host runs. It can run out of threads, and between any two of its steps
 * it can freeze, lose its connections or die. A step is one use of the store or one delivery.
 */
final class Machine implements HostClock {
  static final Instant ORIGIN = Instant.parse("2030-01-01T00:00:00Z");

  enum Fault {
    /** The process stands still and keeps its connections, as after SIGSTOP. */
    FREEZE,
    /** The process goes on, and the store sees its connections close. */
    CUT,
    /**
     * The process reaches nothing outside itself any more. It runs on only to be checked for leaks.
     */
    CRASH
  }

  final String name;
  private final Scheduler scheduler;
  private final History history;
  private final Set<Runnable> timers = new HashSet<>();
  private Runnable onChange = () -> {};
  private CompletableFuture<Void> thawed = CompletableFuture.completedFuture(null);
  private Runnable plannedFault = () -> {};
  private int stepsUntilFault = -1;
  private int tasks;
  private int cuts;
  private boolean refusesThreads;
  private boolean dead;
  private Duration lackedThreadsUntil = Duration.ofDays(-1);
  private Duration frozenUntil = Duration.ofDays(-1);
  private Duration disturbedUntil = Duration.ofDays(-1);

  Machine(String name, Scheduler scheduler, History history) {
    this.name = name;
    this.scheduler = scheduler;
    this.history = history;
  }

  /** Sets what runs when a fault begins or ends. */
  void onChange(Runnable action) {
    onChange = action;
  }

  /** Plans a fault that comes after so many steps, or at once if that is 0. */
  void suffer(Fault fault, int steps, Duration lasting) {
    stepsUntilFault = steps;
    plannedFault = () -> begin(fault, lasting);
    if (steps == 0) {
      plannedFault.run();
    }
  }

  void refuseThreads(boolean refuse) {
    history.note(name + (refuse ? " has no threads" : " has threads"));
    if (refusesThreads) {
      lackedThreadsUntil = now();
    }
    refusesThreads = refuse;
  }

  /** Calls off the faults that have not begun. Those that have end by themselves. */
  void spare() {
    refusesThreads = false;
    stepsUntilFault = -1;
  }

  /** Takes one step, and returns whether the process is still alive. */
  boolean survivesAStep() {
    if (--stepsUntilFault == 0) {
      plannedFault.run();
    }
    scheduler.maybeYield();
    awaitThaw();
    return !dead;
  }

  boolean isDead() {
    return dead;
  }

  boolean isConnected() {
    return !dead && cuts == 0;
  }

  boolean isFrozen() {
    return !thawed.isDone();
  }

  boolean lackedThreadsSince(Duration moment) {
    return refusesThreads || lackedThreadsUntil.compareTo(moment) >= 0;
  }

  boolean wasFrozenSince(Duration moment) {
    return frozenUntil.compareTo(moment) >= 0;
  }

  /** Returns whether the other hosts may have had reason to take this one for dead. */
  boolean wasDisturbedSince(Duration moment) {
    return dead || disturbedUntil.compareTo(moment) >= 0;
  }

  int tasksAndTimers() {
    return tasks + timers.size();
  }

  /** Runs a task on a thread of the application, which never runs out. */
  void run(Runnable task) {
    tasks++;
    scheduler.execute(() -> runOnceThawed(task));
  }

  @Override
  public Duration now() {
    return scheduler.now();
  }

  @Override
  public Instant instant() {
    return ORIGIN.plus(now());
  }

  @Override
  public Timer schedule(Duration delay, Runnable task) {
    Runnable fire =
        new Runnable() {
          @Override
          public void run() {
            timers.remove(this);
            tasks++;
            runOnceThawed(task);
          }
        };
    timers.add(fire);
    Timer timer = scheduler.schedule(delay, fire);
    return () -> {
      timers.remove(fire);
      timer.cancel();
    };
  }

  @Override
  public void execute(Runnable task) {
    if (refusesThreads) {
      throw new OutOfMemoryError("unable to create native thread");
    }
    run(task);
  }

  @Override
  public void await(CompletableFuture<?> signal) throws InterruptedException {
    scheduler.await(signal);
    awaitThaw();
    if (!signal.isDone() && Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  @Override
  public void awaitInRealTime(CompletableFuture<?> signal, Duration limit) {
    CompletableFuture<Void> expired = new CompletableFuture<>();
    Timer timer = schedule(limit, () -> expired.complete(null));
    scheduler.awaitUninterruptibly(CompletableFuture.anyOf(signal, expired));
    timer.cancel();
    awaitThaw();
  }

  private void begin(Fault fault, Duration lasting) {
    if (dead) {
      return;
    }
    history.note(name + ": " + fault + (fault == Fault.CRASH ? "" : " for " + lasting));
    Duration end = now().plus(lasting);
    disturbedUntil = end.compareTo(disturbedUntil) > 0 ? end : disturbedUntil;
    switch (fault) {
      case FREEZE -> {
        if (thawed.isDone()) {
          CompletableFuture<Void> thaw = new CompletableFuture<>();
          thawed = thaw;
          frozenUntil = end;
          endAfter(lasting, () -> thaw.complete(null));
        }
      }
      case CUT -> {
        cuts++;
        endAfter(lasting, () -> cuts--);
      }
      case CRASH -> {
        dead = true;
        spare();
        thawed.complete(null);
      }
    }
    onChange.run();
  }

  private void endAfter(Duration lasting, Runnable end) {
    scheduler.schedule(
        lasting,
        () -> {
          end.run();
          onChange.run();
        });
  }

  private void runOnceThawed(Runnable task) {
    if (!thawed.isDone()) {
      var unused = thawed.thenRun(() -> scheduler.execute(() -> runOnceThawed(task)));
      return;
    }
    try {
      task.run();
    } finally {
      tasks--;
    }
  }

  private void awaitThaw() {
    while (!thawed.isDone()) {
      scheduler.awaitUninterruptibly(thawed);
    }
  }
}
