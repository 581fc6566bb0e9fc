package dev.simmer.terminal.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.simmer.sdk.CommandWrapper;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Launch;
import dev.simmer.sdk.ToolException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Runs a command under the plugins' {@link CommandWrapper}. The command's bash starts as usual, and
 * its start-up file then replaces it with the wrapper, which starts a second bash for the script.
 * The leader stays outside, so a sandboxed command can neither see it nor forge its exit code.
 */
public final class Wrapping {
  /**
   * The descriptor on which a command's processes have its script open. The script is passed this
   * way because a sandbox may hide every file that the host could write.
   */
  public static final int SCRIPT_FD = 63;

  /**
   * For {@code dirname "$0"} to be the working directory, the script must be opened by its bare
   * name. That takes one more bash, so it is done only for a script that asks for its own name.
   */
  private static final Pattern NAMES_ITSELF = Pattern.compile("\\$\\{?0|BASH_SOURCE");

  private static final String OPEN_SCRIPT = "builtin cd /dev/fd && exec \"$0\" " + SCRIPT_FD;

  private Wrapping() {}

  /** Returns {@code command} as {@code wrapper} wants it started. */
  static Command apply(CommandWrapper wrapper, Command command, Site site, ExtensionContext context)
      throws IOException {
    List<String> line = commandLine(site.bash(), command.script());
    Launch plain = Launch.of(context, line, directory(command), command.environment());
    Launch wrapped = wrapper.wrap(site.isRemote() ? plain.asRemote() : plain);
    return new Command(
        command.script(),
        command.directory(),
        wrapped.environment(),
        command.terminal(),
        command.hasInput(),
        wrapped.command());
  }

  /** Returns the command line of a bash that reads {@code script} from {@link #SCRIPT_FD}. */
  public static List<String> commandLine(String bash, String script) {
    return NAMES_ITSELF.matcher(script).find()
        ? List.of(bash, "--norc", "-pc", OPEN_SCRIPT, bash)
        : List.of(bash, "/dev/fd/" + SCRIPT_FD);
  }

  /** Returns the end of a wrapped command's start-up file. {@link #SCRIPT_FD} must be open. */
  public static String handOver(Command command) {
    return handOver(command.directory(), command.wrapper());
  }

  /** Returns start-up code that replaces its bash with {@code line}. */
  public static String handOver(String directory, List<String> line) {
    return "unset BASH_ENV; builtin cd -- "
        + Prelude.quote(directory)
        + " && exec -- "
        + line.stream().map(Prelude::quote).collect(joining(" "))
        + "\nexit 126\n";
  }

  private static Path directory(Command command) {
    try {
      return Path.of(command.directory());
    } catch (InvalidPathException e) {
      throw new ToolException(
          "Nothing was run: Java cannot name "
              + command.directory()
              + " in its locale. Start the host with LANG=C.UTF-8.",
          e);
    }
  }
}
