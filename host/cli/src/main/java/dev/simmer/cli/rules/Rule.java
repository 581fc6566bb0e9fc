package dev.simmer.cli.rules;

import com.google.common.base.Ascii;
import dev.simmer.guard.ShellCommand;
import dev.simmer.sdk.ToolCall;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One of an application's rules for shell commands.
 *
 * @param text the rule as its user wrote it
 * @param pattern which commands it is for, or null if it is for all
 */
record Rule(Decision decision, String text, @Nullable Predicate<ShellCommand> pattern) {
  private static final int LONGEST_QUOTE = 200;

  /** Judges each command of a call by the first of the rules that applies to it. */
  static List<Objection> judge(List<Rule> rules, ToolCall call) {
    if (rules.isEmpty()) {
      return List.of();
    }
    List<ShellCommand> commands = ShellCommand.allIn(call);
    if (commands.isEmpty()) {
      // A script can do harm with no program in it, as `> file` does.
      return rules.stream()
          .filter(rule -> rule.pattern == null)
          .limit(1)
          .flatMap(rule -> rule.objectTo("Every command").stream())
          .toList();
    }
    return commands.stream()
        .flatMap(
            command ->
                rules.stream()
                    .filter(rule -> rule.appliesTo(command))
                    .limit(1)
                    .flatMap(rule -> rule.objectTo(quote(command, call)).stream()))
        .toList();
  }

  /** Masks before it cuts, because a secret that is cut short would no longer be found. */
  static String quote(Object text, ToolCall call) {
    return "`" + Ascii.truncate(call.context().mask(text.toString()), LONGEST_QUOTE, "…") + "`";
  }

  /** A list that allows only {@code ./gradlew *} must not refuse its other spelling, gradlew. */
  private boolean appliesTo(ShellCommand command) {
    return pattern == null ? command.isDirect() : pattern.test(command);
  }

  private Optional<Objection> objectTo(String subject) {
    return decision == Decision.ALLOW
        ? Optional.empty()
        : Optional.of(Objection.ofRule(decision, subject, text));
  }
}
