package dev.simmer.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.CommandWrapper;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Launch;
import dev.simmer.sdk.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Puts one command in a sandbox. Four programs run before it, each starting the next:
 *
 * <ol>
 *   <li>bash runs {@link #ENTER};
 *   <li>nsenter joins the namespaces of the session's {@link Holder};
 *   <li>bubblewrap makes the command's {@link View} and its other namespaces;
 *   <li>env, already inside, restores the signals that bash ignored.
 * </ol>
 */
final class Sandbox implements CommandWrapper {
  /**
   * $1 is the holder's pipe, and $2 the number of words up to bubblewrap's options.
   *
   * <p>Both nsenter and bubblewrap stay as the command's ancestors. They keep the pipe open, and
   * ignore the signals that are meant for the command. Otherwise Ctrl-C in a REPL would end the
   * job. A command that was given no terminal must not reach the host's own, into which it could
   * type.
   */
  private static final String ENTER =
      """
      trap '' HUP INT QUIT TERM
      exec 61>>"$1" || exit 126
      if [[ ! -t 0 ]] && { true </dev/tty; } 2>/dev/null; then
        exec "${@:3:$2}" --sync-fd 61 --new-session "${@:$2+3}"
      fi
      exec "${@:3:$2}" --sync-fd 61 "${@:$2+3}"
      """;

  /**
   * Variables that can make a program load code or data from a file. The first three programs run
   * outside the sandbox, so these are set only for the last.
   */
  private static final Pattern LOADS_FILES =
      Pattern.compile(
          "(LD|LC|MALLOC|GLIBC|GCONV)_.*|LANG|LANGUAGE|LOCPATH|NLSPATH|TZDIR|SHELLOPTS|BASHOPTS");

  private static final Set<String> NAMES_A_TEMPORARY_DIRECTORY =
      Set.of("TMPDIR", "XDG_RUNTIME_DIR");

  private final Bounds bounds;
  private final Programs programs;
  private final Function<ExtensionContext, Holder> holders;
  private volatile boolean proven;

  Sandbox(Bounds bounds, Programs programs, Function<ExtensionContext, Holder> holders) {
    this.bounds = bounds;
    this.programs = programs;
    this.holders = holders;
  }

  @Override
  public Launch wrap(Launch launch) {
    if (launch.isRemote()) {
      return onRemote(launch);
    }
    try {
      if (!proven) {
        prove(launch.context());
        proven = true;
      }
      return confine(launch);
    } catch (IOException e) {
      throw new ToolException(
          "Nothing was run, because the sandbox cannot be set up: " + e.getMessage(), e);
    }
  }

  /**
   * The embedder's code has chosen a session's own remote as its confinement. A remote from the
   * settings must not switch off a sandbox that an administrator or an application insists on.
   */
  private static Launch onRemote(Launch launch) {
    if (launch.context().attribute(Attribute.REMOTE).isEmpty()) {
      throw new ToolException(
          "Nothing was run, because the sandbox cannot confine commands on a remote. If the remote"
              + " confines them well enough, set sandbox.enabled to false.");
    }
    return launch;
  }

  /** Runs an empty command, so that a machine's lack is not taken for a command's failure. */
  private void prove(ExtensionContext session) throws IOException {
    List<String> empty = List.of(programs.bash(), "-c", "echo works");
    Launch trial = confine(Launch.of(session, empty, Path.of("/"), Map.of()));
    ProcessBuilder builder = new ProcessBuilder(trial.command()).redirectErrorStream(true);
    builder.environment().clear();
    Process process = builder.start();
    process.getOutputStream().close();
    try (InputStream output = process.getInputStream()) {
      String printed = new String(output.readAllBytes(), UTF_8).strip();
      if (!printed.equals("works")) {
        throw new IOException(printed);
      }
    }
  }

  private Launch confine(Launch launch) throws IOException {
    View view = new View(bounds, launch.context());
    Holder.Held holder = holders.apply(launch.context()).get(view.ownFiles());
    List<String> starters = new ArrayList<>(List.of(programs.nsenter(), "--preserve-credentials"));
    Collections.addAll(starters, "--target=" + holder.pid(), "--user", "--mount", "--pid");
    if (!bounds.network()) {
      starters.add("--net");
    }
    starters.add(programs.bubblewrap());

    // With -p, bash ignores BASH_ENV and exported functions, but still passes them on.
    List<String> command = new ArrayList<>(List.of(programs.bash(), "--norc", "-p", "-c", ENTER));
    Collections.addAll(command, "sandbox", holder.pipe().toString(), "" + starters.size());
    command.addAll(starters);
    Collections.addAll(command, "--unshare-user", "--unshare-ipc");
    Collections.addAll(command, "--cap-drop", "ALL", "--chdir", launch.directory().toString());
    command.addAll(view.options(holder.directory()));

    Map<String, String> outside = new HashMap<>();
    launch
        .environment()
        .forEach(
            (name, value) -> {
              if (LOADS_FILES.matcher(name).matches()) {
                Collections.addAll(command, "--setenv", name, value);
              } else {
                outside.put(name, NAMES_A_TEMPORARY_DIRECTORY.contains(name) ? "/tmp" : value);
              }
            });
    outside.put("HOME", view.home());
    Collections.addAll(command, "--", programs.env(), "--default-signal=HUP,INT,QUIT,TERM", "--");
    command.addAll(launch.command());
    return launch.withCommand(command).withEnvironment(outside);
  }
}
