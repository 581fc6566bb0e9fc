package dev.simmer.host.internal.job;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.output.JobLog;
import dev.simmer.host.internal.output.LogDirectory;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.toolbox.ToolboxSlot;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.ToolResult;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Makes a session's jobs, each with its log. */
public record JobFactory(
    String sessionId,
    HostClock clock,
    LogDirectory logs,
    ToolboxSlot toolboxes,
    Inbox inbox,
    BooleanSupplier willNotify) {
  TrackedJob create(
      String id, String tool, boolean listed, JobLog log, Optional<JobRecord> earlier) {
    JobReader reader = new JobReader(id, log, toolboxes, willNotify);
    return new TrackedJob(tool, listed, reader, clock, inbox, earlier);
  }

  JobLog newLog(String name, Secrets secrets) {
    return logs.create(sessionId, name, secrets);
  }

  /** Returns a job that has ended, with its log if that is on this machine. */
  TrackedJob restore(JobRecord record) {
    Optional<JobLog> atHand =
        record.log().flatMap(LogDirectory::restore).filter(log -> log.size() > 0);
    TrackedJob job =
        create(
            record.id(),
            record.tool(),
            true,
            atHand.orElseGet(() -> newLog("", Secrets.of(List.of()))),
            Optional.of(record));
    job.describe(record.label(), toolboxes.current().secrets());
    job.race.end(ToolResult.of(""));
    job.ending.complete(
        Ending.of(record, atHand.isPresent() ? record.resultText() : record.endingText()));
    return job;
  }
}
