package dev.simmer.guard;

import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The simple commands in a text.
 *
 * @param commands every command that may run; with a {@code problem}, a generous guess at them
 * @param problem why the text could not be parsed, if it could not
 */
record Script(List<SimpleCommand> commands, @Nullable String problem) {
  private static final String CONTROL = "[\\p{Cc}&&[^\\t\\n]]";
  private static final Pattern KEYS = Pattern.compile(CONTROL);
  private static final Pattern SEPARATORS = Pattern.compile("[;&|()`\\n]|" + CONTROL);
  private static final Pattern QUOTES = Pattern.compile("[\"'\\\\]");
  private static final Pattern BEFORE_COMMAND =
      Pattern.compile("[!{]?|if|then|elif|else|while|until|do|\\w+=.*");

  /** Returns a call's scripts, and then what it types. */
  static Stream<Script> allIn(ToolCall call) {
    return Stream.concat(
        call.commands().stream().map(Script::parse), call.inputs().stream().map(Script::typed));
  }

  static Script parse(String text) {
    // Bash drops NULs as it reads.
    String source = text.replace("\0", "");
    List<SimpleCommand> commands = new ArrayList<>();
    try {
      new ShellParser(source, commands, 0).script();
      return new Script(commands, null);
    } catch (ShellSyntaxException e) {
      // Bash runs the lines before an error, and may understand what this parser does not.
      commands.addAll(guess(source));
      return new Script(commands, e.getMessage());
    }
  }

  /** Input as a shell on a terminal would take it, where CR ends a line and other keys edit it. */
  static Script typed(String input) {
    // Unlike strip, trim also removes keys such as Ctrl-C and Ctrl-D.
    String lines = input.replace("\r\n", "\n").replace('\r', '\n').trim();
    return KEYS.matcher(lines).find()
        ? new Script(guess(lines), "it has control characters among its text")
        : parse(lines);
  }

  static ToolException tooDeep() {
    return new ToolException(
        "Refused: the command is nested too deeply to be checked. Nothing ran. Write it more simply.");
  }

  private static List<SimpleCommand> guess(String text) {
    return SEPARATORS
        .splitAsStream(QUOTES.matcher(text).replaceAll(""))
        .map(
            part ->
                Arrays.stream(part.split("\\s+"))
                    .dropWhile(BEFORE_COMMAND.asMatchPredicate())
                    .toList())
        .filter(words -> !words.isEmpty())
        .map(SimpleCommand::new)
        .toList();
  }
}
