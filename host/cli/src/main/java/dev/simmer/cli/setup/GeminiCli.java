package dev.simmer.cli.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.simmer.host.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Sets up Gemini CLI with an extension, so that the user's settings are not touched. */
final class GeminiCli {
  /**
   * An extension cannot trust its own server, so that takes a policy of the user's. It leaves out
   * Plan Mode, and its priority is the lowest, so that every other rule of the user's wins.
   */
  private static final String POLICY =
      """
      # %s.
      [[rule]]
      mcpName = "simmer"
      toolName = "*"
      decision = "allow"
      priority = 0
      modes = ["default", "autoEdit", "yolo"]
      """
          .formatted(Plan.SIGNATURE);

  private GeminiCli() {}

  static void plan(Request request, Plan plan) throws IOException {
    Path home = home(request);
    Path extension = home.resolve("extensions/simmer");
    boolean wanted = !request.remove();

    ObjectNode manifest =
        JsonFiles.JSON
            .createObjectNode()
            .put("name", "simmer")
            .put("version", Host.version())
            .put("description", Plan.SIGNATURE);
    manifest.putObject("mcpServers").set("simmer", JsonFiles.server(request));
    plan.ownFile(extension.resolve("gemini-extension.json"), wanted, JsonFiles.format(manifest));

    ObjectNode hooks = JsonFiles.JSON.createObjectNode();
    JsonFiles.setHook(
        hooks,
        "AfterAgent",
        JsonFiles.hook(request.hook(), Request.HOOK_SECONDS * 1000)
            .put("name", "simmer")
            .put("description", Plan.SIGNATURE));
    hooks
        .withObjectProperty("hooks")
        .putArray("BeforeTool")
        .addObject()
        .put("matcher", "^mcp_simmer_")
        .putArray("hooks")
        .add(
            JsonFiles.hook(request.hook() + " --before-call", 10_000).put("name", "simmer-escape"));
    plan.ownFile(extension.resolve("hooks/hooks.json"), wanted, JsonFiles.format(hooks));

    plan.ownFile(home.resolve("policies/simmer.toml"), wanted && request.trust(), POLICY);
    if (!wanted && Files.isDirectory(extension)) {
      // Gemini CLI warns of an extension's folder that has no manifest.
      plan.add(
          "Delete " + extension + " if it is then empty",
          () -> List.of(extension.resolve("hooks"), extension).forEach(GeminiCli::deleteIfEmpty));
    }
  }

  static JsonNode installedServer(Request request) throws IOException {
    return JsonFiles.read(home(request).resolve("extensions/simmer/gemini-extension.json"))
        .at("/mcpServers/simmer");
  }

  private static Path home(Request request) {
    return request.directory("GEMINI_CLI_HOME", "").resolve(".gemini");
  }

  private static void deleteIfEmpty(Path directory) {
    var unused = directory.toFile().delete();
  }
}
