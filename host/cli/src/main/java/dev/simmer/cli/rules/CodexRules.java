package dev.simmer.cli.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.simmer.cli.internal.SettingsFile;
import dev.simmer.guard.ShellCommand;
import dev.simmer.mcp.McpEndpoint;
import dev.simmer.sdk.Launch;
import dev.simmer.sdk.ToolCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Codex's rules and sandbox. Codex's own program applies both, so neither is translated. */
final class CodexRules implements ShellRules {
  /** Codex describes its sandbox in each call to a server that declares this capability. */
  static final String SANDBOX_STATE = "codex/sandbox-state-meta";

  private final Surroundings around;
  private final String program;
  private volatile @Nullable JsonNode sandbox;

  CodexRules(Surroundings around) {
    this.around = around;
    // The codex on the PATH may be a script, which would not pass a command's descriptors on.
    String parent = around.commandLine().get(0);
    program = parent.matches(".*/codex[^/]*") ? parent : "codex";
  }

  @Override
  public String application() {
    return "Codex";
  }

  @Override
  public boolean showsQuestions() {
    return true;
  }

  @Override
  public List<Objection> objections(ToolCall call) throws IOException {
    JsonNode meta =
        SettingsFile.JSON.valueToTree(call.attribute(McpEndpoint.REQUEST_META).orElse(""));
    List<Objection> found = new ArrayList<>();
    if (meta.hasNonNull(SANDBOX_STATE)) {
      sandbox = meta.get(SANDBOX_STATE);
    } else {
      found.add(
          Objection.cannotApply("Codex's sandbox, which this version of Codex does not describe"));
    }
    List<Path> ruleFiles = new ArrayList<>();
    List<SettingsFile> settings = new ArrayList<>();
    for (Path layer : layers()) {
      ruleFiles.addAll(SettingsFile.list(layer.resolve("rules"), ".rules"));
      for (String name : List.of("hooks.json", "config.toml", "requirements.toml")) {
        settings.add(SettingsFile.read(layer.resolve(name)));
      }
    }
    found.addAll(check(call, ruleFiles));
    found.addAll(ShellHooks.PRE_TOOL_USE.objections(settings, call.tool()));
    if (!SettingsFile.last(settings, "/features/shell_tool").asBoolean(true)) {
      found.add(Objection.ofRule(Decision.DENY, "Every command", "features.shell_tool = false"));
    }
    if (SettingsFile.last(settings, "/approval_policy").asText().equals("untrusted")) {
      found.add(Objection.ofRule(Decision.ASK, "Every command", "approval_policy = untrusted"));
    }
    if (!SettingsFile.last(settings, "/rules/prefix_rules").isEmpty()) {
      found.add(Objection.cannotApply("the rules in Codex's requirements.toml"));
    }
    return found;
  }

  /** Puts a process in the sandbox that Codex described last. */
  Launch confine(Launch launch) {
    JsonNode state = sandbox;
    if (state == null || state.at("/permissionProfile/type").asText().equals("disabled")) {
      return launch;
    }
    // Codex starts a command in the folder that the state makes writable, so that must not change.
    List<String> command =
        new ArrayList<>(
            List.of(program, "sandbox", "--sandbox-state-json", state.toString(), "--"));
    command.addAll(
        List.of("/bin/sh", "-c", "cd -- \"$0\" && exec \"$@\"", launch.directory().toString()));
    command.addAll(launch.command());
    return launch.withCommand(command);
  }

  private List<Objection> check(ToolCall call, List<Path> ruleFiles) throws IOException {
    List<String> checker = new ArrayList<>(List.of(program, "execpolicy", "check"));
    StringBuilder rules = new StringBuilder();
    for (Path file : ruleFiles) {
      checker.add("--rules=" + file);
      rules.append(Files.readString(file));
    }
    checker.add("--");
    List<Objection> found = new ArrayList<>();
    if (rules.indexOf("forbidden") < 0 && rules.indexOf("prompt") < 0) {
      return found;
    }
    for (ShellCommand command : ShellCommand.allIn(call)) {
      // Each check starts a process, and a rule begins with its program's name.
      if (rules.indexOf(command.words().get(0)) >= 0) {
        for (JsonNode match : matches(checker, command)) {
          String decision = match.path("decision").asText();
          if (!decision.equals("allow")) {
            found.add(
                Objection.ofRule(
                    decision.equals("prompt") ? Decision.ASK : Decision.DENY,
                    Rule.quote(command, call),
                    String.join(" ", SettingsFile.texts(match.path("matchedPrefix")))));
          }
        }
      }
    }
    return found;
  }

  private static List<JsonNode> matches(List<String> checker, ShellCommand command)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(checker));
    builder.command().addAll(command.words());
    Process process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    process.getOutputStream().close();
    JsonNode answer = SettingsFile.JSON.readTree(process.getInputStream());
    if (!answer.has("matchedRules")) {
      throw new IOException("codex execpolicy check failed on them");
    }
    return answer.findValues("prefixRuleMatch");
  }

  private List<Path> layers() throws IOException {
    List<Path> layers = new ArrayList<>(List.of(around.system().resolve("etc/codex")));
    layers.add(around.pathIn("CODEX_HOME", around.home().resolve(".codex")));
    around.projectFolders().forEach(folder -> layers.add(folder.resolve(".codex")));
    return layers.stream().distinct().toList();
  }
}
