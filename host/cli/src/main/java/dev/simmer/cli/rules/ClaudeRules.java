package dev.simmer.cli.rules;

import static dev.simmer.cli.rules.Decision.ALLOW;
import static dev.simmer.cli.rules.Decision.ASK;
import static dev.simmer.cli.rules.Decision.DENY;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.simmer.cli.internal.SettingsFile;
import dev.simmer.sdk.ToolCall;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Claude Code's permissions, from all of its settings files and from its command line. */
record ClaudeRules(Surroundings around) implements ShellRules {
  private static final Pattern RULE = Pattern.compile("(?s)([^(]*?)\\s*(?:\\((.*)\\))?");
  private static final Pattern RULE_IN_OPTION = Pattern.compile("[^\\s,(]+(\\([^)]*\\))?");

  /** A rule such as {@code Bash(rm *)}. Without parentheses, its specifier is a star. */
  record Permission(Decision decision, String text, String tool, String specifier, Path file) {}

  @Override
  public String application() {
    return "Claude Code";
  }

  @Override
  public boolean showsQuestions() {
    return true;
  }

  @Override
  public List<Objection> objections(ToolCall call) throws IOException {
    List<SettingsFile> files = settings();
    List<Permission> permissions = permissions(files, DENY, ASK);
    List<Rule> rules = new ArrayList<>(shellRules(permissions, call));
    if (SettingsFile.last(files, "/permissions/defaultMode").asText().equals("dontAsk")) {
      rules.addAll(shellRules(permissions(files, ALLOW), call));
      rules.add(new Rule(DENY, "dontAsk", null));
    }
    ClaudePaths paths = new ClaudePaths(around, files, permissions);
    List<Objection> found = new ArrayList<>(Rule.judge(rules, call));
    found.addAll(paths.objections(call));
    found.addAll(ShellHooks.PRE_TOOL_USE.objections(withPluginHooks(files), call.tool()));
    return found;
  }

  @Override
  public Optional<Confinement> confinement() throws IOException {
    List<SettingsFile> files = settings();
    return new ClaudePaths(around, files, permissions(files, DENY)).confinement();
  }

  private static List<Rule> shellRules(List<Permission> permissions, ToolCall call) {
    return permissions.stream()
        .filter(permission -> Wildcard.matches(Ascii.toLowerCase(permission.tool()), "bash"))
        .map(permission -> shellRule(permission, call))
        .toList();
  }

  private static Rule shellRule(Permission permission, ToolCall call) {
    String pattern = permission.specifier().replaceFirst(":\\*$", " *").replaceAll("\\s+", " ");
    String unquoted = pattern.replaceAll("[\"']", "");
    boolean allows = permission.decision() == ALLOW;
    // A rule may span commands, as `curl * | sh` does, or name an argument of the tool.
    boolean wholeCall =
        (pattern.matches(".*[|;&<>].*")
                && call.commands().stream()
                    .anyMatch(text -> Wildcard.matches(pattern, text.strip())))
            || pattern.equals("run_in_background:" + call.arguments().get("run_in_background"));
    return new Rule(
        permission.decision(),
        permission.text(),
        pattern.equals("*") || (wholeCall && !allows)
            ? null
            : command ->
                Wildcard.matches(unquoted, command.toString())
                    || (!allows && command.matches(unquoted)));
  }

  private static List<Permission> permissions(List<SettingsFile> files, Decision... decisions) {
    List<Permission> found = new ArrayList<>();
    for (Decision decision : decisions) {
      for (SettingsFile file : files) {
        for (String text : file.texts("/permissions/" + Ascii.toLowerCase(decision.name()))) {
          Matcher rule = RULE.matcher(text);
          if (rule.matches()) {
            String specifier =
                rule.group(2) == null || rule.group(2).isBlank() ? "*" : rule.group(2);
            found.add(
                new Permission(decision, text, rule.group(1), specifier.strip(), file.path()));
          }
        }
      }
    }
    return found;
  }

  /** Returns the settings from the weakest to the strongest. */
  private List<SettingsFile> settings() throws IOException {
    List<Path> own = new ArrayList<>(List.of(home().resolve("settings.json")));
    for (Path folder : around.projectFolders()) {
      own.add(folder.resolve(".claude/settings.json"));
      own.add(folder.resolve(".claude/settings.local.json"));
    }
    List<Path> managed = new ArrayList<>(List.of(home().resolve("remote-settings.json")));
    for (Path folder : around.systemFolders("claude-code", "ClaudeCode").toList()) {
      managed.add(folder.resolve("managed-settings.json"));
      managed.addAll(SettingsFile.list(folder.resolve("managed-settings.d"), ".json"));
    }
    List<SettingsFile> files = SettingsFile.readAll(own);
    files.addAll(commandLine());
    files.addAll(SettingsFile.readAll(managed));
    return files;
  }

  private List<SettingsFile> commandLine() throws IOException {
    Path origin = around.directory().resolve("its command line");
    List<SettingsFile> files = new ArrayList<>();
    for (String value : around.option("--settings").stream().limit(1).toList()) {
      files.add(
          value.strip().startsWith("{")
              ? new SettingsFile(origin, SettingsFile.JSON.readTree(value))
              : SettingsFile.read(around.resolve(around.directory(), value)));
    }
    ObjectNode flags = SettingsFile.JSON.createObjectNode();
    ObjectNode permissions = flags.putObject("permissions");
    rulesIn("--allowedTools", "--allowed-tools").forEach(permissions.putArray("allow")::add);
    rulesIn("--disallowedTools", "--disallowed-tools").forEach(permissions.putArray("deny")::add);
    if (!around.option("--tools").isEmpty()
        && rulesIn("--tools").stream().noneMatch(tool -> tool.matches("Bash|default"))) {
      permissions.withArrayProperty("deny").add("Bash");
    }
    around.option("--permission-mode").stream()
        .findFirst()
        .ifPresent(mode -> permissions.put("defaultMode", mode));
    files.add(new SettingsFile(origin, flags));
    return files;
  }

  private List<String> rulesIn(String... options) {
    return RULE_IN_OPTION
        .matcher(String.join(" ", around.option(options)))
        .results()
        .map(MatchResult::group)
        .toList();
  }

  private List<SettingsFile> withPluginHooks(List<SettingsFile> settings) throws IOException {
    List<SettingsFile> files = new ArrayList<>(settings);
    SettingsFile installed = SettingsFile.read(home().resolve("plugins/installed_plugins.json"));
    for (var plugin : installed.content().path("plugins").properties()) {
      if (SettingsFile.last(settings, "/enabledPlugins/" + plugin.getKey()).asBoolean()) {
        for (String folder : plugin.getValue().findValuesAsText("installPath")) {
          files.add(SettingsFile.read(Path.of(folder, "hooks/hooks.json")));
        }
      }
    }
    return files;
  }

  private Path home() {
    return around.pathIn("CLAUDE_CONFIG_DIR", around.home().resolve(".claude"));
  }
}
