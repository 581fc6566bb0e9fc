package dev.simmer.sdk;

import java.util.List;
import java.util.Optional;

/**
 * One section of the host's settings. Implemented by the host.
 *
 * <p>The host learns which keys exist by seeing them read, and reports any other key that the user
 * set as a mistake. So read every key during {@link ToolPlugin#register}, even one that is not
 * needed. A value of the wrong kind throws an exception that names the file and the key; let it
 * pass, and start-up fails with that message.
 */
public interface Settings {
  /** Returns a text, or nothing if the key is not set. */
  Optional<String> text(String key);

  /**
   * Returns a text that must never be shown, such as a token, or nothing if the key is not set. The
   * host masks it as {@link Registry#maskSecret} would: in all output, in the listing of settings
   * and in errors. It also masks any value of the key that a stronger source of settings overrides.
   *
   * @since 0.2.0
   */
  Optional<String> secret(String key);

  /** Returns a list of texts, empty if the key is not set. */
  List<String> texts(String key);

  /** Returns a whole number that is at least {@code minimum}. */
  int integer(String key, int defaultValue, int minimum);

  /** Returns true or false. */
  boolean flag(String key, boolean defaultValue);

  /** Returns the constant that the value names, in any letter case and with - for _. */
  <E extends Enum<E>> E choice(String key, E defaultValue);

  /** Returns an exception to throw when a value fails a check of the plugin's own. */
  RuntimeException invalid(String key, String problem);
}
