package dev.simmer.cli.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The coding agents that {@code simmer setup} knows. */
public enum Application {
  CLAUDE,
  CODEX,
  GEMINI,
  OPENCODE,
  PI;

  /**
   * Recognises the application that started a server whose entry was written by hand or by an
   * earlier release. The rules of opencode and pi come through a companion, so those are left out.
   */
  public static Optional<Application> ofCommandLine(List<String> words) {
    String program = words.get(0);
    if (program.matches(".*/claude(\\.exe|/versions/[^/]+)?")) {
      return Optional.of(CLAUDE);
    } else if (program.matches(".*/codex(-[^/]+)?")) {
      return Optional.of(CODEX);
    }
    Optional<String> script =
        words.stream().skip(1).filter(word -> !word.startsWith("-")).findFirst();
    return script.filter(path -> path.matches(".*/gemini(\\.js)?")).map(path -> GEMINI);
  }

  /** Returns the command by which the application starts Simmer, or nothing if it has none. */
  public List<String> serverCommand(Map<String, String> environment) throws IOException {
    Request request = Request.toRead(this, environment);
    JsonNode server =
        switch (this) {
          case CLAUDE -> ClaudeCode.installedServer(request);
          case CODEX -> Codex.installedServer(request);
          case GEMINI -> GeminiCli.installedServer(request);
          case OPENCODE, PI -> Script.installedServer(request);
        };
    return server.has("command")
        ? Stream.concat(Stream.of(server.get("command")), server.path("args").valueStream())
            .map(JsonNode::asText)
            .toList()
        : List.of();
  }

  /** Returns whether the application can ask its user before it calls a tool. */
  public boolean asksForApproval() {
    return this != PI;
  }

  /** Returns the name that the command line uses. */
  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
