package dev.simmer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.host.Call;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.JobStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The bottom of the terminal while a job runs: its last lines, and the time until the hand-off. The
 * view is erased before a result is printed, so what stays on the screen is what a model would
 * read. Not thread-safe.
 */
final class LiveView {
  private static final int LINES = 10;
  private static final int TAIL_BYTES = 8192;
  private static final Pattern ESCAPE =
      Pattern.compile("\\e(?:\\[[0-?]*[ -/]*[@-~]?|\\][^\\a\\e\\n]*|[ -/]*[0-~]?)");

  private static final String CSI = "\033[";
  private static final String DIM = CSI + "2m";
  private static final String PLAIN = CSI + "0m";

  private final PrintStream terminal;
  private List<String> drawn = List.of();
  private long seenBytes;
  private long supersededBytes;

  LiveView(PrintStream terminal) {
    this.terminal = terminal;
  }

  void draw(Call call, JobHandle job) {
    if (job.status() != JobStatus.RUNNING) {
      return;
    }
    seenBytes = job.outputSize();
    List<String> lines = lastLines(tail(job));
    if (!job.isWaitingForInput()) {
      lines.add(DIM + status(call, job) + PLAIN);
    }
    replace(lines);
  }

  /**
   * Erases the view before a result or an event is printed. That text includes the output so far,
   * so the view does not draw that output again.
   */
  void supersede() {
    erase();
    supersededBytes = seenBytes;
  }

  void erase() {
    replace(List.of());
  }

  private void replace(List<String> lines) {
    if (lines.equals(drawn)) {
      return;
    }
    StringBuilder codes = new StringBuilder();
    if (!drawn.isEmpty()) {
      codes.append("\r" + CSI + drawn.size() + "A" + CSI + "J");
    }
    // With wrapping off, a line takes one row however narrow the window is.
    codes.append(CSI + "?7l");
    lines.forEach(line -> codes.append(line).append('\n'));
    terminal.print(codes.append(CSI + "?7h"));
    drawn = lines;
  }

  private String tail(JobHandle job) {
    try (InputStream output = job.rawStdout(Math.max(supersededBytes, seenBytes - TAIL_BYTES))) {
      return new String(output.readNBytes(TAIL_BYTES), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns the last lines of the output, without escape codes or control characters. A line that
   * was redrawn, such as a progress bar, gives its last state.
   */
  static List<String> lastLines(String output) {
    String text = ESCAPE.matcher(output).replaceAll("").stripTrailing();
    if (text.isEmpty()) {
      return new ArrayList<>();
    }
    String[] lines = text.split("\n", -1);
    return new ArrayList<>(
        Arrays.stream(lines)
            .skip(Math.max(0, lines.length - LINES))
            .map(String::stripTrailing)
            .map(line -> line.substring(line.lastIndexOf('\r') + 1))
            .map(LiveView::applyBackspaces)
            .map(line -> line.replaceAll("[\\p{Cc}&&[^\\t]]", ""))
            .toList());
  }

  private static String applyBackspaces(String line) {
    StringBuilder kept = new StringBuilder();
    for (int i = 0; i < line.length(); i++) {
      if (line.charAt(i) != '\b') {
        kept.append(line.charAt(i));
      } else if (!kept.isEmpty()) {
        kept.setLength(kept.length() - 1);
      }
    }
    return kept.toString();
  }

  private static String status(Call call, JobHandle job) {
    if (call.wasHandedOff()) {
      return job.id() + " is running in the background; Ctrl-C stops it";
    }
    return call.untilHandOff()
        .map(left -> "running; hand-off in " + roundedUp(left) + " s")
        .orElse("running; no hand-off is due");
  }

  private static long roundedUp(Duration left) {
    return left.plusMillis(999).toSeconds();
  }
}
