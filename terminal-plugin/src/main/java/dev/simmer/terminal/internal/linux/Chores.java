package dev.simmer.terminal.internal.linux;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.terminal.internal.engine.Threads;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A thread for work that no caller needs to wait for, such as clearing away a finished shell. Only
 * a few chores may wait, so callers that come faster than it works cannot pile up shells.
 */
final class Chores implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Chores.class);
  private static final int MAX_WAITING = 8;

  /** Chores wait this long, so that they take no processor from a short command and its reply. */
  private static final int DELAY_MILLIS = 5;

  @GuardedBy("this")
  private final Queue<Chore> waiting = new ArrayDeque<>();

  private final Thread thread;

  @GuardedBy("this")
  private boolean closed;

  private record Chore(Runnable work, long dueNanos) {}

  Chores() throws IOException {
    thread = Threads.start("chores", this::work);
  }

  /** Takes a chore, unless too many are waiting or this is closed. */
  synchronized boolean offer(Runnable work) {
    if (closed || waiting.size() == MAX_WAITING) {
      return false;
    }
    waiting.add(new Chore(work, System.nanoTime() + MILLISECONDS.toNanos(DELAY_MILLIS)));
    notifyAll();
    return true;
  }

  private void work() {
    for (Chore chore = next(); chore != null; chore = next()) {
      LockSupport.parkNanos(chore.dueNanos() - System.nanoTime());
      try {
        chore.work().run();
      } catch (RuntimeException | Error e) {
        LOG.warn("Could not prepare or clear away a shell", e);
      }
    }
  }

  private synchronized @Nullable Chore next() {
    while (waiting.isEmpty() && !closed) {
      try {
        wait();
      } catch (InterruptedException e) {
        LOG.debug("Interrupted, but only a close ends the chores", e);
      }
    }
    return waiting.poll();
  }

  /** Waits until the chores that were taken are done. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    Threads.join(thread);
  }
}
