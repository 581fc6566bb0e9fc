package dev.simmer.terminal.internal.engine;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** A shell whose command can outlive its host. Any thread may call these methods. */
public interface DurableShell extends Shell {
  /**
   * Prepares the command for another host. It still dies with this one until {@link #outliveHost}.
   *
   * @param timeout when to kill the command, if it has no host by then
   * @return what {@link Launcher#adopt} needs, or nothing if the command has gone or may not
   *     survive
   */
  Optional<Map<String, String>> keep(Optional<Duration> timeout) throws IOException;

  /** Returns whether the command is kept because the user asked for that. */
  default boolean isKeptOnRequest() {
    return true;
  }

  /** Lets a kept command live on if this host goes. It has no effect after {@link #dieWithHost}. */
  void outliveHost();

  /** From now on, what is left of the command is killed as soon as this host goes. */
  void dieWithHost();

  /** Wakes the reader, whose {@link #close} will then leave a kept command running. */
  void detach();

  boolean isDetached();
}
