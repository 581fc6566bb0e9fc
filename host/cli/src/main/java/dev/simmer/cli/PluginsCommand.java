package dev.simmer.cli;

import dev.simmer.cli.servers.RunningServer;
import dev.simmer.host.Host;
import dev.simmer.host.config.PluginStatus;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "plugins",
    description = "Lists the plugins and their tools, and says why any did not load.",
    footer = "")
final class PluginsCommand implements Runnable {
  private final Console console;

  @Mixin private final SessionOptions options = new SessionOptions();

  PluginsCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    try (Host host = options.host(console).build()) {
      Table table = new Table("PLUGIN", "VERSION", "STATE", "TOOLS OR CAUSE");
      for (PluginStatus plugin : host.plugins()) {
        table.add(
            plugin.id(),
            plugin.version(),
            plugin.loaded() ? "loaded" : "failed",
            plugin
                .problem()
                .map(problem -> problem + " (" + plugin.source() + ")")
                .orElse(String.join(", ", plugin.toolNames())));
      }
      console.print(table.toString());
    }
  }

  @Command(
      description = "Installs a plugin for every command, in place of any with its id.",
      footer = "")
  void install(@Parameters(paramLabel = "FILE", description = "The plugin's jar or zip.") Path file)
      throws IOException {
    PluginStatus plugin = new InstalledPlugins(console, options).install(file);
    String tools =
        plugin.toolNames().isEmpty() ? "" : ", with " + String.join(", ", plugin.toolNames());
    console.print("Installed " + plugin.id() + " " + plugin.version() + tools + ".");
    offerToServers();
  }

  @Command(description = "Removes an installed plugin.", footer = "")
  void remove(@Parameters(paramLabel = "ID", description = "The plugin's id.") String id)
      throws IOException {
    new InstalledPlugins(console, options).remove(id);
    console.print("Removed " + id + ".");
    offerToServers();
  }

  private void offerToServers() throws IOException {
    for (RunningServer server : Installation.sockets().servers()) {
      console.print(
          "Server "
              + server.id()
              + (reloads(server)
                  ? " has taken up the change."
                  : " stays as it is until you restart its application."));
    }
  }

  private static boolean reloads(RunningServer server) {
    try {
      return server.reload();
    } catch (IOException noAnswer) {
      return false;
    }
  }
}
