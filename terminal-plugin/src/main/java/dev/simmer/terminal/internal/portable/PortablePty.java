package dev.simmer.terminal.internal.portable;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.pty4j.WinSize;
import com.pty4j.unix.UnixPtyProcess;
import dev.simmer.terminal.internal.engine.Threads;
import dev.simmer.terminal.internal.screen.TerminalSize;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The input side of a terminal from pty4j. This class prevents any use during or after its close.
 */
final class PortablePty {
  private static final Logger LOG = LoggerFactory.getLogger(PortablePty.class);

  /**
   * How long the mode is cached. Asking starts a process, and a long line asks once for each piece.
   */
  private static final int MODE_MEMORY_MILLIS = 50;

  private final UnixPtyProcess process;
  private final OutputStream input;
  private final Lock writing = new ReentrantLock();

  @GuardedBy("this")
  private boolean closed;

  @GuardedBy("this")
  private boolean canonical;

  @GuardedBy("this")
  private long canonicalKnownUntil = Long.MIN_VALUE;

  PortablePty(UnixPtyProcess process) {
    this.process = process;
    // Fetched now, because at the first signal pty4j closes the terminal if it has not been.
    input = process.getOutputStream();
  }

  void write(byte[] bytes) throws IOException {
    writing.lock();
    try {
      requireOpen();
      input.write(bytes);
    } finally {
      writing.unlock();
    }
  }

  synchronized boolean isCanonical() {
    if (!closed && Threads.nowMillis() >= canonicalKnownUntil) {
      try (InputStream modes = Processes.start(onDevice("stty -a")).getInputStream()) {
        canonical = new String(modes.readAllBytes(), US_ASCII).matches("(?s).*\\sicanon.*");
      } catch (IOException e) {
        LOG.warn("Could not read a terminal's mode, so a long line may be cut: {}", e.getMessage());
        canonical = false;
      }
      canonicalKnownUntil = Threads.nowMillis() + MODE_MEMORY_MILLIS;
    }
    return canonical;
  }

  synchronized void resize(TerminalSize size) throws IOException {
    requireOpen();
    process.getPty().setWindowSize(new WinSize(size.columns(), size.rows()), process);
  }

  /**
   * Closes the terminal once the leader has gone. When pty4j learns of that exit it writes to one
   * of its descriptors. Had the terminal been closed earlier, the number could by then belong to
   * another file.
   */
  void closeAfterExit() throws IOException, InterruptedException {
    process.waitFor();
    synchronized (this) {
      closed = true;
    }
    if (!writing.tryLock()) {
      // A write that nobody reads blocks for ever, even after a close, so a cat reads it.
      Process reader = Processes.start(onDevice("cat").redirectOutput(Redirect.DISCARD));
      writing.lock();
      reader.destroyForcibly().waitFor();
    }
    try {
      input.close();
    } finally {
      writing.unlock();
    }
  }

  private synchronized void requireOpen() throws IOException {
    if (closed) {
      throw new IOException("the terminal is closed");
    }
  }

  /** A shell opens the device, since the JVM could gain it as its controlling terminal. */
  private ProcessBuilder onDevice(String command) {
    return new ProcessBuilder(
            "/bin/sh", "-c", "exec " + command + " <\"$0\"", process.getPty().getSlaveName())
        .redirectError(Redirect.DISCARD);
  }
}
