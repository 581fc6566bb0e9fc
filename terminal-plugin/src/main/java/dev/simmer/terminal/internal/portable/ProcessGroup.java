package dev.simmer.terminal.internal.portable;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.terminal.internal.engine.TemporaryFiles;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The processes of one command, as far as any system shows them: the leader's descendants, and the
 * command's process group, which the watchdog signals.
 */
final class ProcessGroup implements AutoCloseable {

  private final Path directory;
  private final long number;
  private final PortableWatchdog watchdog;

  /** These are remembered, because a process stops being a descendant when its parent dies. */
  @GuardedBy("this")
  private final Set<ProcessHandle> descendants = new LinkedHashSet<>();

  @GuardedBy("this")
  private Optional<ProcessHandle> leader = Optional.empty();

  @GuardedBy("this")
  private boolean closed;

  /**
   * Tells the watchdog of a command before it starts, since the host may die at any moment after.
   */
  ProcessGroup(PortableWatchdog watchdog, Path directory) {
    this.watchdog = watchdog;
    this.directory = directory;
    number = watchdog.watch(directory);
  }

  synchronized void started(Process process) {
    // pty4j's process has no handle of its own.
    leader = ProcessHandle.of(process.pid());
  }

  synchronized boolean isAlive() {
    // This is asked often, so it lists the system's processes only if the group is empty.
    return !closed && (watchdog.signal(number, "0") || signal("0", process -> {}));
  }

  boolean terminate() {
    return signal("TERM", ProcessHandle::destroy);
  }

  boolean kill() {
    return signal("KILL", ProcessHandle::destroyForcibly);
  }

  private synchronized boolean signal(String name, Consumer<ProcessHandle> send) {
    if (closed) {
      return false;
    }
    descendants.addAll(leader.stream().flatMap(ProcessHandle::descendants).toList());
    descendants.removeIf(process -> !process.isAlive());
    boolean hasMember = watchdog.signal(number, name);
    descendants.forEach(send);
    return hasMember || !descendants.isEmpty();
  }

  @Override
  public synchronized void close() {
    closed = true;
    watchdog.forget(number);
    TemporaryFiles.delete(directory);
  }
}
