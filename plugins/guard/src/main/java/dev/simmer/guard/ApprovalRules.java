package dev.simmer.guard;

import dev.simmer.guard.CommandSearch.Match;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Asks for a person's approval of a call if any command in it matches a pattern. */
final class ApprovalRules implements ToolHook {
  private final CommandSearch ask;

  ApprovalRules(List<Glob> ask) {
    this.ask = new CommandSearch(ask);
  }

  /** Names every rule that applies, so that a harmless command cannot draw the eye from another. */
  @Override
  public Optional<String> question(ToolCall call) {
    return Script.allIn(call)
        .flatMap(script -> ask.matchesIn(script).stream())
        .map(match -> describe(match, call.context()::mask))
        .reduce((earlier, later) -> earlier + "\n" + later);
  }

  private static String describe(Match match, UnaryOperator<String> mask) {
    return "%s needs approval under the rule `%s`."
        .formatted(Quotes.command(match.command(), mask), match.rule());
  }
}
