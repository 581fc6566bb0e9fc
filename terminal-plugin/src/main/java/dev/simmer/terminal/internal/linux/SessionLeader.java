package dev.simmer.terminal.internal.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.terminal.internal.engine.BundledScript;
import dev.simmer.terminal.internal.engine.Command;
import dev.simmer.terminal.internal.engine.Prelude;
import dev.simmer.terminal.internal.engine.Wrapping;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The shell that leads one command's session (see {@code leader.sh}), and the host's ends of its
 * descriptors. It starts the command's bash at once, and that bash blocks while reading its
 * start-up file. So a leader can be started before its command is known.
 */
final class SessionLeader implements AutoCloseable {
  private static final BundledScript SCRIPT =
      new BundledScript("linux/close-descriptors.sh", "linux/report.sh", "engine/leader.sh");

  /**
   * The start-up file. Only after it can bash find the script, so if the host dies nothing runs.
   */
  private static final String START_UP =
      "exec " + Wrapping.SCRIPT_FD + "<&5 4<&- 5<&-; builtin cd /proc/self/fd\n";

  private static final int DISCARD_MILLIS = 2000;

  final String mark;
  final int pid;

  /** The status gives the exit code as a line, or the end of the stream if the leader is killed. */
  final Streams streams;

  private final ProcessScanner scanner;
  private final Descriptor startUp;
  private final Descriptor script;
  private final List<Descriptor> owned = new ArrayList<>();

  @GuardedBy("this")
  private boolean letGo;

  SessionLeader(
      String bash, boolean onTerminal, Map<String, String> environment, ProcessScanner scanner)
      throws IOException {
    this.scanner = scanner;
    mark = scanner.newMark();
    PosixSpawn spawn = new PosixSpawn();
    List<Descriptor> theirs = new ArrayList<>();
    try {
      LinuxPty terminal;
      Descriptor input;
      List<Descriptor> outputs;
      if (onTerminal) {
        terminal = LinuxPty.open();
        input = terminal.master();
        owned.add(input);
        outputs = List.of(input);
        spawn.on(terminal.device());
      } else {
        terminal = null;
        input = toChild(0, spawn, theirs).nonBlocking();
        outputs =
            List.of(
                fromChild(1, Descriptor.pipe(), spawn, theirs),
                fromChild(2, Descriptor.pipe(), spawn, theirs));
      }
      streams =
          new Streams(terminal, input, outputs, fromChild(3, Descriptor.socket(), spawn, theirs));
      startUp = toChild(4, spawn, theirs);
      script = Descriptor.memoryFile(scanner.variable() + "=" + mark);
      owned.add(script);
      Map<String, String> marked = SCRIPT.addedTo(Prelude.startingEnvironment(environment));
      marked.put(scanner.variable(), mark);
      marked.put("LC_ALL", "C");
      List<String> commandLine =
          SCRIPT.commandLine(
              bash,
              onTerminal,
              "/proc/self/fd/4",
              Integer.toString(Wrapping.SCRIPT_FD),
              PosixSpawn.closesTheRest() ? "closed" : "");
      pid = spawn.pass(5, script).start(commandLine, marked);
    } catch (IOException | RuntimeException e) {
      owned.forEach(Descriptor::close);
      throw e;
    } finally {
      theirs.forEach(Descriptor::close);
    }
    scanner.enrol(pid, mark);
  }

  /** Returns whether bash is still waiting for a command. */
  boolean isWaiting() {
    return !streams.status().isReady(LibC.POLLIN, 0);
  }

  /** Lets bash run {@code command}. */
  void release(Command command) throws IOException {
    LinuxPty terminal = streams.terminal();
    if (terminal != null && command.terminal() != null) {
      terminal.resize(command.terminal());
    }
    script.writeAll(Prelude.scriptFile(command));
    String code = command.wrapper().isEmpty() ? START_UP : START_UP + Wrapping.handOver(command);
    startUp.writeAll(code.getBytes(UTF_8));
    startUp.close();
    script.close();
  }

  synchronized void kill() {
    if (!letGo) {
      LibC.kill(pid, LibC.SIGKILL);
    }
  }

  /** Ends a leader that was never released, after its bash has found no script and exited. */
  void discard() {
    startUp.close();
    streams.status().isReady(LibC.POLLIN, DISCARD_MILLIS);
    close();
  }

  /** Closes the host's ends and leaves the leader running. The caller must reap it. */
  synchronized void abandon() {
    owned.forEach(Descriptor::close);
    scanner.forget(pid);
    letGo = true;
  }

  @Override
  public synchronized void close() {
    if (!letGo) {
      kill();
      abandon();
      LibC.reap(pid);
    }
  }

  private Descriptor toChild(int fd, PosixSpawn spawn, List<Descriptor> theirs) throws IOException {
    Descriptor.Pair pipe = Descriptor.pipe();
    spawn.pass(fd, pipe.source());
    theirs.add(pipe.source());
    owned.add(pipe.sink());
    return pipe.sink();
  }

  private Descriptor fromChild(
      int fd, Descriptor.Pair pair, PosixSpawn spawn, List<Descriptor> theirs) {
    spawn.pass(fd, pair.sink());
    theirs.add(pair.sink());
    owned.add(pair.source());
    return pair.source().nonBlocking();
  }
}
