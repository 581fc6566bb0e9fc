package dev.simmer.store.contract;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRecord.Claim;
import dev.simmer.host.inbox.JobRecord.Continuation;
import dev.simmer.host.inbox.JobRecord.Display;
import dev.simmer.host.inbox.JobRecord.Ending;
import dev.simmer.host.inbox.JobRecord.Origin;
import dev.simmer.host.inbox.JobRecord.Park;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.sdk.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;

/**
 * Rows, events and small helpers for the tests of a store.
 *
 * @since 0.3.0
 */
public final class Samples {
  /** The session of every sample that names no other. */
  public static final String SESSION = "chat";

  private static final Instant STARTED = Instant.parse("2026-01-02T03:04:05.678Z");

  private Samples() {}

  /** Names a job of {@link #SESSION}. */
  public static JobRef ref(String jobId) {
    return new JobRef(SESSION, jobId);
  }

  /** Returns the first row of a running job. */
  public static JobRecord running(String jobId) {
    return running(ref(jobId), null);
  }

  /** Returns the first row of a running job, of any session and user. */
  public static JobRecord running(JobRef job, @Nullable String user) {
    return new JobRecord(
        job,
        JobState.RUNNING,
        new Origin("bash", Event.PROCESS_COMPLETED, STARTED, user, null),
        new Claim(1, 0, "builder-1", false),
        new Display("make all", true, false, null, null, "", 0, 0),
        Continuation.NONE,
        Park.NONE,
        null,
        null,
        List.of());
  }

  /** Returns the job as it is once it has exited with code 2. */
  public static JobRecord exited(JobRecord job) {
    Ending ending = new Ending(JobStatus.EXITED, OptionalInt.of(2), true, "failed", "link failed");
    return inState(job, JobState.ENDED, job.park(), ending);
  }

  /** Returns the job as it is once it has parked. */
  public static JobRecord parked(JobRecord job, Park park) {
    return inState(job, JobState.PARKED, park, null);
  }

  /** Returns the job as it is once its host has let go of it. */
  public static JobRecord letGo(JobRecord job) {
    Claim claim = job.claim();
    return job.with(new Claim(claim.epoch(), claim.version(), claim.host(), true), List.of());
  }

  /** Returns the job at another epoch and version. */
  public static JobRecord at(long epoch, long version, JobRecord job) {
    return job.with(new Claim(epoch, version, job.claim().host(), false), List.of());
  }

  /** Returns the ending of a job of {@link #SESSION}. */
  public static Event event(String id, String jobId) {
    return event(id, ref(jobId));
  }

  /** Returns the ending of a job of any session. */
  public static Event event(String id, JobRef job) {
    Map<String, ?> payload = Map.of("id", job.jobId());
    return Event.of(
        id, job.sessionId(), job.jobId(), Event.PROCESS_COMPLETED, "It ended.", payload);
  }

  /** Waits for a condition, with a limit that only guards against a hang. */
  public static ConditionFactory await() {
    return Awaitility.await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofMinutes(2));
  }

  /** Runs tasks on threads that start together, and returns what each gave. */
  public static <T> List<T> race(List<? extends Callable<T>> tasks) throws Exception {
    CyclicBarrier start = new CyclicBarrier(tasks.size());
    ExecutorService pool = Executors.newFixedThreadPool(tasks.size());
    try {
      List<Future<T>> futures = new ArrayList<>();
      for (Callable<T> task : tasks) {
        futures.add(
            pool.submit(
                () -> {
                  start.await();
                  return task.call();
                }));
      }
      List<T> results = new ArrayList<>();
      for (Future<T> future : futures) {
        results.add(future.get());
      }
      return results;
    } finally {
      pool.shutdownNow();
    }
  }

  private static JobRecord inState(
      JobRecord job, JobState state, Park park, @Nullable Ending ending) {
    return new JobRecord(
        job.ref(),
        state,
        job.origin(),
        job.claim(),
        job.display(),
        job.continuation(),
        park,
        null,
        ending,
        List.of());
  }
}
