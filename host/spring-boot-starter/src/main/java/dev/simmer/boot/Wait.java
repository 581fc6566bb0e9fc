package dev.simmer.boot;

import dev.simmer.host.JobView;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job that has not ended, as an operator's list shows it.
 *
 * <pre>{@code
 * host.jobs().find(JobQuery.latest(100).unended()).stream().map(Wait::of).toList()
 * }</pre>
 *
 * @param label what the job is, in one line. A model wrote it, so show it as text
 * @param waitsFor {@code approval}, {@code callback}, {@code time}, or {@code work} for a command
 *     or another tool that is running
 * @param since when the tool was called
 * @param until the time that it waits for, if it does
 * @param refreshCost what keeping the cache warm for it has cost, in uncached input tokens
 * @param otherHost the instance that has it, unless that is this one or none
 * @since 0.3.0
 */
public record Wait(
    String sessionId,
    String jobId,
    @Nullable String user,
    String tool,
    String label,
    String waitsFor,
    Instant since,
    @Nullable Instant until,
    long refreshCost,
    @Nullable String otherHost) {

  /** Returns what the job waits for now. */
  public static Wait of(JobView job) {
    Instant until = job.parkedUntil().orElse(null);
    String waitsFor =
        switch (job.state()) {
          case AWAITING_APPROVAL -> "approval";
          case PARKED -> until == null ? "callback" : "time";
          case RUNNING, ENDED -> "work";
        };
    return new Wait(
        job.ref().sessionId(),
        job.id(),
        job.user().orElse(null),
        job.tool(),
        job.label(),
        waitsFor,
        job.startedAt(),
        until,
        Math.round(job.refreshCost()),
        job.otherHost().orElse(null));
  }
}
