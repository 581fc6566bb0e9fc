package dev.simmer.host.internal.job;

import com.google.common.collect.Sets;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.sdk.ToolException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Counts the jobs of a session or a host. A running job keeps its slot for as long as its tool has
 * not returned or something that it started still runs. A job that waits without a thread has none.
 */
public final class JobSlots {
  private final String owner;
  private final Set<TrackedJob> running = ConcurrentHashMap.newKeySet();
  private final Set<TrackedJob> waiting = ConcurrentHashMap.newKeySet();

  /** {@code owner} is {@code session} or {@code host}. */
  public JobSlots(String owner) {
    this.owner = owner;
  }

  /** Returns the jobs that run or wait. */
  public List<TrackedJob> jobs() {
    return List.copyOf(Sets.union(running, waiting));
  }

  public boolean hasRoom(int cap) {
    if (running.size() >= cap) {
      // Leftovers do not say when they die. Asking them runs plugin code, so no lock is held.
      running.removeIf(job -> !job.stopper().isOccupied());
    }
    return running.size() < cap;
  }

  int countWaiting() {
    return waiting.size();
  }

  /** Gives the job a slot, or refuses its call. {@code elsewhere} jobs on other hosts count too. */
  void take(TrackedJob job, int cap, int elsewhere) {
    if (!hasRoom(cap - elsewhere) || !tryTake(job, cap - elsewhere)) {
      throw new ToolException(
          "This %s is at its limit of %s running jobs (limits.%sJobs), counting what commands left running. Wait for one or stop one."
              .formatted(owner, cap, owner));
    }
    forgetWhenGone(job);
  }

  /** Counts a job that is under way already, whatever the cap. */
  void add(TrackedJob job) {
    (job.isWaiting() ? waiting : running).add(job);
    forgetWhenGone(job);
  }

  /** Notes that a job has begun to wait, or has a thread again. */
  synchronized void update(TrackedJob job) {
    if (running.remove(job) || waiting.remove(job)) {
      (job.isWaiting() ? waiting : running).add(job);
    }
  }

  private synchronized boolean tryTake(TrackedJob job, int cap) {
    return running.size() < cap && running.add(job);
  }

  private void forgetWhenGone(TrackedJob job) {
    Tasks.after(job.stopper().gone(), gone -> forget(job));
  }

  private synchronized void forget(TrackedJob job) {
    running.remove(job);
    waiting.remove(job);
  }
}
