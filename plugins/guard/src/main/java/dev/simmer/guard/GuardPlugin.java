package dev.simmer.guard;

import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Settings;
import dev.simmer.sdk.ToolPlugin;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import org.pf4j.Extension;

/**
 * Applies the {@code guard} settings, and does nothing without them.
 *
 * <ul>
 *   <li>{@code allow}, {@code deny} and {@code ask}: patterns held against each simple command in
 *       every argument that a tool declares to be a command, or input to one.
 *   <li>{@code hideEnv}: patterns of variable names that children do not inherit.
 *   <li>{@code maskEnv}: patterns of variable names whose values are masked in all output.
 * </ul>
 *
 * <p>The rules read a command's text. They are no sandbox: a program that may run can do anything
 * that its user can.
 */
@Extension
public final class GuardPlugin implements ToolPlugin {
  private static final Set<String> OPERATORS = Set.of("|", "||", "&", "&&", ";", "<", ">", ">>");

  /** Creates the plugin, which takes everything from the settings. */
  public GuardPlugin() {}

  @Override
  public void register(Registry registry) {
    Settings settings = registry.settings("guard");
    List<Glob> allow = commandPatterns(settings, "allow");
    List<Glob> deny = commandPatterns(settings, "deny");
    List<Glob> ask = commandPatterns(settings, "ask");
    Predicate<String> hidden = variableNames(settings, "hideEnv");
    Predicate<String> masked = variableNames(settings, "maskEnv");

    if (!allow.isEmpty() || !deny.isEmpty()) {
      registry.addHook(new CommandRules(allow, deny));
    }
    if (!ask.isEmpty()) {
      registry.addHook(new ApprovalRules(ask));
    }
    registry.hideVariables(hidden);
    registry.maskVariables(masked);
  }

  private static List<Glob> commandPatterns(Settings settings, String key) {
    List<Glob> globs = new ArrayList<>();
    for (String pattern : patterns(settings, key)) {
      List<String> words = List.of(pattern.split(" ", -1));
      // A pattern with an operator could never match, although its author would rely on it.
      if (words.stream().anyMatch(OPERATORS::contains)) {
        throw settings.invalid(
            key,
            "has the pattern \""
                + pattern
                + "\", but a pattern is held against one command at a time, without its"
                + " redirections; give each command a pattern of its own");
      }
      globs.add(new Glob(pattern));
    }
    return globs;
  }

  /** Matches in any letter case, since missing a secret is worse than hiding one name too many. */
  private static Predicate<String> variableNames(Settings settings, String key) {
    List<Glob> globs =
        patterns(settings, key).stream()
            .map(pattern -> new Glob(pattern.toUpperCase(Locale.ROOT)))
            .toList();
    return name -> globs.stream().anyMatch(glob -> glob.matches(name.toUpperCase(Locale.ROOT)));
  }

  /** Text pasted from a web page may hold no-break spaces, and characters that have no width. */
  private static String plain(String pattern) {
    return pattern.replaceAll("\\p{Cf}", "").replaceAll("(?U)\\s+", " ").strip();
  }

  private static List<String> patterns(Settings settings, String key) {
    List<String> patterns = settings.texts(key).stream().map(GuardPlugin::plain).toList();
    if (patterns.contains("")) {
      throw settings.invalid(
          key, "has an empty pattern; remove it, or write * to match everything");
    }
    return patterns;
  }
}
