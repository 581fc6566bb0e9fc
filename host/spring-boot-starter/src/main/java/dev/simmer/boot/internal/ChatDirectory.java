package dev.simmer.boot.internal;

import static dev.simmer.boot.internal.StoredJson.JSON;

import dev.simmer.boot.Conversations.Summary;
import dev.simmer.store.ConversationStore;
import dev.simmer.store.ConversationStore.Conversation;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** The store's conversations, in the starter's terms. */
record ChatDirectory(ConversationStore store, InstantSource time) {
  private static final int TITLE_LENGTH = 80;

  /** Returns the row with which a conversation begins, if this is its first message. */
  Conversation rowFor(ChatKey key, String message) {
    return new Conversation(
        key.sessionId(),
        key.user(),
        key.id(),
        titleOf(message),
        time.instant(),
        JSON.writeValueAsString(ChatState.NEW));
  }

  Optional<ChatKey> keyOf(String sessionId) {
    return store.find(sessionId).map(ChatKey::of);
  }

  Optional<ChatState> stateOf(String sessionId) {
    return store.find(sessionId).map(found -> JSON.readValue(found.state(), ChatState.class));
  }

  List<Summary> list(String user) {
    return store.list(user).stream()
        .map(found -> new Summary(found.name(), found.title(), found.activeAt()))
        .toList();
  }

  private static String titleOf(String message) {
    int[] start =
        message.strip().replaceAll("\\s+", " ").codePoints().limit(TITLE_LENGTH).toArray();
    return new String(start, 0, start.length);
  }
}
