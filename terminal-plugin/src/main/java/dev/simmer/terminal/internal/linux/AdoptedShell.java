package dev.simmer.terminal.internal.linux;

import dev.simmer.terminal.internal.engine.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A command that another host started, and whose streams this one reaches through its keeper. */
final class AdoptedShell extends LinuxShell {
  /** How long to wait for the end of the output. A process that has escaped could hold it open. */
  private static final int RELAY_MILLIS = 2000;

  private final KeptCommand kept;
  private final Keeper held;
  private final Streams streams;
  private final Descriptor exitCodeFile;
  private final ProcessScanner scanner;

  AdoptedShell(
      KeptCommand kept,
      Keeper held,
      Streams streams,
      Descriptor exitCodeFile,
      Journal journal,
      ProcessScanner scanner,
      List<OutputStream> sinks)
      throws IOException {
    super(streams, ProcessTree.adopted(scanner, kept.mark()), sinks, journal);
    this.kept = kept;
    this.held = held;
    this.streams = streams;
    this.exitCodeFile = exitCodeFile;
    this.scanner = scanner;
    keeper = held;
    scanner.enrolAdopted(kept.leader(), kept.leaderStarted(), kept.mark());
  }

  @Override
  String readExitCode() {
    return ProcFs.read("self/fd/" + exitCodeFile.number());
  }

  /**
   * A terminal's output passes through a relay, which may still hold some. The relay ends, having
   * passed on all of it, once nothing has the terminal open.
   */
  @Override
  public void drain() throws IOException {
    if (streams.terminal() != null && !hasProcesses()) {
      streams.terminal().master().close();
      killLeader();
      long deadline = Threads.nowMillis() + RELAY_MILLIS;
      while (hasOpenOutput() && Threads.nowMillis() < deadline) {
        pump(RELAY_MILLIS / 10);
      }
    }
    super.drain();
  }

  @Override
  public Optional<Map<String, String>> keep(Optional<Duration> timeout) {
    return Optional.of(kept.toMap());
  }

  /** The adoption has set the keeper's patience, since the store already knew of the command. */
  @Override
  public void outliveHost() {}

  @Override
  public void killLeader() {
    if (ProcFs.isAlive(kept.leader(), kept.leaderStarted())) {
      LibC.kill(kept.leader(), LibC.SIGKILL);
    }
  }

  @Override
  void release(boolean detached) {
    if (!detached) {
      killLeader();
      held.setPatience(Duration.ZERO);
    }
    scanner.forget(kept.leader());
    if (streams.terminal() != null) {
      streams.terminal().master().close();
    }
    streams.input().close();
    streams.outputs().forEach(Descriptor::close);
    streams.status().close();
    exitCodeFile.close();
    held.close();
  }
}
