package dev.simmer.terminal.internal.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A shell that ends every command if the JVM dies without doing so. It learns of that death when
 * its input, which only the JVM holds, is closed. If someone kills the shell, a thread starts
 * another.
 */
public abstract class Watchdog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
  private static final int MAX_PAUSE_MILLIS = 1000;

  @GuardedBy("this")
  private @Nullable Thread keeper;

  @GuardedBy("this")
  private boolean closed;

  /** Starts a shell. The caller holds this object's lock. */
  protected abstract void startShell() throws IOException;

  /** Waits until the latest shell has ended. The caller holds no lock. */
  protected abstract void awaitShell();

  /** Closes the latest shell's input, if it is still open. The caller holds this object's lock. */
  protected abstract void closeInput();

  /** Starts the first shell, and the thread that replaces it. */
  public final synchronized void start() throws IOException {
    startShell();
    try {
      keeper = Threads.start("watchdog", this::keep);
    } catch (IOException e) {
      closeInput();
      awaitShell();
      throw e;
    }
  }

  private void keep() {
    int pause = 0;
    do {
      long started = Threads.nowMillis();
      awaitShell();
      // A shell that dies again and again is replaced ever less often.
      pause = Threads.nowMillis() - started > MAX_PAUSE_MILLIS ? 0 : longer(pause);
    } while (replace(pause));
  }

  /** Tries until it has started another shell, and returns false if this is closed first. */
  private synchronized boolean replace(int firstPause) {
    closeInput();
    boolean warned = false;
    for (int pause = firstPause; staysOpenFor(pause); pause = longer(pause)) {
      try {
        startShell();
        if (firstPause < MAX_PAUSE_MILLIS) {
          LOG.warn("The terminal's watchdog was killed, and has been replaced");
        }
        return true;
      } catch (IOException e) {
        if (!warned) {
          LOG.warn(
              "The terminal's watchdog was killed, and cannot yet be replaced: {}", e.getMessage());
        }
        warned = true;
      }
    }
    return false;
  }

  @SuppressWarnings("WaitNotInLoop") // Waking early only makes the next try come sooner.
  private synchronized boolean staysOpenFor(int millis) {
    try {
      if (millis > 0 && !closed) {
        wait(millis);
      }
    } catch (InterruptedException e) {
      LOG.debug("Interrupted, but commands still need a watchdog", e);
    }
    return !closed;
  }

  private static int longer(int pause) {
    return Math.min(2 * pause + 1, MAX_PAUSE_MILLIS);
  }

  /** Lets the shell end whatever is left, which should be nothing, and waits for it. */
  @Override
  public final void close() {
    Thread running;
    synchronized (this) {
      closed = true;
      closeInput();
      notifyAll();
      running = keeper;
    }
    if (running != null) {
      Threads.join(running);
    }
  }
}
