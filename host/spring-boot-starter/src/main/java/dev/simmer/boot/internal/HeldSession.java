package dev.simmer.boot.internal;

import dev.simmer.boot.Chat;
import dev.simmer.host.Session;
import dev.simmer.store.ConversationWriter;
import java.util.concurrent.atomic.AtomicBoolean;

/** A conversation's session and writer, from the moment that this instance has taken them. */
record HeldSession(
    ChatKey key,
    Chat chat,
    Session session,
    ConversationWriter writer,
    ChatTraces traces,
    AtomicBoolean displaced) {
  /** Throws a {@code StoreException} if another instance holds the conversation. */
  static HeldSession take(
      Service service, ChatKey key, Chat chat, Session.Builder options, Runnable onJobChange) {
    ChatTraces traces = new ChatTraces(service.parts().observations(), key.sessionId());
    AtomicBoolean displaced = new AtomicBoolean();
    Session session =
        options
            .id(key.sessionId())
            .attribute(
                ChatListenerPlugin.LISTENER, new ChatListenerPlugin.Listener(traces, onJobChange))
            .onDisplaced(otherHost -> displaced.set(true))
            .open();
    try {
      ConversationWriter writer = service.store().open(session.id());
      return new HeldSession(key, chat, session, writer, traces, displaced);
    } catch (RuntimeException e) {
      session.release();
      throw e;
    }
  }

  /** Returns whether another instance has taken it, while this one was frozen or cut off. */
  boolean isLost() {
    return displaced.get() || !writer.isHeld();
  }

  String mask(String text) {
    return session.extensionContext().mask(text);
  }

  void release() {
    writer.close();
    session.release();
  }
}
