package dev.simmer.host.internal.output;

import static dev.simmer.host.internal.output.Logs.append;
import static dev.simmer.host.internal.output.Logs.numbers;
import static dev.simmer.host.internal.output.Logs.view;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.Stream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A process that writes a log, for the tests that need a small heap or a sudden death. */
final class LogWriter {
  private LogWriter() {}

  static Process start(String mode, Path root) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    return new ProcessBuilder(
            java,
            "-Xmx96m",
            "-XX:+UseSerialGC",
            "-cp",
            classPath,
            LogWriter.class.getName(),
            mode,
            root.toString())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  public static void main(String[] arguments) throws IOException {
    LogDirectory directory = LogDirectory.durable(Path.of(arguments[1]), 64 << 20, 1 << 30);
    JobLog log = directory.create("s", "j", Secrets.of(List.of("hunter2")));
    if (arguments[0].equals("long-line")) {
      byte[] block = "x".repeat(60_000).getBytes(UTF_8);
      for (int i = 0; i < 5000; i++) {
        append(log, Stream.OUT, block);
      }
      append(log, "end");
      System.out.println(
          log.scanner(LinePattern.compile("end"), Cursor.START)
              .next()
              .map(LogScanner.Match::line)
              .orElseThrow()
              .length());
      System.out.println(log.readAll(view(200, "end"), true).stdout().endsWith("xend"));
      System.out.print(log.readNew(view(200), true).stdout());
    } else {
      append(log, numbers(20_000));
      Path location = log.persist().orElseThrow();
      append(log, Stream.ERR, "last words hunter2\n");
      System.out.println(location);
      System.in.read();
    }
  }
}
