package dev.simmer.terminal.internal.linux;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.sun.jna.Memory;
import dev.simmer.terminal.internal.engine.DurableShell;
import dev.simmer.terminal.internal.engine.Shell.Activity;
import dev.simmer.terminal.internal.screen.TerminalSize;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A command on Linux. It has no thread of its own: the reader polls its output and its ending
 * together.
 */
abstract class LinuxShell implements DurableShell {
  private static final int SMALL_BUFFER = 4096;
  private static final int LARGE_BUFFER = 128 * 1024;

  /** The most that a pipe holds. A drain stops here, as a leftover may never stop writing. */
  private static final int MAX_PIPE_BYTES = 1024 * 1024;

  private static final int KILLED = 128 + LibC.SIGKILL;

  /** Present from the hand-off on, if the command may outlive its host. */
  volatile @Nullable Keeper keeper;

  private final Streams streams;
  private final ProcessTree tree;
  private final List<OutputStream> sinks;

  /** Null, as is the bell, unless the command may outlive its host. */
  final @Nullable Journal journal;

  /** Wakes the reader for a detach. */
  private final @Nullable Descriptor bell;

  /** A {@code pollfd} for each output, the status and the bell. One that has ended is set to -1. */
  private final int[] watched;

  private Memory nativeBuffer = new Memory(SMALL_BUFFER);
  private byte[] buffer = new byte[SMALL_BUFFER];
  private volatile OptionalInt exitCode = OptionalInt.empty();
  private volatile boolean bashEnded;
  private volatile boolean detached;

  @GuardedBy("this")
  private boolean diesWithHost;

  LinuxShell(Streams streams, ProcessTree tree, List<OutputStream> sinks, @Nullable Journal journal)
      throws IOException {
    this.streams = streams;
    this.tree = tree;
    this.sinks = sinks;
    this.journal = journal;
    bell = journal == null ? null : Descriptor.bell();
    int outputs = streams.outputs().size();
    watched = new int[2 * (outputs + 2)];
    for (int i = 0; i < outputs; i++) {
      watched[2 * i] = streams.outputs().get(i).number();
    }
    watched[2 * outputs] = streams.status().number();
    watched[2 * (outputs + 1)] = bell == null ? -1 : bell.number();
  }

  /** Returns the leader's report once the status is ready, which is empty if it was killed. */
  abstract String readExitCode();

  /** Frees what the shell holds. Unless it is detached, that ends the leader and the keeper. */
  abstract void release(boolean detached);

  @Override
  public boolean pump(int millis) throws IOException {
    int outputs = streams.outputs().size();
    if (!poll(outputs + 2, millis)) {
      return false;
    }
    for (int i = 0; i < outputs; i++) {
      if (isReady(i)) {
        copy(i);
      }
    }
    if (isReady(outputs)) {
      watched[2 * outputs] = -1;
      String report = readExitCode().strip();
      bashEnded = !report.isEmpty();
      exitCode = OptionalInt.of(bashEnded ? Integer.parseInt(report) : KILLED);
    }
    if (isReady(outputs + 1)) {
      watched[2 * (outputs + 1)] = -1;
    }
    return true;
  }

  @Override
  public void drain() throws IOException {
    int outputs = streams.outputs().size();
    for (int i = 0; i < outputs; i++) {
      int total = 0;
      // A terminal that is shared with a keeper blocks, so each read follows a poll.
      while (total < MAX_PIPE_BYTES && poll(outputs, 0) && isReady(i)) {
        total += Math.max(1, copy(i));
      }
    }
  }

  boolean hasOpenOutput() {
    return watched[0] >= 0;
  }

  private boolean poll(int count, int millis) {
    for (int i = 0; i < count; i++) {
      watched[2 * i + 1] = LibC.POLLIN;
    }
    return LibC.poll(watched, count, millis) > 0;
  }

  private boolean isReady(int index) {
    return watched[2 * index + 1] >>> Short.SIZE != 0;
  }

  private int copy(int index) throws IOException {
    if (journal != null) {
      journal.setOutput(index, Journal.State.IN_HAND);
    }
    int count = read(index);
    if (count > 0) {
      sinks.get(index).write(buffer, 0, count);
    }
    if (journal != null) {
      journal.passedOn(index, count > 0 ? buffer[count - 1] : (byte) '\n');
    }
    if (count == SMALL_BUFFER && buffer.length == SMALL_BUFFER) {
      growForBulk(index);
    }
    return count;
  }

  /** Buffers start small, because most commands print little and a thousand may run at once. */
  private void growForBulk(int index) {
    nativeBuffer.close();
    nativeBuffer = new Memory(LARGE_BUFFER);
    buffer = new byte[LARGE_BUFFER];
    LibC.fcntl(watched[2 * index], LibC.F_SETPIPE_SZ, 2L * LARGE_BUFFER);
  }

  private int read(int index) {
    int count = (int) LibC.read(watched[2 * index], nativeBuffer, buffer.length);
    if (count > 0) {
      nativeBuffer.read(0, buffer, 0, count);
      return count;
    }
    if (count == 0 || !LibC.mayRetry()) {
      watched[2 * index] = -1;
    }
    return 0;
  }

  @Override
  public OptionalInt exitCode() {
    return exitCode;
  }

  @Override
  public int write(byte[] bytes, int offset, int length) throws IOException {
    return streams.input().write(bytes, offset, length);
  }

  @Override
  public synchronized void endInput() {
    streams.input().close();
    Keeper held = keeper;
    if (held != null && !detached) {
      held.request("end-input");
    }
  }

  @Override
  public void setQueuedInput(boolean queued) {
    // A detach empties the queue by failing its writes.
    if (journal != null && !detached) {
      journal.setQueuedInput(queued);
    }
  }

  @Override
  public boolean isCanonical() {
    return streams.terminal() != null && streams.terminal().isCanonical();
  }

  @Override
  public void resize(TerminalSize size) throws IOException {
    if (streams.terminal() != null) {
      streams.terminal().resize(size);
    }
  }

  @Override
  public Activity activity() {
    return streams.terminal() == null
        ? Activity.UNKNOWN
        : SyscallInspector.activity(tree.recentMembers(), streams.terminal());
  }

  @Override
  public boolean hasProcesses() {
    return bashEnded ? tree.hasLeftovers() : tree.signal();
  }

  @Override
  public boolean terminate() {
    // A process that is stopped acts on TERM only once it continues.
    return tree.signal(LibC.SIGTERM, LibC.SIGCONT);
  }

  @Override
  public boolean kill() {
    return tree.signal(LibC.SIGKILL);
  }

  @Override
  public synchronized void dieWithHost() {
    setPatience(Duration.ZERO);
    diesWithHost = true;
  }

  /** Sets how long the keeper, if there is one, waits for another host. */
  synchronized void setPatience(Duration patience) {
    Keeper held = keeper;
    if (held != null && !diesWithHost) {
      held.setPatience(patience);
    }
  }

  @Override
  public void detach() {
    detached = true;
    if (bell != null) {
      bell.ring();
    }
  }

  @Override
  public boolean isDetached() {
    return detached;
  }

  @Override
  public void close() {
    nativeBuffer.close();
    if (bell != null && journal != null) {
      bell.close();
      // A host that closes in good order holds nothing back.
      for (int i = 0; i < streams.outputs().size(); i++) {
        journal.setOutput(i, Journal.State.SETTLED);
      }
      journal.close();
    }
    release(detached);
  }
}
