package dev.simmer.host;

import dev.simmer.host.internal.job.TrackedJob;
import java.util.List;

/**
 * What a host had in hand at one moment. To count calls, wakes and refreshes as they happen, add a
 * {@link dev.simmer.sdk.SessionListener}. Immutable.
 *
 * @since 0.2.0
 */
public final class HostCounts {
  private final int sessions;
  private final int runningJobs;
  private final int backgroundJobs;
  private final int pendingApprovals;

  HostCounts(int sessions, List<TrackedJob> jobs) {
    List<TrackedJob> running = jobs.stream().filter(job -> !job.hasEnded()).toList();
    this.sessions = sessions;
    runningJobs = running.size();
    backgroundJobs = (int) running.stream().filter(job -> job.isHandedOff()).count();
    pendingApprovals = (int) running.stream().filter(TrackedJob::isWaitingForApproval).count();
  }

  /** Returns how many sessions are open and have not been released. */
  public int sessions() {
    return sessions;
  }

  /** Returns how many jobs have not ended, those of released sessions included. */
  public int runningJobs() {
    return runningJobs;
  }

  /** Returns how many of the running jobs were handed off. */
  public int backgroundJobs() {
    return backgroundJobs;
  }

  /** Returns how many of the running jobs wait for a person's approval. */
  public int pendingApprovals() {
    return pendingApprovals;
  }

  @Override
  public String toString() {
    return "sessions=%s, runningJobs=%s, backgroundJobs=%s, pendingApprovals=%s"
        .formatted(sessions, runningJobs, backgroundJobs, pendingApprovals);
  }
}
