package dev.simmer.mcp.internal.tasks;

import dev.simmer.host.Session;
import java.util.function.Consumer;

/** Lends a task its session, which this host may have to take first. */
@FunctionalInterface
public interface SessionAccess {
  /** Runs {@code action} while this host holds the session, and does nothing if it cannot now. */
  void ifHeld(Consumer<Session> action);
}
