package dev.simmer.host.internal.job;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolResult;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Settles what becomes of a job: <b>exit beats abort beats hand-off</b>. Each method is one step
 * under one lock, and tells exactly one caller to act.
 */
final class Race {

  @GuardedBy("this")
  private boolean abortWanted;

  @GuardedBy("this")
  private boolean handedOff;

  @GuardedBy("this")
  private boolean autoDetached;

  @GuardedBy("this")
  private boolean ended;

  @GuardedBy("this")
  private boolean detached;

  @GuardedBy("this")
  private boolean exitCameFirst;

  @GuardedBy("this")
  private @Nullable JobStatus stopReason;

  @GuardedBy("this")
  private String stopCause = "";

  /** A job that comes from another host is in the background from the start. */
  Race(boolean inBackground) {
    handedOff = inBackground;
    autoDetached = inBackground;
  }

  /** Notes an abort, which bars a hand-off from now on but still yields to an exit. */
  synchronized void wantAbort() {
    abortWanted = !handedOff;
  }

  /** Commits the abort, and returns whether the caller must stop the work. */
  synchronized boolean abort() {
    return abortWanted && stop(JobStatus.ABORTED, "");
  }

  /** Commits a stop, and returns whether the caller must stop the work. */
  synchronized boolean stop(JobStatus reason, String cause) {
    if (ended || stopReason != null) {
      return false;
    }
    stopReason = abortWanted ? JobStatus.ABORTED : reason;
    stopCause = cause;
    return true;
  }

  /** Commits the hand-off, and returns whether the caller must send the notice. */
  synchronized boolean handOff(boolean automatic) {
    if (ended || stopReason != null || abortWanted || handedOff) {
      return false;
    }
    handedOff = true;
    autoDetached = automatic;
    return true;
  }

  /** Commits leaving a job in the background to another host. Here it then ends as lost. */
  synchronized boolean detach() {
    boolean committed = handedOff && stop(JobStatus.LOST, Wording.LEFT_RUNNING);
    detached |= committed;
    return committed;
  }

  /** Ends the job, and returns its ending to the one caller who must report it. */
  synchronized Optional<Ending> end(ToolResult returned) {
    if (ended) {
      return Optional.empty();
    }
    ended = true;
    JobStatus status = stopReason == null ? JobStatus.EXITED : stopReason;
    if (exitCameFirst && status != JobStatus.LOST) {
      status = JobStatus.EXITED;
      stopCause = "";
    }
    return Optional.of(
        new Ending(status, returned.exitCode(), returned.isError(), returned.text(), stopCause));
  }

  /** Notes that the work was over before any stop reached it. */
  synchronized void noteExit() {
    exitCameFirst = true;
  }

  synchronized boolean isHandedOff() {
    return handedOff;
  }

  synchronized boolean isAutoDetached() {
    return autoDetached;
  }

  synchronized boolean isDetached() {
    return detached;
  }

  synchronized boolean isStopping() {
    return stopReason != null;
  }
}
