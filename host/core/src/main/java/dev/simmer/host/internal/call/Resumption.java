package dev.simmer.host.internal.call;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.internal.job.EarlierOutput;
import dev.simmer.host.internal.job.LostJobs;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.job.Wording;
import dev.simmer.host.internal.plugins.RegisteredTool;
import dev.simmer.host.internal.toolbox.HostCall;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.host.internal.toolbox.ToolboxSlot;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Carries on with a job that this host has claimed from another, or reports it lost. */
public record Resumption(
    ExtensionContext context,
    HostClock clock,
    ToolboxSlot toolboxes,
    Admission admission,
    CallReplies.Recipients recipients,
    LostJobs lost) {
  /** Returns false if the session has begun to close, so that the job is better left to another. */
  public boolean take(JobRecord claimed, Consumer<TrackedJob> onResumed) {
    if (!recipients.jobs().isAdopting()) {
      return false;
    }
    JobRecord.Question question = claimed.question();
    String unapproved = question == null ? null : question.arguments();
    try (ToolboxSlot.Lease lease = toolboxes.lease()) {
      if (!claimed.isResumable()) {
        lost.report(claimed, "");
        return true;
      }
      RunningCall call =
          unapproved != null
              ? admission.askAgain(lease.toolbox(), claimed, unapproved)
              : resume(lease.toolbox(), claimed);
      onResumed.accept(requireNonNull(call.start().job()));
    } catch (RuntimeException | LinkageError e) {
      if (!recipients.jobs().isAdopting()) {
        return false;
      }
      lost.report(claimed, Wording.notResumed(e));
    }
    return true;
  }

  private RunningCall resume(Toolbox toolbox, JobRecord claimed) {
    String name = claimed.origin().tool();
    RegisteredTool<?> tool =
        toolbox
            .tool(name)
            .orElseThrow(() -> new ToolException("This session has no tool " + name + "."));
    boolean onlyAwaitsCallback =
        claimed.continuation().checkpoint() == null
            || (claimed.state() == JobState.PARKED && claimed.park().until() == null);
    if (!onlyAwaitsCallback && toolbox.generation().resumer(name).isEmpty()) {
      throw new ToolException("No plugin here has a resumer for " + name + ".");
    }
    CallRequest request = CallRequest.unattended(claimed.origin(), Map::of);
    HostCall call =
        HostCall.withoutArguments(admission.nextCallNumber(), name, context)
            .madeBy(request.caller())
            .with(tool.spec(), Map.of());
    TrackedJob job = recipients.jobs().readmit(claimed, toolbox.secrets());
    CallPlan plan =
        new CallPlan(
            request,
            call,
            tool,
            job.resumePoint().limits(),
            Wait.none(clock.now()),
            Optional.empty(),
            Optional.empty(),
            Optional.of(claimed));
    return new RunningCall(
        new CallResults(plan, job, toolboxes.sanitizer(toolbox, call), clock),
        recipients,
        running -> {
          try {
            return Work.resumerOf(job, toolbox).run(running);
          } catch (Exception | LinkageError e) {
            return ToolResult.of(job.lose() ? Wording.notResumed(e) : "");
          } finally {
            EarlierOutput.copyIfNotReprinted(claimed, job.log());
          }
        });
  }
}
