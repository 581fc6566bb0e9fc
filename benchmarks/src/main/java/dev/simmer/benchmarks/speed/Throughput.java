package dev.simmer.benchmarks.speed;

import static com.google.common.base.Preconditions.checkState;

import com.pty4j.PtyProcess;
import com.pty4j.PtyProcessBuilder;
import dev.simmer.benchmarks.speed.Samples.Schedule;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A flood of output through {@code simmer mcp}: its time, and the server's memory. */
final class Throughput {
  private static final String LINE =
      "[INFO] Compiling 128 source files with javac [debug release 17] to target/class";
  static final String LAST_LINE = "the flood is over";
  private static final int BYTES_PER_MB = 1_000_000;

  private Throughput() {}

  static List<Figure> measure(boolean quick) throws Exception {
    int mb = quick ? 20 : 200;
    Schedule schedule = new Schedule(quick ? 2 : 7, 1, Duration.ofMillis(200));
    try (McpClient simmer = new McpClient(Programs.simmer())) {
      List<Samples> piped = schedule.run(() -> processRun(simmer, mb), () -> catToFile(mb));
      Samples resident = Samples.of(simmer.peakResidentMb());
      processRun(simmer, 10 * mb);
      Samples residentAfterMore = Samples.of(simmer.peakResidentMb());
      List<Samples> onPty =
          schedule.run(
              () -> simmer.call("bash", Map.of("command", flood(mb)), LAST_LINE),
              () -> barePty("", mb),
              () -> barePty("stty -opost; ", mb));
      String viaBash = mb + " MB through bash";
      return List.of(
          new Figure(
              mb + " MB through process run", "ms", piped.get(0), "| cat > file", piped.get(1)),
          new Figure(
              "the server's peak memory after " + 10 * mb + " MB",
              "MB",
              residentAfterMore,
              "after " + mb + " MB",
              resident),
          new Figure(viaBash, "ms", onPty.get(0), "a bare PTY reader", onPty.get(1)),
          new Figure(viaBash, "ms", onPty.get(0), "the same with stty -opost", onPty.get(2)));
    }
  }

  static String flood(int mb) {
    return "yes '%s' | head -c %d; echo %s".formatted(LINE, (long) mb * BYTES_PER_MB, LAST_LINE);
  }

  private static double processRun(McpClient simmer, int mb) throws IOException {
    return simmer.call("process", Map.of("action", "run", "command", flood(mb)), LAST_LINE);
  }

  private static double catToFile(int mb) throws IOException, InterruptedException {
    Path file = Files.createTempFile("simmer-throughput", ".log");
    try {
      long start = System.nanoTime();
      Programs.run("bash", "-c", "{ " + flood(mb) + "; } | cat > \"$0\"", file.toString());
      double millis = Samples.millisSince(start);
      checkWhole(Files.size(file), mb);
      return millis;
    } finally {
      Files.delete(file);
    }
  }

  /** Reads through pty4j and keeps nothing. */
  private static double barePty(String setUp, int mb) throws IOException, InterruptedException {
    long start = System.nanoTime();
    PtyProcess process =
        new PtyProcessBuilder(new String[] {"bash", "-c", setUp + flood(mb)})
            .setEnvironment(System.getenv())
            .setUnixOpenTtyToPreserveOutputAfterTermination(true)
            .start();
    long total = 0;
    try (InputStream output = process.getInputStream()) {
      // A PTY gives at most 4 KB at a time, and pty4j allocates the whole buffer on each read.
      byte[] buffer = new byte[4096];
      for (int count; (count = output.read(buffer)) >= 0; ) {
        total += count;
      }
    }
    double millis = Samples.millisSince(start);
    process.waitFor();
    checkWhole(total, mb);
    return millis;
  }

  private static void checkWhole(long bytes, int mb) {
    checkState(bytes > (long) mb * BYTES_PER_MB, "the baseline got only %s bytes", bytes);
  }
}
