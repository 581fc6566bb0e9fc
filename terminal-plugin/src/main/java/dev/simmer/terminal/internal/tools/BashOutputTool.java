package dev.simmer.terminal.internal.tools;

import dev.simmer.sdk.ExtensionContext;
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
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** {@code bash_output}: reads a job's log, cleaned or raw, or draws its screen. */
public final class BashOutputTool implements Tool<BashOutputTool.Arguments> {
  public enum View {
    LOG,
    SCREEN,
    RAW
  }

  public record Arguments(
      @Param(
              name = "bash_id",
              aliases = {"id", "ids", "job_id", "shell_id"})
          String id,
      @Param(value = "Regex: show only matching lines", aliases = "pattern")
          @Nullable String filter,
      @Param(
              "screen shows a full-screen program as it looks now; raw spells out control characters")
          @Nullable View view,
      @Param("Read again from this byte") @Nullable Long offset) {}

  public static ToolSpec<Arguments> spec() {
    return ToolSpec.builder(
            "bash_output",
            "Returns a job's status and its output since the last read. Never blocks.",
            Arguments.class)
        .timing(arguments -> Timing.brief())
        .traits(Trait.READ_ONLY, Trait.CLOSED_WORLD, Trait.READS_JOB_OUTPUT)
        .build();
  }

  @Override
  public ToolResult run(Arguments arguments, Job call) throws InterruptedException {
    return JobActions.actOnBashJob(
        arguments.id(), call, job -> read(job, arguments, call.context()));
  }

  private static ToolResult read(JobHandle job, Arguments arguments, ExtensionContext context)
      throws IOException {
    if (arguments.view() == View.SCREEN) {
      return ScreenView.of(job, context);
    }
    Long offset = arguments.offset();
    if (offset != null && offset < 0) {
      throw new ToolException("offset must be 0 or more, not " + offset + ".");
    }
    if (arguments.view() == View.RAW) {
      if (arguments.filter() != null && !arguments.filter().isEmpty()) {
        throw new ToolException("The raw view takes no filter. Page through it with offset.");
      }
      return RawView.of(job, offset == null ? 0 : offset, context);
    }
    JobReport report =
        offset == null ? job.readNew(arguments.filter()) : job.readFrom(offset, arguments.filter());
    return ToolResult.of(report.text()).withDetails(ResultDetails.ofBashRead(report));
  }
}
