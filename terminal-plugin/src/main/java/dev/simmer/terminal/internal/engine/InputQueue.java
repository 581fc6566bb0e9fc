package dev.simmer.terminal.internal.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Input on its way to a command. A write blocks for as long as the command does not read, so the
 * writing is done by a thread that exists only while there is some to do.
 */
public final class InputQueue {
  /** Once this much is waiting, more is refused. */
  private static final int MAX_PENDING_BYTES = 1024 * 1024;

  private static final Logger LOG = LoggerFactory.getLogger(InputQueue.class);
  private static final int PIPE_PIECE = 64 * 1024;

  /** A terminal drops the rest of a line after 4,096 bytes on Linux, and 1,024 on macOS. */
  private static final int LINE_PIECE = 1000;

  private static final int DELIVERY_MILLIS = 250;

  private static final byte[] CTRL_D = {4};

  private final Shell shell;
  private final boolean terminal;

  @GuardedBy("this")
  private final Deque<byte[]> queue = new ArrayDeque<>();

  @GuardedBy("this")
  private int pendingBytes;

  @GuardedBy("this")
  private boolean writing;

  @GuardedBy("this")
  private boolean ended;

  @GuardedBy("this")
  private int lostBytes;

  /** Bytes since the terminal last passed a line on. Touched only while writing. */
  private int lineLength;

  InputQueue(Shell shell, boolean terminal) {
    this.shell = shell;
    this.terminal = terminal;
  }

  /**
   * Queues all of {@code bytes}.
   *
   * @throws IOException with the reason for a model, if it has queued none of them
   */
  public synchronized void add(byte[] bytes) throws IOException {
    if (ended) {
      throw new IOException("this job's input is closed.");
    }
    if (pendingBytes >= MAX_PENDING_BYTES) {
      throw new IOException("the job has yet to read " + pendingBytes + " bytes of earlier input.");
    }
    if (bytes.length == 0) {
      return;
    }
    if (!writing) {
      Threads.start("input", this::writeQueued);
      writing = true;
      shell.setQueuedInput(true);
    }
    queue.add(bytes);
    pendingBytes += bytes.length;
  }

  /**
   * Waits a moment for the queue to empty, which it does at once unless the pipe is full.
   *
   * @throws IOException with the reason for a model, if the command can take no more input
   */
  synchronized void awaitDelivery() throws IOException, InterruptedException {
    long deadline = Threads.nowMillis() + DELIVERY_MILLIS;
    for (long left = DELIVERY_MILLIS; pendingBytes > 0 && left > 0; ) {
      wait(left);
      left = deadline - Threads.nowMillis();
    }
    if (lostBytes > 0) {
      throw new IOException(
          "the job has closed its stdin, so " + lostBytes + " bytes did not reach it.");
    }
  }

  /** Takes no more input. A command on pipes sees the end once it has read what is queued. */
  public synchronized void end() {
    ended = true;
    if (!writing) {
      closePipe();
    }
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  public synchronized int pendingBytes() {
    return pendingBytes;
  }

  private void writeQueued() {
    for (byte[] bytes = next(); bytes != null; bytes = next()) {
      try {
        write(bytes);
      } catch (IOException e) {
        LOG.debug("A command went away before reading its input", e);
        abandon();
      } catch (RuntimeException | Error e) {
        LOG.warn("Could not write to a command, so its input is closed", e);
        abandon();
      }
    }
  }

  private synchronized byte @Nullable [] next() {
    byte[] bytes = queue.poll();
    writing = bytes != null;
    if (!writing) {
      shell.setQueuedInput(false);
      if (ended) {
        closePipe();
      }
    }
    return bytes;
  }

  private void write(byte[] bytes) throws IOException {
    int done = 0;
    while (done < bytes.length) {
      if (terminal && lineLength >= LINE_PIECE && !endsLine(bytes[done])) {
        // Ctrl-D passes on the line so far, and adds nothing to it.
        if (shell.isCanonical()) {
          shell.write(CTRL_D, 0, 1);
        }
        lineLength = 0;
      }
      int room = terminal ? Math.max(1, LINE_PIECE - lineLength) : PIPE_PIECE;
      int written = shell.write(bytes, done, Math.min(room, bytes.length - done));
      for (int i = done; terminal && i < done + written; i++) {
        lineLength = endsLine(bytes[i]) ? 0 : lineLength + 1;
      }
      done += written;
      delivered(written);
    }
  }

  /** Enter, Ctrl-C, Ctrl-D and Ctrl-U all leave the terminal's line empty. */
  private static boolean endsLine(byte typed) {
    return typed == '\n' || typed == '\r' || typed == 3 || typed == 4 || typed == 21;
  }

  private synchronized void delivered(int count) {
    pendingBytes -= count;
    notifyAll();
  }

  private synchronized void abandon() {
    ended = true;
    queue.clear();
    lostBytes += pendingBytes;
    pendingBytes = 0;
    notifyAll();
  }

  private void closePipe() {
    try {
      if (!terminal) {
        shell.endInput();
      }
    } catch (IOException e) {
      LOG.debug("A command went away before the end of its input", e);
    }
  }
}
