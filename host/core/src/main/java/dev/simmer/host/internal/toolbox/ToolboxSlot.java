package dev.simmer.host.internal.toolbox;

import static com.google.common.base.Preconditions.checkState;

import dev.simmer.host.internal.concurrent.Count;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.plugins.Generation;
import dev.simmer.host.internal.settings.HostSettings;
import dev.simmer.host.internal.settings.HostSettings.Limits;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.ToolCall;
import java.util.function.Consumer;
import java.util.function.Function;

/** Holds a session's toolbox, and swaps in a reloaded one only between turns. */
public final class ToolboxSlot {
  private final Count turns = new Count(this::swapIfBetweenTurns);
  private volatile Lease current;
  private volatile Lease newest;

  private boolean closed;

  /** The right to run a toolbox's code, which a reload would otherwise close. */
  public record Lease(Toolbox toolbox, Token reference) implements AutoCloseable {
    Lease(Toolbox toolbox) {
      this(toolbox, toolbox.retain());
    }

    @Override
    public void close() {
      reference.close();
    }
  }

  public ToolboxSlot(Toolbox first) {
    current = new Lease(first);
    newest = new Lease(first);
  }

  /** Returns the toolbox in use, for its data. To run its code, {@link #lease()} it. */
  public Toolbox current() {
    return current.toolbox();
  }

  /** Returns the latest settings, which apply at once, even in the middle of a turn. */
  public HostSettings settings() {
    return newestGeneration().settings();
  }

  public Generation newestGeneration() {
    return newest.toolbox().generation();
  }

  public Limits limits() {
    return settings().limits();
  }

  public synchronized Lease lease() {
    checkState(!closed, "the session is closed");
    return new Lease(current());
  }

  public <T> T using(Function<Toolbox, T> use) {
    try (Lease lease = lease()) {
      return use.apply(lease.toolbox());
    }
  }

  /** Tells the listeners, unless the session has closed meanwhile. */
  public void tellListeners(Consumer<SessionListener> news) {
    Lease lease;
    synchronized (this) {
      if (closed) {
        return;
      }
      lease = lease();
    }
    try (lease) {
      lease.toolbox().tellListeners(news);
    }
  }

  public ResultSanitizer sanitizer(Toolbox leased, ToolCall call) {
    return new ResultSanitizer(leased, call, this::limits);
  }

  public void offer(Toolbox reloaded) {
    Lease replaced;
    synchronized (this) {
      if (closed) {
        return;
      }
      replaced = newest;
      newest = new Lease(reloaded);
    }
    replaced.close();
    swapIfBetweenTurns();
  }

  public synchronized Token beginTurn() {
    return turns.open();
  }

  public void close() {
    synchronized (this) {
      closed = true;
    }
    current.close();
    newest.close();
  }

  private void swapIfBetweenTurns() {
    Lease replaced;
    synchronized (this) {
      if (closed || !turns.isZero()) {
        return;
      }
      replaced = current;
      current = new Lease(newest.toolbox());
    }
    // Closing the last lease runs plugin code, so it happens outside the lock.
    replaced.close();
  }
}
