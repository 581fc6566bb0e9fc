package dev.simmer.cli.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.simmer.cli.internal.SettingsFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Sets up Codex: the hook in {@code hooks.json}, and the rest through Codex's own editor. */
final class Codex {
  private static final String SERVER = "mcp_servers.simmer";
  private static final String APPROVAL = "default_tools_approval_mode";

  /** Codex gives a server hardly any variable that its entry does not name. */
  private static final List<String> VARIABLES =
      List.of(
          "CODEX_HOME",
          "JAVA_HOME",
          "SSH_AUTH_SOCK",
          "XDG_CACHE_HOME",
          "XDG_CONFIG_HOME",
          "XDG_DATA_HOME",
          "XDG_RUNTIME_DIR",
          "XDG_STATE_HOME");

  private Codex() {}

  static void plan(Request request, Plan plan) throws IOException {
    Path home = home(request);
    Path config = home.resolve("config.toml");
    ObjectNode hook = JsonFiles.hook(request.hook(), Request.HOOK_SECONDS);
    if (request.remove()) {
      // First, because Codex can name the hook's trust only while the hook exists.
      plan.add(
          "Have Codex remove " + SERVER + " and its trust in Simmer's hook from " + config,
          () -> remove(request));
      plan.editJson(
          home.resolve("hooks.json"),
          "remove Simmer's Stop hook",
          hooks -> JsonFiles.setHook(hooks, "Stop", null));
      return;
    }
    ObjectNode server = server(request);
    plan.editJson(
        home.resolve("hooks.json"),
        "set the Stop hook " + hook,
        hooks -> {
          var unused = request.command("codex"); // Fails before a hook is written for nobody.
          JsonFiles.setHook(hooks, "Stop", hook);
        });
    plan.add(
        "Have Codex set %s in %s to %s%s"
            .formatted(SERVER, config, server, request.trust() ? ", and trust the hook" : ""),
        () -> install(request, server));
  }

  static JsonNode installedServer(Request request) throws IOException {
    return SettingsFile.read(home(request).resolve("config.toml"))
        .content()
        .at("/mcp_servers/simmer");
  }

  private static Path home(Request request) {
    return request.directory("CODEX_HOME", ".codex");
  }

  private static ObjectNode server(Request request) {
    ObjectNode server =
        JsonFiles.server(request)
            // Without this, Codex may send its first request before it has the tools.
            .put("required", true)
            .put("startup_timeout_sec", 60)
            .put("tool_timeout_sec", 3600);
    Stream.concat(
            VARIABLES.stream(),
            request.environment().keySet().stream().filter(name -> name.startsWith("SIMMER_")))
        .sorted()
        .forEach(server.putArray("env_vars")::add);
    return request.trust() ? server.put(APPROVAL, "approve") : server;
  }

  private static void install(Request request, ObjectNode server) throws IOException {
    try (CodexAppServer codex = new CodexAppServer(request)) {
      codex.merge(SERVER, server);
      if (!request.trust()) {
        codex.delete(SERVER + "." + APPROVAL);
        return;
      }
      for (JsonNode hook : ownHooks(codex)) {
        codex.merge(
            trustOf(hook),
            JsonFiles.JSON.createObjectNode().set("trusted_hash", hook.get("currentHash")));
      }
    }
  }

  private static void remove(Request request) throws IOException {
    try (CodexAppServer codex = new CodexAppServer(request)) {
      codex.delete(SERVER);
      for (JsonNode hook : ownHooks(codex)) {
        codex.delete(trustOf(hook));
      }
    }
  }

  /** A project's hook that only looks like Simmer's is not the user's, and gets no trust. */
  private static List<JsonNode> ownHooks(CodexAppServer codex) throws IOException {
    return codex
        .hooks()
        .valueStream()
        .filter(hook -> JsonFiles.isOurs(hook) && hook.path("source").asText().equals("user"))
        .toList();
  }

  /** The key holds dots, so it is quoted. */
  private static String trustOf(JsonNode hook) {
    return "hooks.state." + hook.get("key");
  }
}
