package dev.simmer.terminal.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.sdk.ToolException;
import dev.simmer.terminal.internal.screen.TerminalSize;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to run, where and how.
 *
 * @param directory absolute; a string because a {@code Path} cannot hold every name in every locale
 * @param terminal the terminal's size, or null to run on pipes
 * @param hasInput false if its standard input is {@code /dev/null}
 * @param wrapper the command line that runs in place of its bash, or none; see {@link Wrapping}
 */
public record Command(
    String script,
    String directory,
    Map<String, String> environment,
    @Nullable TerminalSize terminal,
    boolean hasInput,
    List<String> wrapper) {
  /** Creates a command that is not wrapped. */
  public Command(
      String script,
      String directory,
      Map<String, String> environment,
      @Nullable TerminalSize terminal,
      boolean hasInput) {
    this(script, directory, environment, terminal, hasInput, List.of());
  }

  /**
   * Returns a text that is equal for the same script in the same directory, and gives away no
   * secret.
   */
  String fingerprint() {
    try {
      byte[] identity = (plain(directory) + "\0" + script).getBytes(UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(identity));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }

  /** Returns whether the two have the same {@link #fingerprint}, without computing it. */
  boolean isSameAs(Command other) {
    return script.equals(other.script) && plain(directory).equals(plain(other.directory));
  }

  private static String plain(String directory) {
    return (directory + "/").replaceAll("/(\\.?/)+", "/");
  }

  /** Returns {@code script} if bash can run it, and otherwise refuses the call. */
  public static String checked(@Nullable String script) {
    if (script == null || script.isBlank()) {
      throw new ToolException("command is missing or empty. Give the shell command to run.");
    }
    if (script.indexOf('\0') >= 0) {
      throw new ToolException("command holds a NUL character. To print one, use printf '\\0'.");
    }
    return wellFormed("command", script);
  }

  /** Refuses half of a surrogate pair, which would be encoded as ?, a wildcard to the shell. */
  public static String wellFormed(String argument, String text) {
    if (!new String(text.getBytes(UTF_8), UTF_8).equals(text)) {
      throw new ToolException(
          argument + " holds half of a character (a lone surrogate). Send it whole.");
    }
    return text;
  }

  public ToolException noSuchDirectory() {
    return new ToolException(
        "Nothing was run: " + directory + " is not a directory that can be entered. Check cwd.");
  }
}
