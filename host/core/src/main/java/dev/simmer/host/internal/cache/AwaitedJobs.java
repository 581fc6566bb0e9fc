package dev.simmer.host.internal.cache;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.sdk.JobStatus;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The jobs that a session's agent waits for. Not thread-safe. */
final class AwaitedJobs {
  /** How the agent waits for a job. */
  enum Wait {
    /** In a call that returns only when the job ends. */
    UNTIL_IT_ENDS,
    /** In a call that returns by the deadline. */
    UNTIL_THE_DEADLINE,
    /** To be woken, by the job's ending or by a watch. */
    IN_THE_BACKGROUND
  }

  private record Waiting(TrackedJob job, Wait how) {}

  private final Multiset<Waiting> waits = LinkedHashMultiset.create();
  private @Nullable Duration lastResult;

  void add(List<TrackedJob> jobs, Wait how) {
    jobs.forEach(job -> waits.add(new Waiting(job, how)));
  }

  void remove(List<TrackedJob> jobs, Wait how, Duration now) {
    jobs.forEach(job -> waits.remove(new Waiting(job, how)));
    if (how != Wait.IN_THE_BACKGROUND) {
      lastResult = now;
    }
  }

  boolean isBlocked() {
    return !waitingFor(Wait.UNTIL_IT_ENDS).isEmpty();
  }

  /** Returns the jobs that keep the next real request from starting by {@code deadline}. */
  List<TrackedJob> holdingUpTheModel(Duration deadline) {
    if (isBlocked()) {
      // A background job that ends meanwhile wakes nobody, so it is no reason for a refresh.
      return waitingFor(Wait.UNTIL_IT_ENDS);
    }
    // A call that returns at the deadline is followed by the model's turn, which is the refresh.
    boolean turnIsComing =
        !waitingFor(Wait.UNTIL_THE_DEADLINE).isEmpty()
            || (lastResult != null && lastResult.compareTo(deadline) >= 0);
    // A watch of several jobs stays open when one of them ends, but that one earns no more.
    return turnIsComing
        ? List.of()
        : waitingFor(Wait.IN_THE_BACKGROUND).stream()
            .filter(job -> job.status() == JobStatus.RUNNING)
            .toList();
  }

  private List<TrackedJob> waitingFor(Wait how) {
    return waits.elementSet().stream().filter(each -> each.how() == how).map(Waiting::job).toList();
  }
}
