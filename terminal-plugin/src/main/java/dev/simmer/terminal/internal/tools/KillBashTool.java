package dev.simmer.terminal.internal.tools;

import static java.util.stream.Collectors.joining;

import dev.simmer.sdk.Job;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.JobReport;
import dev.simmer.sdk.Param;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.sdk.ToolSpec.Trait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code kill_bash}: stops one job, or all of the session's. */
public final class KillBashTool implements Tool<KillBashTool.Arguments> {
  public record Arguments(
      @Param(
              name = "bash_id",
              aliases = {"id", "ids", "job_id", "shell_id"})
          @Nullable String id,
      @Param("Kill every job of this session") @Nullable Boolean all) {}

  public static ToolSpec<Arguments> spec() {
    return ToolSpec.builder(
            "kill_bash", "Kills a job and every process that it started.", Arguments.class)
        .timing(arguments -> Timing.brief())
        .traits(Trait.IDEMPOTENT, Trait.CLOSED_WORLD)
        .build();
  }

  @Override
  public ToolResult run(Arguments arguments, Job call) throws InterruptedException {
    String id = arguments.id();
    boolean all = Boolean.TRUE.equals(arguments.all());
    if (all == (id != null && !id.isBlank())) {
      throw new ToolException("Nothing was killed. Give either bash_id or all: true.");
    }
    if (all || id == null) {
      return killAll(call);
    }
    JobHandle job = call.context().job(id);
    String note = JobActions.kill(job, call);
    JobReport report = job.readNew(null);
    return ToolResult.of(report.text() + note).withDetails(ResultDetails.ofBashRead(report));
  }

  private static ToolResult killAll(Job call) throws InterruptedException {
    List<JobHandle> alive = call.context().jobs().stream().filter(JobHandle::isAlive).toList();
    JobActions.stop(alive, call);
    String text =
        alive.isEmpty()
            ? "No job is running."
            : alive.stream().map(JobActions::state).collect(joining("\n", "Stopped:\n", ""));
    return ToolResult.of(text).withDetail("killed", alive.stream().map(JobHandle::id).toList());
  }
}
