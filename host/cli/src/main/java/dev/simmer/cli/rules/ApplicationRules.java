package dev.simmer.cli.rules;

import static java.util.stream.Collectors.joining;

import dev.simmer.cli.internal.SettingsFile;
import dev.simmer.host.Host;
import dev.simmer.host.config.Setting;
import dev.simmer.mcp.McpEndpoint;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolPlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A plugin that holds every tool which runs or types a command to the rules of the application that
 * started the server. What Simmer cannot apply needs a person's approval.
 */
public final class ApplicationRules implements ToolPlugin, ToolHook {
  private final ShellRules rules;

  /** The bounds that the sandbox was given. They are in the prompt, so they stay as they are. */
  private final Optional<Confinement> confinement;

  private volatile boolean sandboxed;

  private ApplicationRules(ShellRules rules) {
    this.rules = rules;
    confinement = confinementAtStart(rules);
  }

  /** Returns the rules of Claude Code. */
  public static ApplicationRules ofClaude(Surroundings around) {
    return new ApplicationRules(new ClaudeRules(around));
  }

  /** Returns the rules of Codex, for which {@code endpoint} asks Codex to describe its sandbox. */
  public static ApplicationRules ofCodex(Surroundings around, McpEndpoint.Builder endpoint) {
    endpoint.experimentalCapability(CodexRules.SANDBOX_STATE);
    return new ApplicationRules(new CodexRules(around));
  }

  /** Returns the rules of Gemini CLI. */
  public static ApplicationRules ofGemini(Surroundings around) {
    return new ApplicationRules(new GeminiRules(around));
  }

  /** Returns the rules of opencode. */
  public static ApplicationRules ofOpencode(Surroundings around) {
    return new ApplicationRules(new OpencodeRules(around));
  }

  /**
   * Returns the settings that turn Simmer's sandbox on, if the application's is on and this system
   * has one. They add the application's paths to those in the {@code own} settings of Simmer.
   */
  public List<Setting> sandboxSettings(Supplier<List<Setting>> own) throws IOException {
    if (confinement.isEmpty() || !System.getProperty("os.name").equals("Linux")) {
      return List.of();
    }
    Confinement bounds = confinement.get();
    // Only what exists can be made read-only, and a command must not write settings of its own.
    var unused = bounds.settingsFolder().toFile().mkdir();
    List<Path> readOnly = new ArrayList<>(bounds.readOnly());
    readOnly.add(bounds.settingsFolder());
    List<Setting> present = own.get();
    return List.of(
        Setting.of("sandbox.enabled", true, origin()),
        Setting.of("sandbox.network", bounds.network(), origin()),
        extended("sandbox.writable", present, bounds.writable()),
        extended("sandbox.readable", present, readOnly));
  }

  /** Learns whether the sandbox is really on, since the managed file can keep it off. */
  public void started(Host host) {
    sandboxed = isSandboxed(host.settings());
  }

  /** Returns whether these settings of Simmer's turn its sandbox on. */
  public static boolean isSandboxed(List<Setting> settings) {
    return settings.stream()
        .anyMatch(
            setting -> setting.key().equals("sandbox.enabled") && setting.json().equals("true"));
  }

  @Override
  public void register(Registry registry) {
    registry.addHook(this);
    if (rules instanceof CodexRules codex) {
      registry.addCommandWrapper(codex::confine);
    }
    confinement.ifPresent(
        bounds -> {
          bounds.hidden().forEach(registry::addPrivatePath);
          registry.hideVariables(bounds.hiddenVariables()::contains);
        });
  }

  @Override
  public void check(ToolCall call) {
    List<Objection> objections = objections(call);
    Optional<Objection> denial =
        objections.stream().filter(each -> each.decision() == Decision.DENY).findFirst();
    if (denial.isPresent()) {
      throw refusal(denial.get(), "Go on without it, or ask the user.");
    }
    if (!objections.isEmpty() && !rules.showsQuestions()) {
      throw refusal(
          objections.get(0),
          "Simmer cannot ask the user here, so use your own shell tool for this.");
    }
  }

  @Override
  public Optional<String> question(ToolCall call) {
    List<Objection> objections = rules.showsQuestions() ? objections(call) : List.of();
    return objections.isEmpty()
        ? Optional.empty()
        : Optional.of(
            objections.stream()
                .map(Objection::reason)
                .distinct()
                .collect(
                    joining("\n", "Under the settings of " + rules.application() + ":\n", "")));
  }

  private List<Objection> objections(ToolCall call) {
    // Enter and keys such as Ctrl-C run nothing of their own.
    if (call.commands().isEmpty()
        && call.inputs().stream().allMatch(keys -> keys.trim().isEmpty())) {
      return List.of();
    }
    List<Objection> found = new ArrayList<>();
    try {
      found.addAll(rules.objections(call));
      Optional<Confinement> wanted = rules.confinement();
      if (wanted.isPresent() && !wanted.equals(confinement)) {
        found.add(
            Objection.cannotApply("the changes to the sandbox until the application is restarted"));
      } else if (wanted.isPresent() && !sandboxed) {
        found.add(Objection.cannotApply("the sandbox, because its own cannot be turned on here"));
      }
    } catch (IOException | IllegalArgumentException e) {
      found.add(Objection.cannotApply("the rules: " + e.getMessage()));
    }
    return found;
  }

  private ToolException refusal(Objection objection, String advice) {
    return new ToolException(
        "Refused under the settings of %s: %s Nothing ran. %s"
            .formatted(rules.application(), objection.reason(), advice));
  }

  private static Optional<Confinement> confinementAtStart(ShellRules rules) {
    try {
      return rules.confinement();
    } catch (IOException | IllegalArgumentException reportedAtEachCall) {
      return Optional.empty();
    }
  }

  private Setting extended(String key, List<Setting> present, List<Path> more) throws IOException {
    List<String> paths = new ArrayList<>();
    for (Setting setting : present) {
      if (setting.key().equals(key)) {
        paths.addAll(SettingsFile.texts(SettingsFile.JSON.readTree(setting.json())));
      }
    }
    more.stream().filter(Files::exists).map(Path::toString).forEach(paths::add);
    return Setting.of(key, paths, origin());
  }

  private String origin() {
    return rules.application() + "'s sandbox";
  }
}
