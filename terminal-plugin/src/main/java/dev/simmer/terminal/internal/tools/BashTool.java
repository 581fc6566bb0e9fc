package dev.simmer.terminal.internal.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.Param;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.sdk.ToolSpec.Trait;
import dev.simmer.terminal.internal.engine.Command;
import dev.simmer.terminal.internal.engine.CommandEnvironment;
import dev.simmer.terminal.internal.engine.CommandRunner;
import dev.simmer.terminal.internal.engine.Site;
import dev.simmer.terminal.internal.screen.TerminalSize;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code bash}: runs a command on a terminal. */
public final class BashTool implements Tool<BashTool.Arguments> {
  /** Longer than anything runs, and short enough to count in nanoseconds. */
  private static final double MAX_SECONDS = 1e9;

  private static final long HOUR = Duration.ofHours(1).toSeconds();

  private final CommandRunner runner;

  /** The values of the setting {@code terminal.timeoutAction}. */
  public enum TimeoutAction {
    BACKGROUND,
    KILL
  }

  public record Arguments(
      String command,
      @Param("Seconds until it is killed, even in the background") @Nullable Double timeout,
      @Param(name = "wait", value = "Seconds to block before it moves to the background")
          @Nullable Double waitSeconds,
      @Param(name = "run_in_background", value = "Return at once: for servers, REPLs and editors")
          @Nullable Boolean runInBackground,
      @Param("Directory to run in") @Nullable String cwd,
      @Param("Short label for job lists") @Nullable String description,
      @Param("Terminal width, 120") @Nullable Integer cols,
      @Param("Terminal height, 40") @Nullable Integer rows) {
    boolean inBackground() {
      return Boolean.TRUE.equals(runInBackground);
    }

    TerminalSize size() {
      return TerminalSize.DEFAULT.with(cols, rows);
    }
  }

  public BashTool(CommandRunner runner) {
    this.runner = runner;
  }

  public static ToolSpec<Arguments> spec(TimeoutAction timeoutAction) {
    ToolSpec.Builder<Arguments> spec =
        ToolSpec.builder(
                "bash",
                "Runs a command on a terminal and returns its output and exit code. Each call is a fresh bash: no cd or variable carries over. A command that moves to the background keeps running under a bash_id; do not poll it or run it again. If it waits for input, use bash_input.",
                Arguments.class)
            .command("command")
            .timing(BashTool::timing)
            .details(ResultDetails::ofBash)
            .traits(Trait.RUNS_PROCESSES);
    return (timeoutAction == TimeoutAction.KILL ? spec.traits(Trait.BLOCKING) : spec).build();
  }

  private static Timing timing(Arguments arguments) {
    // Checked here, so that a bad call is refused before it is given an id.
    Command.checked(arguments.command());
    arguments.size();
    Timing timing = Timing.standard();
    Double wait = arguments.waitSeconds();
    if (wait != null && wait >= 0 && !arguments.inBackground()) {
      timing = timing.waitAtMost(seconds(wait));
    }
    Double timeout = arguments.timeout();
    return timeout != null && timeout > 0 ? timing.killAfter(seconds(timeout)) : timing;
  }

  private static Duration seconds(double seconds) {
    return Duration.ofMillis((long) Math.ceil(Math.min(seconds, MAX_SECONDS) * 1000));
  }

  @Override
  public ToolResult run(Arguments arguments, Job job) throws IOException, InterruptedException {
    ExtensionContext context = job.context();
    if (arguments.description() != null && !arguments.description().isBlank()) {
      job.describe(arguments.description());
    }
    noteUnit(job);
    TerminalSize size = arguments.size();
    if (arguments.cols() != null || arguments.rows() != null) {
      ScreenView.setSize(context.job(job.id()), size);
    }
    Site site = runner.site(context);
    Map<String, String> environment =
        arguments.inBackground()
            ? CommandEnvironment.interactive(site.environment())
            : CommandEnvironment.unattended(site.environment());
    Command command =
        new Command(arguments.command(), site.directory(arguments.cwd()), environment, size, true);
    return runner.run(
        site,
        command,
        job,
        "bash_id",
        running -> {
          if (arguments.inBackground()) {
            job.handOff();
          }
        });
  }

  /** Other shell tools count a timeout in milliseconds, and a model may be used to one of them. */
  private static void noteUnit(Job job) throws IOException {
    if (job.call().originalArguments().get("timeout") instanceof Number given) {
      long seconds = given.longValue();
      if (seconds >= 1000 && seconds < MAX_SECONDS && (seconds % 500 == 0 || seconds > 24 * HOUR)) {
        String length = seconds < 2 * HOUR ? seconds / 60 + " minutes" : seconds / HOUR + " hours";
        String note = "[timeout is in seconds, so " + seconds + " means " + length + ".]\n";
        job.stderr().write(note.getBytes(UTF_8));
      }
    }
  }

  /** Adopts a command that has outlived its host. */
  public ToolResult resume(Map<String, String> saved, Job job) throws IOException {
    return runner.resume(
        saved,
        true,
        job,
        "bash_id",
        running ->
            running
                .terminal()
                .ifPresent(
                    terminal -> ScreenView.setSize(job.context().job(job.id()), terminal.size())));
  }
}
