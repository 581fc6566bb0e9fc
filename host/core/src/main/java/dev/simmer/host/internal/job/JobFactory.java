package dev.simmer.host.internal.job;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRecord.Origin;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.output.JobLog;
import dev.simmer.host.internal.output.LogDirectory;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.toolbox.ToolboxSlot;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Makes a session's jobs, each with its log. */
public record JobFactory(
    StoreLink link,
    HostClock clock,
    LogDirectory logs,
    ToolboxSlot toolboxes,
    Inbox inbox,
    BooleanSupplier willNotify) {
  /** Returns the job of a new call. A brief call is not {@code listed}. */
  TrackedJob create(String id, ToolCall call, boolean listed, Secrets secrets) {
    Origin origin =
        new Origin(
            call.tool(),
            call.has(ToolSpec.Trait.RUNS_PROCESSES) ? Event.PROCESS_COMPLETED : Event.JOB_COMPLETED,
            clock.instant(),
            call.attribute(Attribute.USER).orElse(null),
            call.id().orElse(null));
    JobLog log = newLog(listed ? id : "call-" + call.number(), secrets);
    TrackedJob job = new TrackedJob(this, origin, listed, reader(id, log), null, true);
    job.describe(call.commands().isEmpty() ? call.tool() : call.commands().get(0), secrets);
    return job;
  }

  /** Returns the job that carries on from a row that this host has claimed. */
  TrackedJob claimed(JobRecord row, Secrets secrets) {
    JobLog log = newLog(row.ref().jobId(), secrets);
    Path earlier = row.display().log();
    Runnable deleteEarlier = earlier == null ? () -> {} : log.supersede(earlier);
    if (EarlierOutput.isReprinted(row)) {
      // Until the job ends, its resumer may yet fail, and the earlier log is then all that there
      // is.
      TrackedJob job = of(row, log, true);
      Tasks.after(job.whenEnded(), ending -> job.row().onceLogIsRecorded(deleteEarlier));
      return job;
    }
    EarlierOutput.copy(row, log);
    TrackedJob job = of(row, log, true);
    job.row().onceLogIsRecorded(deleteEarlier);
    return job;
  }

  /** Returns a stand-in for a job that another host has, with a log that is empty so far. */
  TrackedJob standIn(JobRecord row) {
    return of(row, newLog("", Secrets.of(List.of())), false);
  }

  /** Returns a job that has ended, with its log if that is on this machine. */
  TrackedJob restore(JobRecord row, JobRecord.Ending ending, boolean own) {
    Optional<JobLog> atHand =
        Optional.ofNullable(row.display().log())
            .flatMap(LogDirectory::restore)
            .filter(log -> log.size() > 0);
    TrackedJob job = of(row, atHand.orElseGet(() -> newLog("", Secrets.of(List.of()))), own);
    job.endAs(Ending.of(ending, atHand.isPresent() ? ending.resultText() : ending.output()));
    return job;
  }

  private TrackedJob of(JobRecord row, JobLog log, boolean own) {
    TrackedJob job =
        new TrackedJob(this, row.origin(), true, reader(row.ref().jobId(), log), row, own);
    job.describe(row.display().label(), toolboxes.current().secrets());
    return job;
  }

  private JobReader reader(String id, JobLog log) {
    return new JobReader(id, log, toolboxes, willNotify);
  }

  private JobLog newLog(String name, Secrets secrets) {
    return logs.create(link.sessionId(), name, secrets);
  }
}
