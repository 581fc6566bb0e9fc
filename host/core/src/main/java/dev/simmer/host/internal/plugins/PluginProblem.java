package dev.simmer.host.internal.plugins;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Why one plugin cannot load, in words for its user. The others may still load. */
final class PluginProblem extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private static final Pattern SHARED_CLASS =
      Pattern.compile("(java|jdk|sun|org\\.pf4j|dev\\.simmer\\.sdk)\\.");

  PluginProblem(String problem) {
    super(problem);
  }

  PluginProblem(String problem, Throwable cause) {
    super(problem, cause);
  }

  /** Describes, for a user, whatever was thrown while a plugin loaded. */
  static String describe(Throwable thrown) {
    if (thrown instanceof PluginProblem) {
      return String.valueOf(thrown.getMessage());
    }
    if (thrown instanceof UnsupportedClassVersionError) {
      return "it was compiled for a newer Java than " + Runtime.version().feature();
    }
    Throwable cause = thrown.getCause();
    if (thrown instanceof ClassNotFoundException || cause instanceof ClassNotFoundException) {
      return "the class "
          + String.valueOf(thrown.getMessage()).replace('/', '.')
          + " is missing; a plugin must bundle its own libraries";
    }
    // Reflection and static initializers wrap the real failure and add nothing.
    return thrown.getMessage() == null && cause != null ? describe(cause) : thrown + where(thrown);
  }

  /** Names the innermost frame that is not in a library that the plugin shares with the host. */
  private static String where(Throwable thrown) {
    return Stream.of(thrown.getStackTrace())
        .filter(frame -> !SHARED_CLASS.matcher(frame.getClassName()).lookingAt())
        .findFirst()
        .map(frame -> ", at " + frame)
        .orElse("");
  }
}
