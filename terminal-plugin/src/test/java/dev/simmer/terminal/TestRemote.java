package dev.simmer.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** The remote under test: the one that {@code .ci/remote} names, or else a local program. */
final class TestRemote {
  private static final String NAMED =
      System.getenv()
          .getOrDefault(
              "SIMMER_TEST_SHARED_REMOTE", System.getenv().getOrDefault("SIMMER_TEST_REMOTE", ""));

  /** A container has its own process ids, and few programs. */
  static final boolean IS_CONTAINER = System.getenv("SIMMER_TEST_SHARED_DIRECTORY") != null;

  static final List<String> COMMAND =
      NAMED.isEmpty()
          ? List.of("env", "-i", "PATH=" + System.getenv("PATH"))
          : List.of(NAMED.split(",", -1));

  private TestRemote() {}

  static List<String> commandWith(String... words) {
    return Stream.concat(COMMAND.stream(), Stream.of(words)).toList();
  }

  /** Runs a script there without Simmer, and returns its output. */
  static String run(String script) {
    try {
      Process bash = new ProcessBuilder(commandWith("bash")).start();
      try (OutputStream input = bash.getOutputStream()) {
        input.write((script + "\necho -n .").getBytes(UTF_8));
      }
      String output = new String(bash.getInputStream().readAllBytes(), UTF_8);
      if (!output.endsWith(".")) {
        throw new IOException(new String(bash.getErrorStream().readAllBytes(), UTF_8));
      }
      return output.substring(0, output.length() - 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
