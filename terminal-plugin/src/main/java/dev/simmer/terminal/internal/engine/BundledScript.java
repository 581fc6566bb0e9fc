package dev.simmer.terminal.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One of the plugin's own shell scripts. It is passed to bash in a variable, because as an argument
 * it would clutter {@code ps}, and its words would match a model's {@code pkill -f}.
 */
public final class BundledScript {
  private static final String VARIABLE = "SIMMER_OWN_SCRIPT";

  private static final String ROOT = "/dev/simmer/terminal/internal/";

  private final String text;

  /** Joins resources, which are named from the package {@code internal}. */
  public BundledScript(String... resources) {
    StringBuilder script = new StringBuilder("unset " + VARIABLE + "\n");
    for (String name : resources) {
      try (InputStream in =
          requireNonNull(BundledScript.class.getResourceAsStream(ROOT + name), name)) {
        // A checkout may have given the file carriage returns, which bash would take for text.
        script.append(new String(in.readAllBytes(), UTF_8).replace("\r", ""));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    text = script.toString();
  }

  /**
   * Returns the command line that runs the script without the user's start-up files or functions.
   */
  public List<String> commandLine(String bash, boolean terminal, String... arguments) {
    List<String> line = new ArrayList<>(List.of(bash, "--norc", "-p"));
    if (terminal) {
      // With this flag, bash opens its own descriptor for the terminal, which no redirection
      // affects.
      line.add("-m");
    }
    Collections.addAll(line, "-c", "eval \"$" + VARIABLE + "\"", bash);
    Collections.addAll(line, arguments);
    return line;
  }

  /** Returns the script, for a shell elsewhere to put into {@code SIMMER_OWN_SCRIPT}. */
  public String text() {
    return text;
  }

  /** Returns a changeable copy of {@code environment} in which {@link #commandLine} will work. */
  public Map<String, String> addedTo(Map<String, String> environment) {
    Map<String, String> carrying = new HashMap<>(environment);
    carrying.put(VARIABLE, text);
    return carrying;
  }
}
