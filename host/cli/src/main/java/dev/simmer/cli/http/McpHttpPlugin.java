package dev.simmer.cli.http;

import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Settings;
import dev.simmer.sdk.ToolPlugin;
import java.util.List;
import java.util.Optional;

/**
 * Reads the section {@code mcp}. Every command's host has it, so that the token is masked and
 * hidden from commands whether or not this process serves HTTP.
 */
public final class McpHttpPlugin implements ToolPlugin {
  /** The section's values. The token is empty if none is set. */
  public record Values(
      String token, List<String> origins, int sessions, int calls, int requestsPerSecond) {
    @Override
    public String toString() {
      return "Values[the token is a secret]";
    }
  }

  private volatile Optional<Values> values = Optional.empty();

  @Override
  public void register(Registry registry) {
    Settings settings = registry.settings("mcp");
    values =
        Optional.of(
            new Values(
                settings.secret("token").orElse("").strip(),
                settings.texts("origins"),
                settings.integer("sessions", 100, 1),
                settings.integer("calls", 50, 1),
                settings.integer("requestsPerSecond", 200, 1)));
  }

  /** Returns what the latest host read. */
  public Values values() {
    return values.orElseThrow();
  }
}
