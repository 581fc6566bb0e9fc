package dev.simmer.terminal.internal.portable;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.pty4j.unix.UnixPtyProcess;
import dev.simmer.terminal.internal.engine.EndMarkerFilter;
import dev.simmer.terminal.internal.engine.Shell;
import dev.simmer.terminal.internal.engine.Shell.Activity;
import dev.simmer.terminal.internal.engine.Threads;
import dev.simmer.terminal.internal.screen.TerminalSize;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A command on any system. Its streams block, so each is read by a thread of its own. */
final class PortableShell implements Shell {
  private static final Logger LOG = LoggerFactory.getLogger(PortableShell.class);

  /** Small, because pty4j allocates this much on each read and a terminal gives no more at once. */
  private static final int TERMINAL_BUFFER = 4096;

  private static final int PIPE_BUFFER = 64 * 1024;
  private static final int KILLED = 137;

  private final Process leader;
  private final ProcessGroup group;
  private final @Nullable PortablePty terminal;
  private final Semaphore news = new Semaphore(0);
  private final AtomicInteger unfinishedStreams;
  private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();

  /** Starts a command's leader. */
  @FunctionalInterface
  interface Starter {
    Process start() throws IOException;
  }

  /**
   * Starts the readers and then the leader, so that nothing has run if the system refuses a thread.
   *
   * @param sinks for standard output and, on pipes, for error output
   */
  PortableShell(Starter starter, ProcessGroup group, String token, List<OutputStream> sinks)
      throws IOException {
    this.group = group;
    unfinishedStreams = new AtomicInteger(sinks.size());
    CompletableFuture<List<InputStream>> streams = new CompletableFuture<>();
    try {
      for (int i = 0; i < sinks.size(); i++) {
        startReader(streams, i, new EndMarkerFilter(token, sinks.get(i), this::streamFinished));
      }
      leader = starter.start();
      group.started(leader);
      terminal = leader instanceof UnixPtyProcess pty ? new PortablePty(pty) : null;
      streams.complete(List.of(leader.getInputStream(), leader.getErrorStream()));
    } finally {
      // If the start has failed, this lets the readers end.
      streams.complete(List.of());
    }
  }

  private void startReader(
      CompletableFuture<List<InputStream>> streams, int index, EndMarkerFilter marker)
      throws IOException {
    Threads.start(
        "reader",
        () -> {
          if (!streams.join().isEmpty()) {
            read(streams.join().get(index), marker);
          }
        });
  }

  private void read(InputStream stream, EndMarkerFilter marker) {
    byte[] buffer = new byte[terminal == null ? PIPE_BUFFER : TERMINAL_BUFFER];
    // Only the reader closes, and only after the end of the stream.
    try (stream) {
      for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
        marker.accept(buffer, count);
        announce();
      }
      if (terminal != null) {
        terminal.closeAfterExit();
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      LOG.warn("Stopped reading a command's output: {}", e.toString());
    } finally {
      end(KILLED);
    }
  }

  private void streamFinished(int code) {
    if (unfinishedStreams.decrementAndGet() == 0) {
      end(code);
    }
  }

  private void end(int code) {
    exitCode.complete(code);
    announce();
  }

  private void announce() {
    if (news.availablePermits() == 0) {
      news.release();
    }
  }

  @Override
  public boolean pump(int millis) {
    try {
      return news.tryAcquire(millis, MILLISECONDS);
    } catch (InterruptedException e) {
      LOG.debug("Interrupted; a command is stopped through its control instead", e);
      return false;
    }
  }

  @Override
  public void drain() {
    // The exit code came after the command's output, so that has all been copied.
  }

  @Override
  public OptionalInt exitCode() {
    return exitCode.isDone() ? OptionalInt.of(exitCode.join()) : OptionalInt.empty();
  }

  @Override
  public int write(byte[] bytes, int offset, int length) throws IOException {
    // A copy, as pty4j writes from the wrong place unless the offset is zero.
    byte[] piece = Arrays.copyOfRange(bytes, offset, offset + length);
    if (terminal == null) {
      leader.getOutputStream().write(piece);
      leader.getOutputStream().flush();
    } else {
      terminal.write(piece);
    }
    return length;
  }

  @Override
  public void endInput() throws IOException {
    leader.getOutputStream().close();
  }

  @Override
  public boolean isCanonical() {
    return terminal != null && terminal.isCanonical();
  }

  @Override
  public void resize(TerminalSize size) throws IOException {
    if (terminal != null) {
      terminal.resize(size);
    }
  }

  @Override
  public Activity activity() {
    return Activity.UNKNOWN;
  }

  @Override
  public boolean hasProcesses() {
    return group.isAlive();
  }

  @Override
  public boolean terminate() {
    return group.terminate();
  }

  @Override
  public boolean kill() {
    return group.kill();
  }

  @Override
  public void killLeader() {
    if (leader.isAlive()) {
      ProcessHandle.of(leader.pid()).ifPresent(ProcessHandle::destroyForcibly);
    }
    end(KILLED);
  }

  @Override
  public void close() {
    killLeader();
    group.close();
  }
}
