package dev.simmer.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Keeps what a test logs, which would otherwise go to the standard error. */
public final class CapturedLog implements BeforeEachCallback, AfterEachCallback {
  private final PrintStream standardError = System.err;
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();

  public String text() {
    return log.toString(UTF_8);
  }

  List<String> warnings() {
    return log.toString(UTF_8).lines().filter(line -> line.contains(" WARN ")).toList();
  }

  @Override
  public void beforeEach(ExtensionContext unused) {
    System.setErr(new PrintStream(log, true, UTF_8));
  }

  @Override
  public void afterEach(ExtensionContext unused) {
    System.setErr(standardError);
  }
}
