package dev.simmer.guard;

import dev.simmer.sdk.ToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One program that a call would run, as the guard's rules see it. A hook can use this to apply
 * rules that are kept somewhere other than in the settings. Immutable.
 *
 * @since 0.3.0
 */
public final class ShellCommand {
  /** How far {@code sh -c "eval '...'"} and the like are followed. */
  private static final int MAX_INNER_SCRIPTS = 4;

  private final SimpleCommand command;
  private final boolean direct;

  private ShellCommand(SimpleCommand command, boolean direct) {
    this.command = command;
    this.direct = direct;
  }

  /**
   * Returns the commands in a call's scripts and in what it types, with those that they run
   * indirectly.
   *
   * @throws dev.simmer.sdk.ToolException if they are nested too deeply to be found
   */
  public static List<ShellCommand> allIn(ToolCall call) {
    return Script.allIn(call).flatMap(script -> allIn(script).stream()).toList();
  }

  static List<ShellCommand> allIn(Script script) {
    List<ShellCommand> found = new ArrayList<>();
    collect(script, 0, found);
    return found;
  }

  /** Returns the program and its arguments, without quotes. */
  public List<String> words() {
    return List.copyOf(command.words());
  }

  /**
   * Returns whether the call names this command itself. If not, it was found behind a wrapper or in
   * the text for another shell, or it is the same command without its program's directory.
   */
  public boolean isDirect() {
    return direct;
  }

  /** Returns whether a pattern, written as for {@code guard.deny}, matches this command. */
  public boolean matches(String pattern) {
    return matches(new Glob(pattern));
  }

  boolean matches(Glob pattern) {
    return Subcommands.covers(pattern, command);
  }

  /** Returns the words with one space between them. */
  @Override
  public String toString() {
    return command.text();
  }

  private static void collect(Script script, int depth, List<ShellCommand> found) {
    for (SimpleCommand written : script.commands()) {
      for (SimpleCommand command : Wrappers.unwrap(written)) {
        found.add(new ShellCommand(command, depth == 0 && command.equals(written)));
        if (command.words().get(0).contains("/")) {
          found.add(new ShellCommand(command.withoutDirectory(), false));
        }
        Optional<String> inner = InnerScripts.of(command);
        if (inner.isPresent()) {
          if (depth == MAX_INNER_SCRIPTS) {
            throw Script.tooDeep();
          }
          collect(Script.parse(inner.get()), depth + 1, found);
        }
      }
    }
  }
}
