package dev.simmer.mcp.internal.tasks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.simmer.mcp.internal.messages.Receipts;
import dev.simmer.mcp.internal.transport.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task that finished on this host. Its state waits in a file, as an hour's tasks are many. */
final class FinishedTask implements Task {
  private static final Logger LOG = LoggerFactory.getLogger(FinishedTask.class);

  private final Consumer<Receipts> onShown;
  private volatile @Nullable Path file;

  /** Null unless the file could not be written. */
  private volatile @Nullable TaskState inMemory;

  FinishedTask(TaskState state, Consumer<Receipts> onShown) {
    this.onShown = onShown;
    try {
      Path created = Files.createTempFile("simmer-task-", ".json");
      file = created;
      Json.mapper().writeValue(created.toFile(), state.fields());
    } catch (IOException e) {
      LOG.warn("A task's result stays in memory, since it cannot be written: {}", e.toString());
      inMemory = state;
    }
  }

  @Override
  public TaskState state() {
    TaskState kept = inMemory;
    if (kept != null) {
      return kept;
    }
    try {
      TypeReference<Map<String, @Nullable Object>> fields = new TypeReference<>() {};
      return new TaskState(Json.mapper().readValue(requireNonNull(file).toFile(), fields));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public CompletableFuture<?> mayHaveChanged() {
    return new CompletableFuture<>();
  }

  @Override
  public void answer(@Nullable Object response) {}

  @Override
  public void cancel() {}

  @Override
  public void shownIn(Receipts reply) {
    onShown.accept(reply);
  }

  void discard() {
    Path written = file;
    if (written != null && !written.toFile().delete()) {
      LOG.debug("Could not delete {}", written);
    }
  }
}
