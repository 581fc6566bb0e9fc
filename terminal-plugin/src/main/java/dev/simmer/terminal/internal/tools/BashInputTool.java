package dev.simmer.terminal.internal.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.sdk.Job;
import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.JobReport;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Param;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.terminal.internal.engine.Command;
import dev.simmer.terminal.internal.engine.RunningCommand;
import dev.simmer.terminal.internal.engine.Terminal;
import dev.simmer.terminal.internal.engine.Threads;
import dev.simmer.terminal.internal.screen.Keys;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code bash_input}: types into a job, and returns what it prints in answer. */
public final class BashInputTool implements Tool<BashInputTool.Arguments> {
  private static final Duration MAX_WAIT = Duration.ofSeconds(5);
  private static final int CHECK_MILLIS = 10;

  /** Where no prompt can be seen, an answer is taken to be whole after this much silence. */
  private static final int QUIET_MILLIS = 400;

  public record Arguments(
      @Param(
              name = "bash_id",
              aliases = {"id", "ids", "job_id", "shell_id"})
          String id,
      @Param("Text to type") @Nullable String input,
      @Param("Pressed after input, such as ctrl+c, ctrl+d, enter, escape, tab, up")
          @Nullable List<String> keys,
      @Param("Press Enter after input; default true") @Nullable Boolean submit) {}

  public static ToolSpec<Arguments> spec() {
    return ToolSpec.builder(
            "bash_input",
            "Types into a running job and returns the output that follows.",
            Arguments.class)
        .input("input")
        .timing(arguments -> Timing.brief())
        .build();
  }

  @Override
  public ToolResult run(Arguments arguments, Job call) throws InterruptedException {
    return JobActions.actOnBashJob(arguments.id(), call, job -> type(job, arguments, call));
  }

  private static ToolResult type(JobHandle job, Arguments arguments, Job call)
      throws IOException, InterruptedException {
    JobControl control = JobActions.control(job, call);
    Optional<RunningCommand> running = RunningCommand.of(job);
    Optional<Terminal> terminal = running.flatMap(RunningCommand::terminal);
    String typed = keystrokes(arguments, terminal);
    long sizeBefore = job.outputSize();
    String shortfall =
        running.isPresent() && terminal.isEmpty()
            ? sendOnPipe(running.get(), typed)
            : send(control, typed);
    awaitAnswer(job, terminal.orElse(null), sizeBefore, JobActions.atMost(MAX_WAIT, call));
    JobReport report = job.readNew(null);
    if (report.status() == JobStatus.RUNNING
        && terminal.filter(Terminal::isFullScreen).isPresent()) {
      // A full-screen program prints edits to its screen, which would make no sense as lines.
      return ScreenView.of(job, call.context());
    }
    return ToolResult.of(report.text() + shortfall + JobActions.unreadInput(job))
        .withDetails(ResultDetails.ofBashRead(report));
  }

  private static String keystrokes(Arguments arguments, Optional<Terminal> terminal) {
    String enter = terminal.isPresent() ? Keys.ENTER : "\n";
    boolean applicationKeys = terminal.filter(Terminal::usesApplicationKeys).isPresent();
    String input = arguments.input();
    StringBuilder keys = new StringBuilder();
    for (String key : arguments.keys() == null ? List.<String>of() : arguments.keys()) {
      keys.append(Keys.encode(key, applicationKeys).replace(Keys.ENTER, enter));
    }
    if (input == null) {
      if (keys.isEmpty() && !Boolean.TRUE.equals(arguments.submit())) {
        throw new ToolException("Give input, keys or both.");
      }
      return keys.isEmpty() ? enter : keys.toString();
    }
    // Enter is not doubled after one line, because it would answer the next question unseen. After
    // several lines it is, because a block of code may need a blank line to end it.
    boolean entered =
        keys.toString().startsWith(enter)
            || (input.isEmpty() && !keys.isEmpty())
            || (input.endsWith("\n") && input.lines().count() == 1);
    boolean submit = !Boolean.FALSE.equals(arguments.submit()) && !entered;
    String text = Command.wellFormed("input", input).replace("\r\n", "\n");
    // In an editor, the text may be commands, which a paste would insert instead.
    boolean paste = terminal.filter(t -> t.takesPastes() && !t.isFullScreen()).isPresent();
    return (paste ? Keys.paste(text) : text) + (submit ? enter : "") + keys;
  }

  /** Keys mean nothing to a pipe, so this closes the pipe for a final Ctrl-D. */
  private static String sendOnPipe(RunningCommand running, String typed) throws IOException {
    if (typed.contains(Keys.CTRL_C)) {
      throw new ToolException("Nothing was sent: a job on pipes has no ctrl+c. Kill it instead.");
    }
    if (!typed.endsWith(Keys.CTRL_D)) {
      return send(running, typed);
    }
    String shortfall = send(running, typed.substring(0, typed.length() - 1));
    running.input().end();
    return shortfall;
  }

  /** Returns a note on what the job did not take, or nothing. */
  private static String send(JobControl control, String typed) throws IOException {
    byte[] bytes = typed.getBytes(UTF_8);
    int taken = control.write(bytes);
    return taken == bytes.length
        ? ""
        : "\nThe job took only " + taken + " of " + bytes.length + " bytes.";
  }

  private static void awaitAnswer(
      JobHandle job, @Nullable Terminal terminal, long sizeBefore, Duration limit)
      throws InterruptedException {
    long deadline = Threads.nowMillis() + limit.toMillis();
    long size = sizeBefore;
    long lastOutput = Threads.nowMillis();
    while (job.status() == JobStatus.RUNNING && Threads.nowMillis() < deadline) {
      Thread.sleep(CHECK_MILLIS);
      if (job.outputSize() != size) {
        size = job.outputSize();
        lastOutput = Threads.nowMillis();
      }
      if (terminal != null) {
        // Input that is not echoed does not wake the job's own thread to look for the next prompt.
        terminal.attend();
      }
      boolean seesPrompts = terminal != null && terminal.seesPrompts();
      boolean quiet = size != sizeBefore && Threads.nowMillis() - lastOutput >= QUIET_MILLIS;
      if (job.isWaitingForInput() || (quiet && !seesPrompts)) {
        return;
      }
    }
  }
}
