package dev.simmer.host.internal.job;

import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.delivery.Receipt;
import dev.simmer.host.internal.delivery.StoreQueue;
import dev.simmer.sdk.Attachment;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The call whose tool runs on this thread. When that tool reads another job, what it reads counts
 * as seen only once the call's result is delivered, and a look-up ends by the call's deadline.
 *
 * @param timeLeft how much longer the caller waits, if that is bounded
 * @param attachments collects those of the jobs whose endings the tool reads
 */
public record CurrentCall(
    Receipt receipt, Supplier<Optional<Duration>> timeLeft, Set<Attachment> attachments) {
  private static final ThreadLocal<CurrentCall> CURRENT = new ThreadLocal<>();

  /** What a call needs to build its result and send it. */
  private static final Duration TIME_TO_REPLY = Duration.ofMillis(300);

  /** Makes this the thread's call until the token is closed. */
  public Token enter() {
    CURRENT.set(this);
    return new Token(CURRENT::remove);
  }

  /** Outside a call the reader is the embedder, and what it is handed has left the host. */
  static Receipt receiptFor(Inbox inbox) {
    CurrentCall call = CURRENT.get();
    if (call != null && call.receipt.belongsTo(inbox)) {
      return call.receipt;
    }
    Receipt immediate = inbox.newReceipt();
    immediate.acknowledge();
    return immediate;
  }

  /** Returns whether this thread's caller is about to stop waiting. */
  static boolean isNearlyOver() {
    return Optional.ofNullable(CURRENT.get())
        .flatMap(call -> call.timeLeft.get())
        .filter(left -> left.compareTo(TIME_TO_REPLY) <= 0)
        .isPresent();
  }

  /** Runs {@code undo} if the result of this thread's call never reaches the model. */
  public static void ifUndelivered(Runnable undo) {
    Optional.ofNullable(CURRENT.get()).ifPresent(call -> call.receipt.showOutput(undo));
  }

  /** Passes on, with the current call's result, the attachments of an ending that it shows. */
  static void attach(List<Attachment> shown) {
    Optional.ofNullable(CURRENT.get()).ifPresent(call -> call.attachments.addAll(shown));
  }

  static Duration patienceWithStore() {
    CurrentCall call = CURRENT.get();
    return Times.shorter(
            Optional.of(StoreQueue.PATIENCE), call == null ? Optional.empty() : call.timeLeft.get())
        .orElseThrow();
  }
}
