package dev.simmer.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sets up opencode or pi with a bundled script, below a line that holds the server's command. */
final class Script {
  private static final Pattern SETUP = Pattern.compile("(?m)^const setup = (\\{.*\\});");

  private Script() {}

  static void plan(Request request, Plan plan) throws IOException {
    ObjectNode setup = JsonFiles.server(request).put("trust", request.trust());
    String script =
        Resources.toString(
            Resources.getResource(Script.class, request.application() + ".js"), UTF_8);
    plan.ownFile(
        file(request),
        !request.remove(),
        "// %s, which replaces any change.\nconst setup = %s;\n\n%s"
            .formatted(Plan.SIGNATURE, setup, script));
  }

  static JsonNode installedServer(Request request) throws IOException {
    Path file = file(request);
    Matcher line = SETUP.matcher(Files.exists(file) ? Files.readString(file) : "");
    return line.find() ? JsonFiles.JSON.readTree(line.group(1)) : JsonFiles.JSON.missingNode();
  }

  private static Path file(Request request) {
    return request.application() == Application.PI
        ? request.directory("PI_CODING_AGENT_DIR", ".pi/agent").resolve("extensions/simmer.js")
        : request.directory("XDG_CONFIG_HOME", ".config").resolve("opencode/plugins/simmer.js");
  }
}
