package dev.simmer.boot.internal;

import dev.simmer.store.ConversationStore;
import dev.simmer.store.ConversationStore.Messages;
import java.util.List;
import java.util.Optional;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.messages.Message;

/**
 * A chat memory that keeps every message whole. It has no window, because a prompt whose start has
 * moved misses the cache.
 */
public final class JdbcChatMemory implements ChatMemory {
  private final ConversationStore store;

  public JdbcChatMemory(ConversationStore store) {
    this.store = store;
  }

  /** Returns a conversation's rows, if this is the memory that the service uses. */
  static Optional<Messages> rowsOf(ChatMemory memory, String conversationId) {
    return memory instanceof JdbcChatMemory stored
        ? Optional.of(stored.store.messages(conversationId))
        : Optional.empty();
  }

  @Override
  public void add(String conversationId, List<Message> added) {
    store.messages(conversationId).append(added.stream().map(StoredMessage::encode).toList());
  }

  @Override
  public List<Message> get(String conversationId) {
    return store.messages(conversationId).read().stream().map(StoredMessage::decode).toList();
  }

  @Override
  public void clear(String conversationId) {
    store.messages(conversationId).clear();
  }
}
