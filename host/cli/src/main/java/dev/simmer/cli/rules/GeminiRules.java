package dev.simmer.cli.rules;

import static dev.simmer.cli.rules.Decision.ALLOW;
import static dev.simmer.cli.rules.Decision.ASK;
import static dev.simmer.cli.rules.Decision.DENY;
import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.simmer.cli.internal.SettingsFile;
import dev.simmer.guard.ShellCommand;
import dev.simmer.sdk.ToolCall;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gemini CLI's policies for {@code run_shell_command}, and its settings for that tool. */
record GeminiRules(Surroundings around) implements ShellRules {
  private static final String SHELL = "run_shell_command";
  private static final Pattern IN_SETTINGS =
      Pattern.compile("(?:" + SHELL + "|ShellTool)(?:\\((.+)\\))?");
  private static final ShellHooks HOOKS = new ShellHooks("BeforeTool", SHELL, "mcp_simmer_");

  /** Simmer's tools are not offered in Plan Mode, and it cannot tell these modes apart. */
  private static final Set<String> MODES = Set.of("default", "autoEdit", "yolo");

  @Override
  public String application() {
    return "Gemini CLI";
  }

  @Override
  public boolean showsQuestions() {
    return false;
  }

  @Override
  public List<Objection> objections(ToolCall call) throws IOException {
    List<SettingsFile> settings = settings();
    List<Objection> found = new ArrayList<>(Rule.judge(policies(settings), call));
    found.addAll(Rule.judge(toolLists(settings), call));
    List<SettingsFile> withHooks = new ArrayList<>(settings);
    withHooks.addAll(SettingsFile.readAll(inExtensions("hooks/hooks.json")));
    found.addAll(HOOKS.objections(withHooks, call.tool()));
    return found;
  }

  /** Gemini CLI's other sandbox holds the whole application, and so holds Simmer already. */
  @Override
  public Optional<Confinement> confinement() throws IOException {
    List<SettingsFile> settings = settings();
    if (!SettingsFile.last(settings, "/security/toolSandboxing").asBoolean()) {
      return Optional.empty();
    }
    return Optional.of(
        new Confinement(
            around.directory().resolve(".gemini"),
            paths(settings, "/tools/sandboxAllowedPaths"),
            List.of(),
            List.of(),
            List.of(),
            SettingsFile.last(settings, "/tools/sandboxNetworkAccess").asBoolean()));
  }

  private static List<Rule> toolLists(List<SettingsFile> settings) {
    List<Rule> rules = new ArrayList<>();
    settings.forEach(file -> rules.addAll(listed(DENY, file.texts("/tools/exclude"))));
    settings.forEach(file -> rules.addAll(listed(ASK, file.texts("/tools/confirmationRequired"))));
    JsonNode core = SettingsFile.last(settings, "/tools/core");
    if (core.isArray()) {
      rules.addAll(listed(ALLOW, SettingsFile.texts(core)));
      rules.add(new Rule(DENY, "tools.core", null));
    }
    return rules;
  }

  private static List<Rule> listed(Decision decision, List<String> tools) {
    return tools.stream()
        .map(IN_SETTINGS::matcher)
        .filter(Matcher::matches)
        .map(
            tool ->
                new Rule(
                    decision,
                    tool.group(),
                    tool.group(1) == null ? null : startsWith(tool.group(1))))
        .toList();
  }

  /** Returns the rules in the order in which Gemini CLI tries them: by tier, then by priority. */
  private List<Rule> policies(List<SettingsFile> settings) throws IOException {
    List<Path> admin = paths(settings, "/adminPolicyPaths", "--admin-policy");
    systemFolders().forEach(folder -> admin.add(folder.resolve("policies")));
    List<Path> user = paths(settings, "/policyPaths", "--policy");
    user.add(home().resolve("policies"));
    List<Rule> rules = tier(admin);
    rules.addAll(tier(user));
    // Neither a project nor an extension may loosen the rules of another.
    List<Path> others = inExtensions("policies");
    others.add(around.directory().resolve(".gemini/policies"));
    tier(others).stream().filter(rule -> rule.decision() != ALLOW).forEach(rules::add);
    return rules;
  }

