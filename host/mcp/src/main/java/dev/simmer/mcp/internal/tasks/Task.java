package dev.simmer.mcp.internal.tasks;

import dev.simmer.mcp.internal.messages.Receipts;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A job whose result the client will fetch. */
public interface Task {
  /** How long a finished task can be fetched at least. */
  Duration RETENTION = Duration.ofHours(1);

  Duration POLL_INTERVAL = Duration.ofSeconds(1);

  TaskState state();

  /** Returns a future that completes when the task should be looked up again. */
  CompletableFuture<?> mayHaveChanged();

  /** Passes on what the client's user said to the task's question, if it has one. */
  void answer(@Nullable Object response);

  void cancel();

  /** Notes that {@code reply} shows the task's final state, which then needs no event. */
  void shownIn(Receipts reply);
}
