package dev.simmer.mcpclient;

import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Settings;
import dev.simmer.sdk.ToolPlugin;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.pf4j.Extension;

/**
 * Offers the tools of the MCP servers that are listed in the file {@code mcpClient.config}, each as
 * {@code SERVER_TOOL}. Their calls are jobs like any other. Without that setting the plugin does
 * nothing, and loads none of its libraries.
 *
 * @since 0.2.0
 */
@Extension
public final class McpClientPlugin implements ToolPlugin {
  /** Creates the plugin. */
  public McpClientPlugin() {}

  @Override
  public void register(Registry registry) {
    Settings settings = registry.settings("mcpClient");
    Optional<String> config = settings.text("config");
    Duration startLimit = Duration.ofSeconds(settings.integer("startSeconds", 30, 1));
    if (config.isEmpty()) {
      return;
    }
    Credentials credentials = new Credentials();
    Variables variables = new Variables(registry.environment(), credentials);
    List<ServerEntry> entries;
    try {
      Path file = Path.of(variables.expandHome(config.get())).toAbsolutePath();
      registry.addPrivatePath(file);
      entries = new ServerFile(variables, credentials).read(file);
    } catch (IllegalArgumentException e) {
      throw settings.invalid("config", "cannot be used: " + e.getMessage());
    }
    credentials.toMaskEverywhere().forEach(registry::maskSecret);
    new ToolImporter(registry, credentials).offerToolsOf(entries, startLimit);
  }
}
