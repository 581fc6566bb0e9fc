package dev.simmer.guard;

import dev.simmer.guard.CommandSearch.Match;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolHook;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Refuses a call if any command in it is denied or, under an allow-list, is not allowed. */
final class CommandRules implements ToolHook {

  private static final int MAX_LISTED = 1000;

  private final List<Glob> allow;
  private final CommandSearch deny;

  CommandRules(List<Glob> allow, List<Glob> deny) {
    this.allow = List.copyOf(allow);
    this.deny = new CommandSearch(deny);
  }

  @Override
  public void check(ToolCall call) {
    UnaryOperator<String> mask = call.context()::mask;
    call.commands().forEach(command -> check(Script.parse(command), mask));
    call.inputs().forEach(input -> check(Script.typed(input), mask));
  }

  void check(Script script, UnaryOperator<String> mask) {
    Optional<Match> denied = deny.matchesIn(script).stream().findFirst();
    if (denied.isPresent()) {
      throw new ToolException(
          "Refused: %s is forbidden by the rule `%s`. Nothing ran. Go on without it, or ask the user."
              .formatted(Quotes.command(denied.get().command(), mask), denied.get().rule()));
    }
    if (allow.isEmpty()) {
      return;
    }
    if (script.problem() != null) {
      throw new ToolException(
          "Refused: only allowed commands may run, and this cannot be checked because "
              + script.problem()
              + ". Nothing ran. Correct it, or write it more simply.");
    }
    for (SimpleCommand command : script.commands()) {
      if (allow.stream().noneMatch(glob -> glob.covers(command))) {
        throw new ToolException(
            "Refused: "
                + Quotes.command(command.text(), mask)
                + " is not an allowed command. Nothing ran."
                + " Use these, or ask the user: "
                + Quotes.shorten(allow.toString(), MAX_LISTED));
      }
    }
  }
}
