package dev.simmer.terminal.internal.remote;

import static dev.simmer.terminal.internal.engine.Prelude.quote;

import dev.simmer.terminal.internal.engine.Command;
import dev.simmer.terminal.internal.engine.Prelude;
import dev.simmer.terminal.internal.engine.Wrapping;
import dev.simmer.terminal.internal.screen.TerminalSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The start-up code of a command's bash on a remote. That bash was started before the command was
 * known, so it gets its variables here, where no list of processes shows them.
 */
final class SetUp {
  private static final Pattern SHELL_NAME = Pattern.compile("[A-Za-z_]\\w*");

  private SetUp() {}

  static String codeFor(Command command) {
    StringBuilder code = new StringBuilder();
    TerminalSize size = command.terminal();
    if (size != null && !size.equals(TerminalSize.DEFAULT)) {
      code.append("stty cols ").append(size.columns()).append(" rows ").append(size.rows());
      code.append('\n');
    }
    Map<String, String> variables = Prelude.startingEnvironment(command.environment());
    variables.remove("BASH_SOURCE");
    // Only env can set a name that is none to the shell, such as that of an exported function.
    List<String> odd = new ArrayList<>();
    code.append("export TERM");
    variables.forEach(
        (name, value) -> {
          if (SHELL_NAME.matcher(name).matches()) {
            code.append(' ').append(quote(name + "=" + value));
          } else {
            odd.add(name + "=" + value);
          }
        });
    code.append(" 2>/dev/null\nbuiltin cd /proc/self/fd\n");
    if (odd.isEmpty() && command.wrapper().isEmpty()) {
      return code.toString();
    }
    List<String> line = new ArrayList<>(odd.isEmpty() ? List.of() : List.of("/usr/bin/env", "--"));
    line.addAll(odd);
    line.addAll(
        command.wrapper().isEmpty()
            ? Wrapping.commandLine("bash", command.script())
            : command.wrapper());
    return code + Wrapping.handOver(command.directory(), line);
  }
}
