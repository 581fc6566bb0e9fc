package dev.simmer.boot.internal;

import static com.google.common.base.Preconditions.checkArgument;

import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatLedger;
import dev.simmer.boot.OverBudgetException;
import dev.simmer.host.Session;
import dev.simmer.host.Turn;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.StoredTurn;
import dev.simmer.store.Turns;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What this instance has of a conversation: those who wait to hear of it, and its session while
 * this instance holds that. Opening, releasing and deleting take this object's lock.
 */
final class LocalChat {
  private static final Logger LOG = LoggerFactory.getLogger(LocalChat.class);

  private final Service service;
  private final Chat chat;
  private final ChatKey key;
  private final Runnable onJobChange;
  private final Turns turns;
  private final Feed feed;
  private final Receipts receipts;
  private final Trigger look;
  private final Trigger releaser;
  private final Runnable stopWatching;
  private volatile @Nullable OpenChat open;

  /** The options that masked a message, so that the opening need not ask the customizers again. */
  private final AtomicReference<Session.@Nullable Builder> prepared = new AtomicReference<>();

  /** Takes a callback for changes to jobs, because a job can outlive this object. */
  LocalChat(Service service, Chat chat, ChatKey key, Runnable onJobChange) {
    this.service = service;
    this.chat = chat;
    this.key = key;
    this.onJobChange = onJobChange;
    String sessionId = key.sessionId();
    turns = service.store().turns(sessionId);
    look = new Trigger("follow session " + sessionId, this::catchUp);
    releaser = new Trigger("release session " + sessionId, this::releaseIfUnwanted);
    feed =
        new Feed(
            new Transcript(service.parts().memory(), sessionId), turns, chat::jobs, look::fire);
    receipts = new Receipts(turns, this::stop);
    stopWatching = service.store().watch(sessionId, this::changed);
  }

  Feed feed() {
    return feed;
  }

  boolean isOpen() {
    return open != null;
  }

  /** Stores a message. {@code onSettled} runs once its future is complete. */
  CompletableFuture<String> send(String message, String turnId, Runnable onSettled) {
    requireBudgetUnlessKnown(turnId);
    OpenChat held = open;
    Optional<Session.Builder> options =
        held == null
            ? Optional.of(service.parts().customizedSession(chat, onJobChange))
            : Optional.empty();
    String masked = held == null ? options.orElseThrow().mask(message) : held.held().mask(message);
    CompletableFuture<String> reply =
        receipts.issue(
            turnId,
            service.parts().observations().getCurrentObservation(),
            () -> accept(masked, turnId, options));
    var unused = reply.whenComplete((text, failure) -> onSettled.run());
    changed();
    return reply;
  }

  /** Returns the ledger, if this instance has the conversation and so the latest figures. */
  Optional<ChatLedger> ledger() {
    return Optional.ofNullable(open)
        .filter(OpenChat::isUsable)
        .map(held -> held.accounts().ledger());
  }

  void saveLedger() {
    Optional.ofNullable(open).ifPresent(held -> held.accounts().saveIfPossible());
  }

  /**
   * Opens the conversation unless it is open, and has its work done.
   *
   * @throws StoreException if another instance holds it
   */
  synchronized void open() {
    Optional<Session.Builder> options = Optional.ofNullable(prepared.getAndSet(null));
    OpenChat earlier = open;
    if (earlier != null && earlier.isUsable()) {
      changed();
      return;
    }
    service.checkServing();
    release();
    HeldSession held =
        HeldSession.take(service, key, chat, options.orElseGet(this::sessionOptions), onJobChange);
    try {
      serve(held);
    } finally {
      if (open == null) {
        held.release();
      }
      changed();
    }
  }

  /** Has the store looked at, because this instance or another has written to it. */
  void changed() {
    look.fire();
    receipts.settleSoon();
  }

  /** Acts on the passing of time. It makes no query. */
  void tick() {
    look.retryIfDue();
    receipts.retryIfDue();
    feed.lookAtJobs();
    OpenChat held = open;
    if (held != null && held.retireIfUnwanted()) {
      releaser.fire();
    } else if (held != null) {
      held.tick();
    }
  }

  void close() {
    stopWatching.run();
    feed.close();
  }

  void shutDown() {
    release();
    receipts.close();
  }

  private void accept(String message, String turnId, Optional<Session.Builder> options) {
    // The backlog may offer the conversation for opening as soon as the message is stored.
    prepared.set(options.orElse(null));
    try {
      StoredTurn turn =
          turns.accept(
              service.directory().rowFor(key, message),
              turnId,
              message,
              service.options().maxWaitingMessages());
      checkArgument(turn.message().equals(message), "The key came with another message before.");
    } catch (RuntimeException e) {
      prepared.set(null);
      throw e;
    }
  }

  /** A client's retry of a message that was accepted must not be told that it was refused. */
  private void requireBudgetUnlessKnown(String turnId) {
    try {
      service.budget().require(key);
    } catch (OverBudgetException e) {
      if (turns.find(turnId).isEmpty()) {
        throw e;
      }
    }
  }

  private void stop(String turnId) {
    try {
      var unused = turns.stop(turnId);
      changed();
    } catch (StoreException e) {
      LOG.warn("Could not stop a turn of session {}: {}", key.sessionId(), e.getMessage());
    }
  }

  /** A customizer may fail for a user whom the application has already forgotten. */
  private Session.Builder sessionOptions() {
    try {
      return service.parts().customizedSession(chat, onJobChange);
    } catch (RuntimeException e) {
      if (!turns.status().deleting()) {
        throw e;
      }
      return service.parts().plainSession(chat, onJobChange);
    }
  }

  private void serve(HeldSession held) {
    Turns.Status status = turns.status();
    if (status.deleting()) {
      Deletions.carryOut(service, held);
      return;
    }
    Optional<ChatState> state = service.directory().stateOf(key.sessionId());
    if (state.isPresent()) {
      OpenChat opened =
          new OpenChat(service, held, state.get(), new Audience(feed, receipts), status);
      open = opened;
      opened.start();
    }
  }

  private void catchUp() {
    OpenChat held = open;
    if (held != null) {
      Turns.Status status = turns.status();
      if (status.deleting()) {
        delete(held);
      } else {
        held.heed(status);
      }
    }
    feed.refresh();
    feed.jobsChanged();
  }

  private synchronized void delete(OpenChat held) {
    if (held.equals(open)) {
      // The endings of the jobs that are about to be stopped must wake nobody.
      try (Turn turn = held.held().session().beginTurn()) {
        held.silence();
        Deletions.carryOut(service, held.held());
      } finally {
        release();
        receipts.settleSoon();
      }
    }
  }

  private synchronized void releaseIfUnwanted() {
    OpenChat held = open;
    if (held != null && held.retireIfUnwanted()) {
      release();
    }
  }

  private synchronized void release() {
    try {
      Optional.ofNullable(open).ifPresent(OpenChat::release);
    } finally {
      open = null;
    }
  }
}
