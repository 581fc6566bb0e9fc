package dev.simmer.terminal.internal.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.sdk.Job;
import dev.simmer.sdk.ToolException;
import dev.simmer.terminal.internal.engine.Adoption;
import dev.simmer.terminal.internal.engine.Command;
import dev.simmer.terminal.internal.engine.Launcher;
import dev.simmer.terminal.internal.engine.Prelude;
import dev.simmer.terminal.internal.engine.Shell;
import dev.simmer.terminal.internal.engine.Threads;
import dev.simmer.terminal.internal.screen.TerminalSize;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Starts and adopts commands on one remote.
 *
 * @param keepsOnRequest whether {@code terminal.surviveSeconds} is set
 */
record LinkLauncher(Link link, boolean keepsOnRequest) implements Launcher {
  static final String TERMINAL = "terminal";
  static final String PIPES = "pipes";

  @Override
  public Shell launch(Command command, OutputStream stdout, OutputStream stderr)
      throws IOException {
    String kind = command.terminal() == null ? PIPES : TERMINAL;
    List<String> texts =
        Stream.of(
                command.directory().getBytes(UTF_8),
                SetUp.codeFor(command).getBytes(UTF_8),
                Prelude.scriptFile(command))
            .map(Request::escaped)
            .toList();
    Claim claim = link.takeSpare(kind);
    // After this, a command that is not there may have run and been cleared away.
    long mayCreateUntil = Threads.nowMillis() + link.patience().toMillis();
    String arguments = FarScripts.centiseconds(link.patience()) + " " + kind;
    Request start =
        new Request(
            "start",
            claim,
            () -> arguments + (Threads.nowMillis() < mayCreateUntil ? " 1" : " 0"),
            texts);
    RemoteShell shell = new RemoteShell(link, claim, kind, keepsOnRequest, List.of(stdout, stderr));
    try {
      shell.begin(start).ifPresent(answer -> checkStarted(answer, command));
      return shell;
    } catch (IOException | RuntimeException e) {
      shell.close();
      throw e;
    }
  }

  private static void checkStarted(List<String> answer, Command command) {
    if (answer.get(0).equals("no-directory")) {
      throw command.noSuchDirectory();
    }
    if (answer.get(0).equals("failed")) {
      String reason =
          answer.size() > 1 ? new String(Base64.getDecoder().decode(answer.get(1)), UTF_8) : "";
      throw new ToolException(
          ("Nothing was run: the remote could not start it. " + reason).strip());
    }
  }

  @Override
  public Adoption adopt(Map<String, String> saved, OutputStream stdout, OutputStream stderr) {
    Claim claim = Claim.to(Objects.requireNonNull(saved.get(RemoteShell.SAVED_ID)));
    String kind = TERMINAL.equals(saved.get(Job.REPRINTS_OUTPUT)) ? TERMINAL : PIPES;
    RemoteShell shell = new RemoteShell(link, claim, kind, keepsOnRequest, List.of(stdout, stderr));
    try {
      Request adopt = Request.of("adopt", claim, "" + FarScripts.centiseconds(link.patience()));
      List<String> answer = shell.begin(adopt).orElse(List.of());
      if (answer.isEmpty()) {
        return new Adoption(shell, null, true, false);
      }
      shell.catchUp();
      TerminalSize size =
          answer.size() < 5
              ? null
              : TerminalSize.nearest(
                  Integer.parseInt(answer.get(4)), Integer.parseInt(answer.get(3)));
      return new Adoption(shell, size, answer.get(2).equals("0"), answer.get(1).equals("1"));
    } catch (IOException | RuntimeException e) {
      shell.close();
      throw new ToolException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Does nothing, because the link is shared. */
  @Override
  public void close() {}
}