  private static List<Rule> tier(List<Path> places) throws IOException {
    List<JsonNode> entries = new ArrayList<>();
    for (Path place : places) {
      for (SettingsFile file : SettingsFile.readAll(SettingsFile.list(place, ".toml"))) {
        file.content()
            .path("rule")
            .valueStream()
            .filter(GeminiRules::mayApply)
            .forEach(entries::add);
      }
    }
    entries.sort(
        comparing((JsonNode entry) -> entry.path("priority").asInt())
            .thenComparing(GeminiRules::decision)
            .reversed());
    List<Rule> rules = new ArrayList<>();
    entries.forEach(entry -> rules.addAll(rules(entry)));
    return rules;
  }

  /** Where Simmer cannot test a rule's condition, it assumes whichever is stricter. */
  private static boolean mayApply(JsonNode entry) {
    List<String> tools = SettingsFile.texts(entry.path("toolName"));
    List<String> modes = SettingsFile.texts(entry.path("modes"));
    if (entry.has("mcpName")
        || entry.has("toolAnnotations")
        || !(tools.isEmpty() || tools.contains(SHELL) || tools.contains("*"))) {
      return false;
    }
    return decision(entry) == ALLOW
        ? (modes.isEmpty() || modes.containsAll(MODES))
            && !entry.has("subagent")
            && !entry.has("interactive")
        : modes.isEmpty() || modes.stream().anyMatch(MODES::contains);
  }

  private static List<Rule> rules(JsonNode entry) {
    Decision decision = decision(entry);
    if (entry.has("commandPrefix")) {
      return SettingsFile.texts(entry.get("commandPrefix")).stream()
          .map(prefix -> new Rule(decision, prefix, startsWith(prefix)))
          .toList();
    }
    String regex =
        entry.has("commandRegex")
            ? "\"command\":\"" + entry.get("commandRegex").asText()
            : entry.path("argsPattern").asText();
    if (regex.isEmpty()) {
      return List.of(new Rule(decision, SHELL, null));
    }
    Predicate<String> arguments = Pattern.compile(regex).asPredicate();
    return List.of(
        new Rule(
            decision,
            regex,
            command ->
                arguments.test("{\"command\":" + TextNode.valueOf(command.toString()) + "}")));
  }

  private static Decision decision(JsonNode entry) {
    return switch (entry.path("decision").asText()) {
      case "allow" -> ALLOW;
      case "ask_user" -> ASK;
      default -> DENY;
    };
  }

  private static Predicate<ShellCommand> startsWith(String prefix) {
    return command -> (command + " ").startsWith(prefix.strip() + " ");
  }

  private List<SettingsFile> settings() throws IOException {
    List<Path> files = new ArrayList<>();
    systemFolders()
        .forEach(
            folder ->
                files.add(
                    around.pathIn(
                        "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
                        folder.resolve("system-defaults.json"))));
    files.add(home().resolve("settings.json"));
    files.add(around.directory().resolve(".gemini/settings.json"));
    systemFolders()
        .forEach(
            folder ->
                files.add(
                    around.pathIn(
                        "GEMINI_CLI_SYSTEM_SETTINGS_PATH", folder.resolve("settings.json"))));
    return SettingsFile.readAll(files);
  }

  private List<Path> paths(List<SettingsFile> settings, String pointer, String... options) {
    List<String> texts = new ArrayList<>();
    settings.forEach(file -> texts.addAll(file.texts(pointer)));
    around.option(options).forEach(list -> texts.addAll(List.of(list.split(","))));
    return new ArrayList<>(
        texts.stream().map(text -> around.resolve(around.directory(), text)).toList());
  }

  private List<Path> inExtensions(String name) throws IOException {
    return new ArrayList<>(
        SettingsFile.list(home().resolve("extensions"), "").stream()
            .map(folder -> folder.resolve(name))
            .toList());
  }

  private List<Path> systemFolders() {
    return around.systemFolders("gemini-cli", "GeminiCli").toList();
  }

  private Path home() {
    return around.pathIn("GEMINI_CLI_HOME", around.home()).resolve(".gemini");
  }
}
