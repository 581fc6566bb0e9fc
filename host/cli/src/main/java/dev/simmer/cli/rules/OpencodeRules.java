package dev.simmer.cli.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.simmer.cli.internal.SettingsFile;
import dev.simmer.guard.ShellCommand;
import dev.simmer.mcp.McpEndpoint;
import dev.simmer.sdk.ToolCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The permissions of opencode, which its plugin passes on before each call. They are a list with an
 * entry for each session that may be calling: its project's folder, and its rules in opencode's own
 * form, of which the last that matches decides.
 */
record OpencodeRules(Surroundings around) implements ShellRules {
  /** The programs whose arguments opencode holds against its rules for other directories. */
  private static final Set<String> FILE_PROGRAMS =
      Set.of("cat", "cd", "chmod", "chown", "cp", "mkdir", "mv", "rm", "touch");

  @Override
  public String application() {
    return "opencode";
  }

  @Override
  public boolean showsQuestions() {
    return false;
  }

  @Override
  public List<Objection> objections(ToolCall call) throws IOException {
    Optional<Path> input = call.attribute(McpEndpoint.HOOK_INPUT);
    JsonNode sessions = input.isEmpty() ? null : SettingsFile.read(input.get()).content();
    if (sessions == null || sessions.isEmpty()) {
      throw new IOException("Simmer's plugin for opencode did not pass them on");
    }
    List<Objection> found = new ArrayList<>();
    for (JsonNode session : sessions) {
      // If opencode has asked its user about this very call, only what is denied remains.
      boolean asked =
          rulesFor("simmer_" + call.tool(), session).stream()
              .findFirst()
              .filter(rule -> decision(rule) == Decision.ASK)
              .isPresent();
      List<Objection> objections = new ArrayList<>(Rule.judge(shellRules(session), call));
      objections.addAll(otherDirectories(session, call));
      objections.stream()
          .filter(each -> !asked || each.decision() == Decision.DENY)
          .forEach(found::add);
    }
    return found;
  }

  private static List<Rule> shellRules(JsonNode session) {
    List<Rule> rules = new ArrayList<>();
    for (JsonNode rule : rulesFor("bash", session)) {
      String pattern = rule.path("pattern").asText();
      String unquoted = pattern.replaceAll("[\"']", "");
      rules.add(
          new Rule(
              decision(rule),
              "bash: " + pattern,
              pattern.equals("*")
                  ? null
                  : command -> Wildcard.matches(unquoted, command.toString())));
    }
    return rules;
  }

  private List<Objection> otherDirectories(JsonNode session, ToolCall call) {
    Path start = around.directoryOf(call);
    List<Path> paths = new ArrayList<>(List.of(start));
    for (ShellCommand command : ShellCommand.allIn(call)) {
      if (FILE_PROGRAMS.contains(command.words().get(0))) {
        command.words().stream().skip(1).forEach(word -> paths.add(around.resolve(start, word)));
      }
    }
    paths.removeIf(path -> path.startsWith(session.path("project").asText()));
    List<Objection> found = new ArrayList<>();
    for (Path path : paths) {
      String contents = (Files.isDirectory(path) ? path : path.getParent()) + "/*";
      rulesFor("external_directory", session).stream()
          .filter(rule -> Wildcard.matches(rule.path("pattern").asText(), contents))
          .findFirst()
          .map(OpencodeRules::decision)
          .filter(decision -> decision != Decision.ALLOW)
          .ifPresent(
              decision ->
                  found.add(
                      Objection.ofRule(decision, Rule.quote(path, call), "external_directory")));
    }
    return found;
  }

  /** Returns the rules for one permission, with the one that decides first. */
  private static List<JsonNode> rulesFor(String permission, JsonNode session) {
    return Lists.reverse(
        session
            .path("rules")
            .valueStream()
            .filter(rule -> Wildcard.matches(rule.path("permission").asText(), permission))
            .toList());
  }

  private static Decision decision(JsonNode rule) {
    return Decision.valueOf(Ascii.toUpperCase(rule.path("action").asText()));
  }
}
