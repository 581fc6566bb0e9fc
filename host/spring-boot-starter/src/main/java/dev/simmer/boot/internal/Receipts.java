package dev.simmer.boot.internal;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.MoreExecutors;
import dev.simmer.store.StoredTurn;
import dev.simmer.store.Turns;
import io.micrometer.observation.Observation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The futures that this instance has given out for one conversation's messages. Each follows its
 * turn's row, so it does not matter which instance answers.
 */
final class Receipts {
  private static final class Receipt {
    final String turnId;
    final @Nullable Observation sender;
    final CompletableFuture<String> reply = new CompletableFuture<>();
    volatile boolean stored;
    volatile @Nullable RuntimeException cause;

    Receipt(String turnId, @Nullable Observation sender) {
      this.turnId = turnId;
      this.sender = sender;
    }
  }

  private final Turns turns;
  private final Consumer<String> onCancel;
  private final List<Receipt> open = new CopyOnWriteArrayList<>();
  private final Trigger settler = new Trigger("look for replies", this::settle);

  /** A future's callbacks may block, and so get a thread that nothing else needs. */
  private final Executor callbacks = MoreExecutors.newSequentialExecutor(Service.THREADS);

  private volatile boolean closed;

  Receipts(Turns turns, Consumer<String> onCancel) {
    this.turns = turns;
    this.onCancel = onCancel;
  }

  /** Has {@code store} store a message, and returns its future. Its turn may begin meanwhile. */
  CompletableFuture<String> issue(String turnId, @Nullable Observation sender, Runnable store) {
    Receipt receipt = new Receipt(turnId, sender);
    open.add(receipt);
    try {
      store.run();
    } catch (RuntimeException e) {
      open.remove(receipt);
      throw e;
    }
    receipt.stored = true;
    var unused =
        receipt.reply.whenComplete(
            (reply, failure) -> {
              if (open.remove(receipt) && receipt.reply.isCancelled()) {
                onCancel.accept(turnId);
              }
            });
    if (closed) {
      close();
    }
    return receipt.reply;
  }

  @Nullable Observation senderOf(String turnId) {
    return of(turnId).stream().findFirst().map(receipt -> receipt.sender).orElse(null);
  }

  /** Notes why a turn is about to fail, which its row tells only in words for the user. */
  void noteCause(String turnId, RuntimeException cause) {
    of(turnId).forEach(receipt -> receipt.cause = cause);
  }

  void settleSoon() {
    if (!open.isEmpty()) {
      settler.fire();
    }
  }

  void retryIfDue() {
    settler.retryIfDue();
  }

  /** Completes the futures whose turns have ended, and fails the others. */
  void close() {
    closed = true;
    try {
      settle();
    } catch (RuntimeException ignored) {
      // What follows is true of a turn whose row cannot be read, too.
    }
    String text = "This instance has shut down. The message is stored, and another will answer it.";
    open.stream()
        .filter(receipt -> receipt.stored)
        .forEach(receipt -> fail(receipt, new IllegalStateException(text)));
  }

  private synchronized void settle() {
    List<Receipt> stored = open.stream().filter(receipt -> receipt.stored).toList();
    Set<String> unended =
        stored.size() < 2
            ? Set.of()
            : turns.status().unended().stream().map(StoredTurn::id).collect(toSet());
    for (Receipt receipt : stored) {
      if (!unended.contains(receipt.turnId)) {
        settle(receipt, turns.find(receipt.turnId));
      }
    }
  }

  private void settle(Receipt receipt, Optional<StoredTurn> found) {
    if (found.isEmpty()) {
      fail(receipt, new IllegalStateException("The message is no longer in the store."));
      return;
    }
    StoredTurn turn = found.get();
    switch (turn.state()) {
      case ANSWERED -> {
        if (open.remove(receipt)) {
          callbacks.execute(() -> receipt.reply.complete(turn.reply()));
        }
      }
      case STOPPED -> fail(receipt, new CancellationException(turn.failure()));
      case FAILED, DROPPED ->
          fail(
              receipt,
              requireNonNullElseGet(
                  receipt.cause, () -> new IllegalStateException(turn.failure())));
      case WAITING, RUNNING -> {}
    }
  }

  private void fail(Receipt receipt, RuntimeException cause) {
    if (open.remove(receipt)) {
      callbacks.execute(() -> receipt.reply.completeExceptionally(cause));
    }
  }

  private List<Receipt> of(String turnId) {
    return open.stream().filter(receipt -> receipt.turnId.equals(turnId)).toList();
  }
}
