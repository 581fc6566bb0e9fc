package dev.simmer.host.internal.job;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.output.masking.MaskedLogger;
import dev.simmer.host.internal.toolbox.ContextLoader;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.JobControl;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Stops one job's work: through its control if it has one, else by interrupting its thread. */
public final class Stopper {
  private static final Logger LOG = MaskedLogger.of(Stopper.class);

  private final HostClock clock;
  private final CompletableFuture<@Nullable Void> gone = new CompletableFuture<>();

  @GuardedBy("this")
  private @Nullable Thread worker;

  @GuardedBy("this")
  private @Nullable JobControl control;

  @GuardedBy("this")
  private @Nullable Runnable onGone;

  @GuardedBy("this")
  private boolean stopWanted;

  @GuardedBy("this")
  private boolean detaching;

  @GuardedBy("this")
  private boolean handedOff;

  @GuardedBy("this")
  private boolean returned;

  @GuardedBy("this")
  private CompletableFuture<?> stopping = CompletableFuture.completedFuture(null);

  Stopper(HostClock clock) {
    this.clock = clock;
  }

  /** Binds the current thread to the job, and returns false if the job has been told to stop. */
  public synchronized boolean enter() {
    worker = Thread.currentThread();
    return !stopWanted;
  }

  /** Unbinds the thread. The lock keeps a late interrupt from hitting its next task. */
  public synchronized void leave() {
    worker = null;
    var unused = Thread.interrupted();
  }

  public void attach(JobControl attached) {
    boolean late;
    synchronized (this) {
      control = attached;
      late = handedOff && !stopWanted;
      if (stopWanted) {
        stopThrough(attached);
      }
    }
    if (late) {
      tell(attached, JobControl::handedOff);
    }
  }

  /** Tells the control that the job is in the background, now or when one is attached. */
  public void noteHandOff() {
    JobControl attached;
    synchronized (this) {
      handedOff = true;
      attached = control;
    }
    if (attached != null) {
      tell(attached, JobControl::handedOff);
    }
  }

  /** Tells the control that the store has confirmed the job's checkpoint. */
  void noteRecorded() {
    control().ifPresent(attached -> tell(attached, JobControl::onRecorded));
  }

  /** Forgets the control of a tool that has parked its job, and so has no work left to stop. */
  public synchronized void dropControl() {
    control = null;
  }

  public synchronized Optional<JobControl> control() {
    return Optional.ofNullable(control);
  }

  synchronized void stop() {
    if (stopWanted) {
      return;
    }
    stopWanted = true;
    if (control != null) {
      stopThrough(control);
    } else {
      interrupt();
    }
  }

  /** Like {@link #stop}, but has the control let go of the work, and then interrupts the tool. */
  synchronized void detach() {
    detaching = !stopWanted;
    stop();
  }

  public synchronized void interrupt() {
    if (worker != null) {
      worker.interrupt();
    }
  }

  /** Returns a future that is complete unless a control's {@code stop} is under way. */
  synchronized CompletableFuture<?> stopping() {
    return stopping;
  }

  /** Completes when the tool has returned and {@link #hasLeftovers()} has first said no. */
  public CompletableFuture<?> gone() {
    return gone;
  }

  /** Notes that the tool has returned, and runs {@code action} once nothing of the work is left. */
  public void afterLeftovers(Runnable action) {
    synchronized (this) {
      returned = true;
      onGone = action;
    }
    Tasks.after(stopping(), stopped -> hasLeftovers());
  }

  /** Returns whether the job still holds a thread, or has leftovers that nobody has stopped. */
  boolean isOccupied() {
    synchronized (this) {
      if (!returned || stopWanted) {
        return !returned;
      }
    }
    return hasLeftovers();
  }

  /** Asks the control, and lets go of it, and so of its plugin, the first time that it says no. */
  boolean hasLeftovers() {
    JobControl asked;
    synchronized (this) {
      if (!returned) {
        return control != null;
      } else if (!stopping.isDone()) {
        return true;
      }
      asked = stopWanted ? null : control;
    }
    if (asked != null && ask(asked)) {
      return true;
    }
    Runnable action;
    synchronized (this) {
      control = null;
      action = onGone;
      onGone = null;
    }
    if (action != null) {
      try {
        action.run();
      } finally {
        gone.complete(null);
      }
    }
    return false;
  }

  /** Passes news on to a job's control, which may fail. */
  public static void tell(JobControl attached, Consumer<JobControl> news) {
    try {
      ContextLoader.run(attached, () -> news.accept(attached));
    } catch (Throwable e) {
      LOG.warn("A job's control failed to take news of its job", e);
    }
  }

  private static boolean ask(JobControl asked) {
    try {
      return ContextLoader.call(asked, asked::hasLeftovers);
    } catch (Throwable e) {
      LOG.warn("A job's control failed", e);
      return true;
    }
  }

  @GuardedBy("this")
  private void stopThrough(JobControl target) {
    CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
    stopping = done;
    boolean letGo = detaching;
    Tasks.startUrgently(
        clock,
        () -> {
          try {
            ContextLoader.run(target, letGo ? target::detach : target::stop);
            if (letGo) {
              interrupt();
            }
          } catch (Throwable e) {
            LOG.warn("A job's control failed to stop it", e);
            interrupt();
          }
          done.complete(null);
          hasLeftovers();
        });
  }
}
