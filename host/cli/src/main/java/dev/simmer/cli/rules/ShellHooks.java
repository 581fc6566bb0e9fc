package dev.simmer.cli.rules;

import dev.simmer.cli.internal.SettingsFile;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The user's hooks that check an application's own shell tool, and might deny a command. */
record ShellHooks(String event, String shellTool, String simmerPrefix) {
  static final ShellHooks PRE_TOOL_USE = new ShellHooks("PreToolUse", "Bash", "mcp__simmer__");

  /** Objects for each file with such a hook, unless the hook sees Simmer's {@code tool} too. */
  List<Objection> objections(List<SettingsFile> files, String tool) {
    return files.stream()
        .filter(
            file ->
                file.content()
                    .path("hooks")
                    .path(event)
                    .valueStream()
                    .map(group -> group.path("matcher").asText())
                    .anyMatch(
                        matcher -> sees(matcher, shellTool) && !sees(matcher, simmerPrefix + tool)))
        .map(
            file ->
                Objection.cannotApply(
                    "the %s hook for %s in %s, until its matcher also names %s.*"
                        .formatted(event, shellTool, file.path(), simmerPrefix)))
        .toList();
  }

  private static boolean sees(String matcher, String tool) {
    try {
      return Pattern.compile(matcher.replaceAll("\\s*,\\s*", "|")).matcher(tool).find();
    } catch (PatternSyntaxException notARegex) {
      return Wildcard.matches(matcher, tool);
    }
  }
}
