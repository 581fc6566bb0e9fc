package dev.simmer.boot.internal;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatEvent;
import dev.simmer.boot.ChatLedger;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.ConversationStore;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What this instance has of a conversation: its waiting messages, its subscribers, and its session
 * while this instance holds that. Opening and releasing take this object's lock.
 */
final class LocalChat {
  private static final Logger LOG = LoggerFactory.getLogger(LocalChat.class);
  private static final Duration ASK_HOLDER_EVERY = Duration.ofMillis(250);
  private static final Duration LONGEST_WAIT_FOR_HOLDER = Duration.ofMinutes(10);

  private final Service service;
  private final Chat chat;
  private final ChatKey key;
  private final String sessionId;
  private final Runnable onJobChange;
  private final Feed feed;
  private final Executor inOrder = MoreExecutors.newSequentialExecutor(Service.THREADS);
  private final Semaphore places;
  private volatile @Nullable OpenChat open;
  private final AtomicBoolean changed = new AtomicBoolean();
  private final Runnable stopWatching;
  private volatile @Nullable Stamp shown;

  /** Differs after every turn, and with the starter's own memory after every message. */
  private record Stamp(Optional<Instant> activeAt, long messages) {}

  /** Takes a callback for changes to jobs, because a job can outlive this object. */
  LocalChat(Service service, Chat chat, ChatKey key, Runnable onJobChange) {
    this.service = service;
    this.chat = chat;
    this.key = key;
    this.onJobChange = onJobChange;
    sessionId = key.sessionId();
    places = new Semaphore(service.options().maxWaitingMessages());
    feed = new Feed(this::history, chat::jobs);
    stopWatching = service.directory().store().watch(sessionId, () -> changed.set(true));
  }

  Feed feed() {
    return feed;
  }

  boolean isOpen() {
    return open != null;
  }

  CompletableFuture<String> send(String message) {
    service.checkServing();
    if (!places.tryAcquire()) {
      throw new RejectedExecutionException(
          "The conversation already has %d unanswered messages. Wait for a reply."
              .formatted(service.options().maxWaitingMessages()));
    }
    Observation sender = service.parts().observations().getCurrentObservation();
    return CompletableFuture.supplyAsync(() -> answer(message, sender), inOrder);
  }

  List<ChatEvent> history() {
    OpenChat held = open;
    return held != null ? held.history() : Transcript.of(service.parts().memory().get(sessionId));
  }

  ChatLedger ledger() {
    OpenChat held = open;
    return held != null
        ? held.ledger()
        : service
            .directory()
            .find(sessionId)
            .map(ChatDirectory.Row::state)
            .orElse(ChatState.NEW)
            .ledger();
  }

  /**
   * Opens the conversation, unless it is open. A new one gets its title from the message.
   *
   * @throws StoreException if another instance holds it
   */
  synchronized OpenChat open(String message) {
    OpenChat held = open;
    if (held != null && !held.isDisplaced()) {
      return held;
    }
    release();
    service.checkServing();
    ChatTraces traces = new ChatTraces(service.parts().observations(), sessionId);
    var listener = new ChatListenerPlugin.Listener(traces, onJobChange);
    AtomicBoolean displaced = new AtomicBoolean();
    Session session =
        service.parts().openSession(chat, sessionId, listener, otherHost -> displaced.set(true));
    ConversationStore.Writer writer = null;
    try {
      writer = service.directory().open(key, session.extensionContext().mask(message));
      OpenChat opened = new OpenChat(service, chat, session, writer, displaced, feed, traces);
      open = opened;
      var unused = opened.conversation();
      return opened;
    } catch (RuntimeException e) {
      open = null;
      Optional.ofNullable(writer).ifPresent(ConversationStore.Writer::close);
      session.release();
      throw e;
    }
  }

  /** Acts on what other instances have written, and on the passing of time. */
  void look() {
    releaseIfUnwanted();
    if (changed.getAndSet(false)) {
      try {
        catchUp();
      } catch (RuntimeException e) {
        changed.set(true);
        throw e;
      }
    }
    if (feed.isWatched()) {
      feed.lookAtJobs();
    }
  }

  void close() {
    stopWatching.run();
    feed.close();
  }

  synchronized void release() {
    OpenChat held = open;
    open = null;
    if (held != null) {
      held.release();
    }
  }

  private void catchUp() {
    ConversationStore store = service.directory().store();
    OpenChat held = open;
    if (held != null && store.isWanted(sessionId)) {
      held.giveWayWhenIdle();
      releaseIfUnwanted();
    }
    if (!isOpen() && feed.isWatched()) {
      Stamp now =
          new Stamp(
              service.directory().find(sessionId).map(ChatDirectory.Row::activeAt),
              store.messages(sessionId).count());
      if (!now.equals(shown)) {
        feed.memoryChanged();
        shown = now;
      }
    }
    feed.jobsChanged();
  }

  private synchronized void releaseIfUnwanted() {
    OpenChat held = open;
    if (held != null && held.retireIfUnwanted()) {
      release();
    }
  }

  private String answer(String message, @Nullable Observation sender) {
    try {
      Optional<String> answer = Optional.empty();
      while (answer.isEmpty()) {
        answer = takeOver(message).answer(message, sender);
      }
      return answer.get();
    } catch (RuntimeException e) {
      LOG.warn("Could not answer a message in session {}: {}", sessionId, e.toString());
      LOG.debug("The failure in full", e);
      feed.failed(FailedTurn.textFor(e));
      throw e;
    } finally {
      places.release();
    }
  }

  /** Opens the conversation. If another instance holds it, waits until its turn there is over. */
  private OpenChat takeOver(String message) {
    long start = System.nanoTime();
    while (true) {
      try {
        return open(message);
      } catch (StoreException held) {
        if (System.nanoTime() - start > LONGEST_WAIT_FOR_HOLDER.toNanos()) {
          throw held;
        }
        // If the database is down, this ends the wait by throwing.
        service.directory().store().askForRelease(sessionId);
        Uninterruptibles.sleepUninterruptibly(ASK_HOLDER_EVERY);
      }
    }
  }
}
