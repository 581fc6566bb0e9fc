package dev.simmer.terminal.internal.engine;

import dev.simmer.sdk.ExtensionContext;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** The other machines and containers on which sessions run their commands. */
public interface Remotes extends AutoCloseable {
  /**
   * Connects to the session's remote, or returns nothing if it has none.
   *
   * @throws IOException with the reason for a model, if it cannot be reached
   */
  Optional<Site> site(ExtensionContext session) throws IOException, InterruptedException;

  /** Returns what can adopt the command whose checkpoint is {@code saved}, unless that is local. */
  Optional<Launcher> adopter(ExtensionContext session, Map<String, String> saved)
      throws IOException;

  @Override
  void close();
}
