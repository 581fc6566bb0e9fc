package dev.simmer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InstalledPluginsIT extends EndToEnd {
  @Test
  void aRunningServerTakesUpOnlyAChangeThatKeepsItsTools() throws Exception {
    install("tea", "2.0.0", "brew").assertExit(0);
    try (McpServerProcess server = simmer.startMcp("--companion")) {
      assertThat(server.call("brew", Map.of())).isEqualTo("version 2.0.0");

      assertThat(install("tea", "1.0.0", "brew").assertExit(0).out()).contains("has taken up");
      assertThat(server.call("brew", Map.of())).isEqualTo("version 1.0.0");

      assertThat(simmer.run("plugins", "remove", "tea").assertExit(0).out()).contains("restart");
      assertThat(server.call("brew", Map.of())).isEqualTo("version 1.0.0");
    }
    assertThat(folder()).isEmptyDirectory();
  }

  @Test
  void aPluginThatDoesNotLoadIsNotInstalled() throws Exception {
    assertThat(install("tea", "1.0.0", "bash").assertExit(2).err())
        .contains("not installed", "bash");

    Files.writeString(
        Files.createDirectories(home.resolve(".config/simmer")).resolve("settings.json"),
        "{\"plugins.trusted\": []}");
    assertThat(install("tea", "1.0.0", "brew").assertExit(2).err()).contains("plugins.trusted");
    assertThat(folder()).doesNotExist();
  }

  private Simmer.Run install(String id, String version, String tool) throws Exception {
    TeaPlugin.pack(home.resolve("built.jar"), id, version, tool);
    return simmer.run("plugins", "install", "built.jar");
  }

  private Path folder() {
    return home.resolve(".local/share/simmer/plugins");
  }
}
