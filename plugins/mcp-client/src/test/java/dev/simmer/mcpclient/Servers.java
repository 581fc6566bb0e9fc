package dev.simmer.mcpclient;

import dev.simmer.testkit.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A host with the plugin, and the servers that its file lists. */
final class Servers implements AfterEachCallback {
  final TestHost host = TestHost.of(new McpClientPlugin());

  private final Map<String, Object> entries = new LinkedHashMap<>();
  private final List<ScriptedServer> scripted = new ArrayList<>();

  ScriptedServer add(String name, Link link) throws IOException {
    ScriptedServer server = unlisted(link);
    add(name, server.entry());
    return server;
  }

  ScriptedServer unlisted(Link link) throws IOException {
    ScriptedServer server = new ScriptedServer(link);
    scripted.add(server);
    return server;
  }

  void add(String name, Map<String, ?> entry) throws IOException {
    entries.put(name, entry);
    write(Json.write(Map.of("mcpServers", entries)));
  }

  void write(String json) throws IOException {
    Path file = Files.writeString(host.directory().resolve("mcp.json"), json);
    host.setting("mcpClient.config", file.toString());
  }

  List<String> toolNames() {
    return host.session().tools().stream()
        .map(tool -> tool.name())
        .filter(name -> !name.equals("jobs"))
        .toList();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    try {
      host.close();
    } finally {
      scripted.forEach(ScriptedServer::close);
    }
  }
}
