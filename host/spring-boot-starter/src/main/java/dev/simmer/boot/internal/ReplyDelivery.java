package dev.simmer.boot.internal;

import dev.simmer.boot.Chat;
import dev.simmer.boot.ReplyListener;
import dev.simmer.store.ConversationWriter;
import dev.simmer.store.ConversationWriter.Reply;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Gives a held conversation's stored replies to the listeners in order, until each is taken. */
final class ReplyDelivery {
  private final List<ReplyListener> listeners;
  private final Chat chat;
  private final ConversationWriter writer;
  private final Trigger trigger;
  private volatile boolean closed;

  ReplyDelivery(
      List<ReplyListener> listeners, Chat chat, String sessionId, ConversationWriter writer) {
    this.listeners = listeners;
    this.chat = chat;
    this.writer = writer;
    trigger = new Trigger("pass on a reply of session " + sessionId, this::deliverAll);
  }

  /** Returns what to store with a text so that the listeners get it. */
  List<Reply> owed(Optional<String> key, boolean failed, String text) {
    return listeners.isEmpty() || text.isBlank()
        ? List.of()
        : List.of(new Reply(UUID.randomUUID().toString(), key, failed, text));
  }

  void stored(List<Reply> replies) {
    if (!replies.isEmpty()) {
      trigger.fire();
    }
  }

  Trigger trigger() {
    return trigger;
  }

  void close() {
    closed = true;
  }

  private void deliverAll() {
    for (List<Reply> some = writer.replies(); !some.isEmpty(); some = writer.replies()) {
      for (Reply reply : some) {
        if (closed) {
          return;
        }
        listeners.forEach(listener -> deliver(reply, listener));
        writer.passedOn(reply);
      }
    }
  }

  private void deliver(Reply stored, ReplyListener listener) {
    var reply = new ReplyListener.Reply(stored.id(), chat, stored.text(), stored.turnId());
    try {
      if (stored.failed()) {
        listener.onFailure(reply);
      } else {
        listener.onReply(reply);
      }
    } catch (Exception e) {
      throw new IllegalStateException("a listener threw " + e, e);
    }
  }
}
