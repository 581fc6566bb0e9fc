package dev.simmer.terminal.internal.linux;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.terminal.internal.engine.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A command that this host has started, and whose streams it uses directly. */
final class StartedShell extends LinuxShell {
  private static final Logger LOG = LoggerFactory.getLogger(StartedShell.class);

  private final SessionLeader leader;
  private final Survivors survivors;
  private final Runnable retire;

  @GuardedBy("this")
  private boolean closed;

  StartedShell(
      SessionLeader leader,
      ProcessTree tree,
      List<OutputStream> sinks,
      Survivors survivors,
      Runnable retire)
      throws IOException {
    super(leader.streams, tree, sinks, survivors.patience().isZero() ? null : Journal.create());
    this.leader = leader;
    this.survivors = survivors;
    this.retire = retire;
  }

  /**
   * The code stays in the socket, where a keeper finds it if this host dies before reporting it.
   */
  @Override
  String readExitCode() {
    byte[] line = new byte[8];
    int flags = LibC.MSG_PEEK | LibC.MSG_DONTWAIT;
    int count = (int) LibC.recv(leader.streams.status().number(), line, line.length, flags);
    return new String(line, 0, Math.max(0, count), US_ASCII);
  }

  @Override
  public synchronized Optional<Map<String, String>> keep(Optional<Duration> timeout)
      throws IOException {
    ProcFs.Stat leading = journal == null || closed ? null : ProcFs.stat(leader.pid);
    if (journal == null || leading == null) {
      return Optional.empty();
    }
    Keeper started = Keeper.start(survivors, leader.mark, leader.streams, journal, timeout);
    keeper = started;
    LinuxPty terminal = leader.streams.terminal();
    return Optional.of(
        new KeptCommand(
                KeptCommand.thisMachine(),
                started.pid,
                survivors.scanner().variable(),
                leader.mark,
                leader.pid,
                leading.started(),
                survivors.scanner().hostStarted(),
                terminal == null ? "" : terminal.device())
            .toMap());
  }

  @Override
  public void outliveHost() {
    setPatience(survivors.patience());
  }

  @Override
  public void killLeader() {
    leader.kill();
  }

  @Override
  synchronized void release(boolean detached) {
    closed = true;
    Keeper held = keeper;
    if (held == null) {
      retire.run();
    } else if (detached) {
      leader.abandon();
      held.close();
      reapLater(List.of(leader.pid, held.pid));
    } else {
      LibC.kill(held.pid, LibC.SIGKILL);
      LibC.reap(held.pid);
      held.close();
      retire.run();
    }
  }

  /** The JVM may outlive its host, and stays the parent of these processes. */
  private static void reapLater(List<Integer> children) {
    try {
      Threads.start("reaper", () -> children.forEach(LibC::reap));
    } catch (IOException e) {
      LOG.warn("Two processes will stay as zombies until the JVM exits: {}", e.getMessage());
    }
  }
}
