package dev.simmer.terminal.internal.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import dev.simmer.terminal.internal.engine.Command;
import dev.simmer.terminal.internal.engine.CommandEnvironment;
import dev.simmer.terminal.internal.engine.CommandRunner;
import dev.simmer.terminal.internal.engine.RunningCommand;
import dev.simmer.terminal.internal.engine.Site;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code process}: runs commands on pipes, and manages jobs, all through one tool. */
public final class ProcessTool implements Tool<ProcessTool.Arguments> {
  private static final Duration RUN_WAIT = Duration.ofMinutes(2);
  private static final Duration RUN_TIMEOUT = Duration.ofHours(4);

  /** Longer than anything runs, and short enough to count in nanoseconds. */
  private static final long MAX_MILLIS = 1_000_000_000_000L;

  private final CommandRunner runner;

  public enum Action {
    RUN,
    START,
    LIST,
    STATUS,
    POLL,
    LOG,
    WRITE,
    KILL
  }

  public record Arguments(
      Action action,
      @Param("For run and start") @Nullable String command,
      @Param(
              value = "The job, for status, poll, log, write and kill",
              aliases = {"bash_id", "ids", "job_id", "process_id"})
          @Nullable String id,
      @Nullable String cwd,
      @Param("Text for stdin, sent as is") @Nullable String data,
      @Param("How long run blocks; default 120000") @Nullable Long waitMs,
      @Param("Kill after this long; default 4 h for run") @Nullable Long timeoutMs,
      @Param("Kill after this long with no output") @Nullable Long silenceTimeoutMs) {
    /** Such a call is handed off once it has started, so that a failure to start is its result. */
    boolean returnsAtOnce() {
      return action == Action.START || (waitMs != null && waitMs == 0);
    }

    ToolException missing(String argument) {
      return new ToolException(
          "The action " + action.name().toLowerCase(Locale.ROOT) + " needs " + argument + ".");
    }
  }

  public ProcessTool(CommandRunner runner) {
    this.runner = runner;
  }

  public static ToolSpec<Arguments> spec() {
    return ToolSpec.builder(
            "process",
            "Runs a command in a fresh bash on pipes, with stdout and stderr apart; nothing carries"
                + " over. run waits for the end, or else returns an id and leaves it running: do"
                + " not poll it. start returns at once and keeps stdin open for write. poll gives"
                + " new output, log all of it.",
            Arguments.class)
        .command("command")
        .input("data")
        .timing(ProcessTool::timing)
        .details(ResultDetails::ofProcess)
        .traits(Trait.RUNS_PROCESSES)
        .build();
  }

  private static Timing timing(Arguments arguments) {
    if (arguments.data() != null) {
      Command.wellFormed("data", arguments.data());
    }
    if (arguments.action() != Action.RUN && arguments.action() != Action.START) {
      return Timing.brief();
    }
    Command.checked(arguments.command());
    Timing timing = Timing.standard();
    if (arguments.action() == Action.RUN) {
      timing = timing.killAfter(RUN_TIMEOUT);
    }
    if (!arguments.returnsAtOnce()) {
      Long wait = arguments.waitMs();
      timing = timing.waitAtMost(wait == null || wait < 0 ? RUN_WAIT : millis(wait));
    }
    Long timeout = arguments.timeoutMs();
    if (timeout != null && timeout > 0) {
      timing = timing.killAfter(millis(timeout));
    }
    Long silence = arguments.silenceTimeoutMs();
    return silence != null && silence > 0 ? timing.killAfterSilence(millis(silence)) : timing;
  }

  private static Duration millis(long millis) {
    return Duration.ofMillis(Math.min(millis, MAX_MILLIS));
  }

  @Override
  public ToolResult run(Arguments arguments, Job call) throws IOException, InterruptedException {
    return switch (arguments.action()) {
      case RUN, START -> launch(arguments, call);
      case LIST -> list(call.context().jobs());
      case STATUS -> status(job(arguments, call));
      case POLL -> read(job(arguments, call).readNew(null), "");
      case LOG -> read(job(arguments, call).readAll(null), "");
      case WRITE ->
          JobActions.act(
              job(arguments, call),
              ResultDetails::ofProcessJob,
              job -> write(job, arguments, call));
      case KILL -> kill(job(arguments, call), call);
    };
  }

  private ToolResult launch(Arguments arguments, Job job) throws IOException, InterruptedException {
    Site site = runner.site(job.context());
    Command command =
        new Command(
            Command.checked(arguments.command()),
            site.directory(arguments.cwd()),
            CommandEnvironment.unattended(site.environment()),
            null,
            arguments.action() == Action.START
                || (arguments.data() != null && !arguments.data().isEmpty()));
    return runner.run(
        site,
        command,
        job,
        "id",
        running -> {
          if (arguments.data() != null) {
            send(arguments.data(), running);
          }
          if (arguments.action() == Action.RUN) {
            running.input().end();
          }
          if (arguments.returnsAtOnce()) {
            job.handOff();
          }
        });
  }

  /** Adopts a command that has outlived its host. */
  public ToolResult resume(Map<String, String> saved, Job job) throws IOException {
    return runner.resume(saved, false, job, "id", running -> {});
  }

  private static void send(String data, RunningCommand running) {
    try {
      running.input().add(data.getBytes(UTF_8));
    } catch (IOException e) {
      throw new ToolException(
          "The command was killed, as its data could not be sent: " + e.getMessage(), e);
    }
  }

  private static JobHandle job(Arguments arguments, Job call) {
    if (arguments.id() == null) {
      throw arguments.missing("id");
    }
    return call.context().job(arguments.id());
  }

  private static ToolResult list(List<JobHandle> jobs) {
    String text = jobs.stream().map(ProcessTool::line).collect(joining("\n"));
    return ToolResult.of(jobs.isEmpty() ? "There are no jobs." : text)
        .withDetail("jobs", jobs.stream().map(ResultDetails::ofProcessJob).toList());
  }

  private static ToolResult status(JobHandle job) {
    return ToolResult.of(line(job)).withDetails(ResultDetails.ofProcessJob(job));
  }

  private static String line(JobHandle job) {
    return JobActions.state(job) + " (" + job.label() + ")";
  }

  private static ToolResult read(JobReport report, String note) {
    return ToolResult.of(report.text() + note).withDetails(ResultDetails.ofProcessRead(report));
  }

  private static ToolResult write(JobHandle job, Arguments arguments, Job call)
      throws IOException, InterruptedException {
    if (arguments.data() == null) {
      throw arguments.missing("data");
    }
    byte[] data = arguments.data().getBytes(UTF_8);
    int taken = JobActions.control(job, call).write(data);
    String amount = taken == data.length ? "" + taken : "only " + taken + " of " + data.length;
    return ToolResult.of(
            "Sent " + amount + " bytes to " + job.id() + "." + JobActions.unreadInput(job))
        .withDetails(ResultDetails.ofProcessJob(job));
  }

  private static ToolResult kill(JobHandle job, Job call) throws InterruptedException {
    String note = JobActions.kill(job, call);
    return read(job.readNew(null), note);
  }
}
