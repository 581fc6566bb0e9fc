package dev.simmer.host.internal.job;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.internal.toolbox.HostCall;
import dev.simmer.host.internal.toolbox.ToolboxSlot;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolCall;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Ends a job that this host has claimed, but cannot carry on with. */
public record LostJobs(JobFactory factory, ExtensionContext context) {
  /** {@code reason} says why it was not resumed, or is empty if it never could have been. */
  public void report(JobRecord claimed, String reason) {
    String output = Wording.lines(OutputTail.since(0, claimed.display()), reason);
    TrackedJob job =
        factory.restore(
            claimed,
            new JobRecord.Ending(JobStatus.LOST, OptionalInt.empty(), false, reason, output),
            true);
    try (ToolboxSlot.Lease lease = factory.toolboxes().lease()) {
      ToolCall call = HostCall.withoutArguments(0, job.tool(), context);
      job.row().takeOverToEnd(claimed);
      var unused =
          new JobEvents(job, factory.toolboxes().sanitizer(lease.toolbox(), call))
              .postEnding(job.news().peek(), Map.of(), List.of());
    }
  }
}
