package dev.simmer.boot.internal;

import dev.simmer.store.ConversationStore;
import dev.simmer.store.ConversationStore.Messages;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.messages.Message;

/**
 * A chat memory that keeps every message whole. It has no window, because a prompt whose start has
 * moved misses the cache.
 */
public final class JdbcChatMemory implements ChatMemory {
  private final ConversationStore store;
  private final Function<String, Messages> messages;

  public JdbcChatMemory(ConversationStore store) {
    this(store, store::messages);
  }

  private JdbcChatMemory(ConversationStore store, Function<String, Messages> messages) {
    this.store = store;
    this.messages = messages;
  }

  /** Returns a memory that writes one conversation only for as long as its session is held. */
  ChatMemory fenced(String sessionId, ConversationStore.Writer writer) {
    return new JdbcChatMemory(
        store, id -> id.equals(sessionId) ? writer.messages() : messages.apply(id));
  }

  @Override
  public void add(String conversationId, List<Message> added) {
    messages.apply(conversationId).append(added.stream().map(StoredMessage::encode).toList());
  }

  @Override
  public List<Message> get(String conversationId) {
    return messages.apply(conversationId).read().stream().map(StoredMessage::decode).toList();
  }

  @Override
  public void clear(String conversationId) {
    messages.apply(conversationId).clear();
  }

  /**
   * The memories of one store are equal. Simmer tests a memory by writing to it, unless an equal
   * one has passed, and would otherwise do so each time that a conversation is opened.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JdbcChatMemory that && store.equals(that.store);
  }

  @Override
  public int hashCode() {
    return store.hashCode();
  }
}
