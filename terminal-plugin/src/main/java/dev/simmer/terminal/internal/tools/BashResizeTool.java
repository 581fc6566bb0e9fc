package dev.simmer.terminal.internal.tools;

import dev.simmer.sdk.Job;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.Param;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.sdk.ToolSpec.Trait;
import dev.simmer.terminal.internal.screen.TerminalSize;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** {@code bash_resize}: changes the size of a job's terminal. */
public final class BashResizeTool implements Tool<BashResizeTool.Arguments> {
  public record Arguments(
      @Param(
              name = "bash_id",
              aliases = {"id", "ids", "job_id", "shell_id"})
          String id,
      @Nullable Integer cols,
      @Nullable Integer rows) {}

  public static ToolSpec<Arguments> spec() {
    return ToolSpec.builder("bash_resize", "Resizes a running job's terminal.", Arguments.class)
        .timing(arguments -> Timing.brief())
        .traits(Trait.NON_DESTRUCTIVE, Trait.IDEMPOTENT, Trait.CLOSED_WORLD)
        .build();
  }

  @Override
  public ToolResult run(Arguments arguments, Job call) throws InterruptedException {
    return JobActions.actOnBashJob(arguments.id(), call, job -> resize(job, arguments, call));
  }

  private static ToolResult resize(JobHandle job, Arguments arguments, Job call)
      throws IOException, InterruptedException {
    if (arguments.cols() == null && arguments.rows() == null) {
      throw new ToolException("Give cols, rows or both.");
    }

    TerminalSize size = ScreenView.size(job).with(arguments.cols(), arguments.rows());
    JobActions.control(job, call).resize(size.columns(), size.rows());
    ScreenView.setSize(job, size);
    return ToolResult.of("Resized " + job.id() + " to " + size + ".")
        .withDetails(ResultDetails.ofBashJob(job));
  }
}
