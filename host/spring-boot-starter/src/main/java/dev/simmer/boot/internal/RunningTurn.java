package dev.simmer.boot.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.store.StoredTurn;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** What the threads of one try of a turn share. */
final class RunningTurn {
  /** Why a turn ends early. */
  enum Halt {
    /** Its user wants no more of it. */
    STOPPED,
    /** This instance gives up the conversation, so its next holder carries the turn on. */
    LEFT
  }

  private final String id;
  private final long starts;
  private final boolean hasMessage;
  private final CompletableFuture<Halt> halt = new CompletableFuture<>();

  @GuardedBy("this")
  private final StringBuilder draft = new StringBuilder();

  private volatile boolean entered;
  private volatile boolean draftWanted;

  /** {@code starts} is what the turn's row will say once this try has begun. */
  RunningTurn(String id, long starts, boolean hasMessage) {
    this.id = id;
    this.starts = starts;
    this.hasMessage = hasMessage;
    entered = !hasMessage;
  }

  String id() {
    return id;
  }

  /** Returns the key of the turn's message, which a wake lacks. */
  Optional<String> key() {
    return hasMessage ? Optional.of(id) : Optional.empty();
  }

  /** Takes up what has been asked in a turn's row, if that is of this very try. */
  void heed(StoredTurn row) {
    if (row.id().equals(id) && row.starts() == starts) {
      if (row.draftWanted()) {
        draftWanted = true;
      }
      if (row.stopWanted()) {
        halt(Halt.STOPPED);
      }
    }
  }

  void halt(Halt reason) {
    halt.complete(reason);
  }

  Optional<Halt> halted() {
    return halt.isDone() ? Optional.of(halt.join()) : Optional.empty();
  }

  void checkNotHalted() {
    if (halt.isDone()) {
      throw new CancellationException("the turn was stopped, or left to another instance");
    }
  }

  void cancelOnHalt(Future<?> work) {
    var unused = halt.thenRun(() -> work.cancel(true));
  }

  boolean hasEntered() {
    return entered;
  }

  /** Notes a write to the memory, which takes the place of the draft. */
  void noteStored(boolean messageToo) {
    entered = messageToo;
    clearDraft();
  }

  boolean isDraftWanted() {
    return draftWanted;
  }

  synchronized String draft() {
    return draft.toString();
  }

  synchronized void addToDraft(String chunk) {
    draft.append(chunk);
  }

  synchronized void clearDraft() {
    draft.setLength(0);
  }
}
