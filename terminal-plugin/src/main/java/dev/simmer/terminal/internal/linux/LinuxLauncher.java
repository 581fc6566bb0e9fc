package dev.simmer.terminal.internal.linux;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.terminal.internal.engine.Adoption;
import dev.simmer.terminal.internal.engine.Command;
import dev.simmer.terminal.internal.engine.Launcher;
import dev.simmer.terminal.internal.engine.NativeLibraries;
import dev.simmer.terminal.internal.engine.Shell;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Launches commands on Linux. Starting bash takes longer than running a short command, so a spare
 * is kept for each environment in recent use. A spare serves only the very environment that it was
 * started with; its directory and size are set when it is taken.
 */
public final class LinuxLauncher implements Launcher {
  private static final Logger LOG = LoggerFactory.getLogger(LinuxLauncher.class);
  private static final int MAX_SPARES = 4;

  private final String bash;
  private final ProcessScanner scanner = ProcessScanner.forNewCommands();
  private final Survivors survivors;

  /** The scanners for adopted commands, by the variable of the host that started them. */
  private final Map<String, ProcessScanner> adoptedScanners = new ConcurrentHashMap<>();

  private final LinuxWatchdog watchdog;
  private final Chores chores;

  /** Oldest first. */
  @GuardedBy("this")
  private final Map<Kind, SessionLeader> spares = new LinkedHashMap<>();

  private record Kind(boolean terminal, Map<String, String> environment) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Kind that
          && terminal == that.terminal
          && environment.equals(that.environment);
    }

    /** There are too few spares for a hash of every variable to pay. */
    @Override
    public int hashCode() {
      return Boolean.hashCode(terminal);
    }
  }

  /**
   * Opens the launcher, or says why this system does not allow it.
   *
   * @param patience how long a handed-off command may live without a host
   */
  public static Launcher open(String bash, Duration patience) throws IOException {
    NativeLibraries.loadJna();
    try {
      return new LinuxLauncher(bash, patience);
    } catch (LinkageError e) {
      throw new IOException("the C library is not as expected: " + e, e);
    }
  }

  private LinuxLauncher(String bash, Duration patience) throws IOException {
    this.bash = bash;
    survivors = new Survivors(bash, scanner, patience);
    watchdog = new LinuxWatchdog(bash, scanner.variable());
    watchdog.start();
    try {
      chores = new Chores();
    } catch (IOException e) {
      watchdog.close();
      throw e;
    }
  }

  /** Returns whether this is a system whose constants and calls {@link LibC} describes. */
  public static boolean isSupported() {
    return System.getProperty("os.name").equals("Linux")
        && List.of("amd64", "aarch64").contains(System.getProperty("os.arch"))
        // A /proc that is missing, or that shows another namespace's ids, would mislead us.
        && ProcFs.read("self/stat").startsWith(ProcessHandle.current().pid() + " ");
  }

  @Override
  public Shell launch(Command command, OutputStream stdout, OutputStream stderr)
      throws IOException {
    if (LibC.access(LibC.string(command.directory() + "/."), LibC.X_OK) != 0) {
      throw command.noSuchDirectory();
    }
    Kind kind = new Kind(command.terminal() != null, command.environment());
    SessionLeader leader = obtain(kind);
    StartedShell shell;
    try {
      shell =
          new StartedShell(
              leader,
              ProcessTree.starting(scanner, leader.mark),
              List.of(stdout, stderr),
              survivors,
              () -> retire(leader));
    } catch (IOException e) {
      leader.discard();
      throw e;
    }
    try {
      leader.release(command);
    } catch (IOException e) {
      leader.discard();
      shell.close();
      throw e;
    }
    // If the chores are behind, no spare is made and the next command starts its own shell.
    chores.offer(() -> refill(kind));
    return shell;
  }

  @Override
  public Adoption adopt(Map<String, String> saved, OutputStream stdout, OutputStream stderr) {
    KeptCommand kept = KeptCommand.of(saved);
    ProcessScanner theirs =
        adoptedScanners.computeIfAbsent(
            kept.variable(), variable -> new ProcessScanner(variable, kept.hostStarted()));
    return Adopter.adopt(kept, theirs, survivors.patience(), List.of(stdout, stderr));
  }

  private void retire(SessionLeader leader) {
    if (!chores.offer(leader::close)) {
      leader.close();
    }
  }

  private SessionLeader obtain(Kind kind) throws IOException {
    SessionLeader spare = takeSpare(kind);
    if (spare != null) {
      if (spare.isWaiting()) {
        return spare;
      }
      spare.discard();
    }
    return start(kind);
  }

  private SessionLeader start(Kind kind) throws IOException {
    return new SessionLeader(bash, kind.terminal(), kind.environment(), scanner);
  }

  private synchronized @Nullable SessionLeader takeSpare(Kind kind) {
    return spares.remove(kind);
  }

  private void refill(Kind kind) {
    synchronized (this) {
      if (spares.containsKey(kind)) {
        return;
      }
    }
    try {
      SessionLeader spare = start(kind);
      SessionLeader surplus = keep(kind, spare);
      if (surplus != null) {
        surplus.discard();
      }
    } catch (IOException e) {
      LOG.debug("No spare shell; the next command will start its own", e);
    }
  }

  /** Keeps a spare, and returns the one that it displaces. */
  private synchronized @Nullable SessionLeader keep(Kind kind, SessionLeader spare) {
    spares.put(kind, spare);
    return spares.size() > MAX_SPARES ? spares.remove(spares.keySet().iterator().next()) : null;
  }

  /** Waits until every shell has gone, so that a JVM which exits next leaves none. */
  @Override
  public void close() {
    chores.close();
    synchronized (this) {
      spares.values().forEach(SessionLeader::discard);
      spares.clear();
    }
    watchdog.close();
  }
}
