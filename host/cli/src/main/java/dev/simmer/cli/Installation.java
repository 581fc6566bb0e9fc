package dev.simmer.cli;

import dev.simmer.cli.servers.SocketFolder;
import java.nio.file.Path;

/** Where Simmer's own files are. The launcher passes on what only it knows. */
final class Installation {
  private Installation() {}

  static Path bundledPlugins() {
    return Path.of(System.getProperty("simmer.home"), "plugins");
  }

  /** Returns the folder that {@code simmer plugins install} fills. It may not exist. */
  static Path installedPlugins(Console console) {
    // A relative path is ignored, or a project in the working directory could supply plugins.
    String configured = console.environment().getOrDefault("XDG_DATA_HOME", "");
    return Path.of(
        configured.startsWith("/") ? configured : console.expandHome("~/.local/share"),
        "simmer/plugins");
  }

  /** Returns how the path of each running server's registration begins. */
  static Path registrations() {
    return Path.of(System.getProperty("simmer.servers"));
  }

  static SocketFolder sockets() {
    return SocketFolder.beside(registrations());
  }
}
