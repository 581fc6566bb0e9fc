package dev.simmer.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.util.List;

/** Sets up Claude Code: the server through {@code claude mcp}, and the rest in its settings. */
final class ClaudeCode {
  private static final String HOME_VARIABLE = "CLAUDE_CONFIG_DIR";
  private static final JsonNode EVERY_TOOL = TextNode.valueOf("mcp__simmer__*");

  /** By default Claude Code ends a run once its Stop hook has woken the model 8 times in a row. */
  private static final String WAKE_CAP = "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP";

  private static final String WAKES_TO_KEEP_WARM = "101";

  private ClaudeCode() {}

  static void plan(Request request, Plan plan) throws IOException {
    planServer(request, plan);

    // Claude Code runs such a hook in the background if it is interactive, and waits for it if not.
    ObjectNode hook = JsonFiles.hook(request.hook(), Request.HOOK_SECONDS).put("asyncRewake", true);
    ObjectNode atStart = JsonFiles.hook(request.hook() + " --at-start", 10);
    boolean trusted = request.trust() && !request.remove();
    boolean warm = request.options().contains("--keep-warm") && !request.remove();
    plan.editJson(
        request.directory(HOME_VARIABLE, ".claude").resolve("settings.json"),
        request.remove()
            ? "remove Simmer's hooks and permission"
            : "set the Stop hook %s and the SessionStart hook %s%s%s"
                .formatted(
                    hook,
                    atStart,
                    trusted ? ", and allow " + EVERY_TOOL : "",
                    warm ? ", and raise " + WAKE_CAP : ""),
        settings -> {
          JsonFiles.setHook(settings, "Stop", request.remove() ? null : hook);
          JsonFiles.setHook(settings, "SessionStart", request.remove() ? null : atStart);
          JsonFiles.setItem(
              settings, "permissions", "allow", EVERY_TOOL::equals, trusted ? EVERY_TOOL : null);
          setWakeCap(settings, warm);
        });
  }

  /** A value that the user has chosen stays, and the server keeps within it. */
  private static void setWakeCap(ObjectNode settings, boolean raised) {
    JsonNode cap = settings.path("env").path(WAKE_CAP);
    if (raised && cap.isMissingNode()) {
      settings.withObjectProperty("env").put(WAKE_CAP, WAKES_TO_KEEP_WARM);
    } else if (!raised && cap.asText().equals(WAKES_TO_KEEP_WARM)) {
      if (settings.withObjectProperty("env").<ObjectNode>without(WAKE_CAP).isEmpty()) {
        settings.remove("env");
      }
    }
  }

  static JsonNode installedServer(Request request) throws IOException {
    return JsonFiles.read(request.directory(HOME_VARIABLE, "").resolve(".claude.json"))
        .at("/mcpServers/simmer");
  }

  private static void planServer(Request request, Plan plan) throws IOException {
    JsonNode present = installedServer(request);
    ObjectNode own = JsonFiles.server(request).put("alwaysLoad", true);
    ObjectNode server = JsonFiles.JSON.createObjectNode();
    if (present instanceof ObjectNode earlier) {
      server.setAll(earlier);
    }
    server.setAll(own);
    if (!request.remove() && server.equals(present)) {
      return;
    }
    if (!present.isMissingNode()) {
      plan.add("Run claude mcp remove --scope user simmer", () -> mcp(request, "remove"));
    }
    if (!request.remove()) {
      // The description leaves out what the user added to the entry, which may hold a secret.
      plan.add(
          "Run claude mcp add-json --scope user simmer " + own,
          () -> mcp(request, "add-json", server.toString()));
    }
  }

  private static void mcp(Request request, String verb, String... more)
      throws IOException, InterruptedException {
    ProcessBuilder command = request.command("claude", "mcp", verb, "--scope", "user", "simmer");
    command.command().addAll(List.of(more));
    Process claude = command.redirectErrorStream(true).start();
    claude.getOutputStream().close();
    String output = new String(claude.getInputStream().readAllBytes(), UTF_8);
    if (claude.waitFor() != 0) {
      throw new SetupException("claude mcp " + verb + " failed: " + output);
    }
  }
}
