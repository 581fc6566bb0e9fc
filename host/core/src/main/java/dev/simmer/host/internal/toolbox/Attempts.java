package dev.simmer.host.internal.toolbox;

import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.SessionListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Tells a session's listeners of its wakes and refreshes. */
public record Attempts(HostClock clock, ToolboxSlot toolboxes, Supplier<ExtensionContext> context) {
  private record Attempt(
      ExtensionContext context, List<String> jobIds, boolean succeeded, Duration elapsed)
      implements SessionListener.Attempt {}

  /** Runs a wake or a refresh, and then tells the listeners through {@code news}. */
  public <T> T run(
      List<String> jobIds,
      BiConsumer<SessionListener, SessionListener.Attempt> news,
      Callable<T> action)
      throws Exception {
    Duration start = clock.now();
    boolean succeeded = false;
    try {
      T result = action.call();
      succeeded = true;
      return result;
    } finally {
      Attempt attempt = new Attempt(context.get(), jobIds, succeeded, clock.now().minus(start));
      toolboxes.tellListeners(listener -> news.accept(listener, attempt));
    }
  }
}
