package dev.simmer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import org.slf4j.LoggerFactory;

/** The terminal on standard input, if that is one. */
final class Keyboard {
  /** A process that changes its terminal from the background is suspended, so that is left out. */
  private static final String STOP_ECHO =
      "case $(ps -o stat= -p $$) in '' | *+*) stty -g && stty -echo -icanon min 1 time 0 ;; esac";

  private Keyboard() {}

  /**
   * Has each key passed on at once and unseen, until Simmer exits. A job's own terminal then echoes
   * and edits, and it alone knows whether a password is being typed.
   *
   * @return false if standard input is no terminal, or Simmer runs in its background
   */
  static boolean stopEcho() {
    String earlier = run("sh", "-c", STOP_ECHO);
    if (!earlier.isEmpty()) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> run("stty", earlier)));
    }
    return !earlier.isEmpty();
  }

  private static String run(String... command) {
    try {
      Process process =
          new ProcessBuilder(command)
              .redirectInput(Redirect.INHERIT)
              .redirectError(Redirect.DISCARD)
              .start();
      return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      LoggerFactory.getLogger(Keyboard.class)
          .warn("Could not change the terminal's echo: {}", e.toString());
      return "";
    }
  }
}
