package dev.simmer.fakeprovider.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** Captures the tests' log, which goes to the standard error. */
public final class Logs {
  /** Something that a test does. */
  public interface Action {
    /** Does it. */
    void run() throws Exception;
  }

  private Logs() {}

  /** Returns what any thread logs while {@code action} runs. */
  public static String during(Action action) throws Exception {
    PrintStream standardError = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setErr(standardError);
    }
    return log.toString(UTF_8);
  }
}
