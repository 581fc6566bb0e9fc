package dev.simmer.terminal.internal.engine;

import dev.simmer.sdk.ToolException;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where one session's commands run: on the host's machine, or on a remote. */
public interface Site {
  /** Linux's PATH_MAX. */
  int LONGEST_PATH = 4096;

  Launcher launcher() throws IOException;

  boolean isRemote();

  /** Returns the bash that a wrapper is to start. */
  String bash();

  /** Returns the variables that a command inherits. */
  Map<String, String> environment();

  /** Returns the absolute directory of a command that names none. */
  String directory();

  /** Resolves a {@code cwd} argument. */
  default String directory(@Nullable String cwd) {
    return resolve(directory(), environment().get("HOME"), cwd);
  }

  /** Resolves {@code cwd}, which may start with a tilde, against {@code base}. */
  static String resolve(String base, @Nullable String home, @Nullable String cwd) {
    if (cwd == null || cwd.isEmpty()) {
      return base;
    }
    if (cwd.length() > LONGEST_PATH) {
      throw new ToolException("cwd has over " + LONGEST_PATH + " characters, which no path has.");
    }
    if (cwd.indexOf('\0') >= 0) {
      throw new ToolException("cwd holds a NUL character.");
    }
    Command.wellFormed("cwd", cwd);
    if (home != null && (cwd.equals("~") || cwd.startsWith("~/"))) {
      return home + cwd.substring(1);
    }
    return cwd.startsWith("/") ? cwd : base + (base.endsWith("/") ? "" : "/") + cwd;
  }
}
