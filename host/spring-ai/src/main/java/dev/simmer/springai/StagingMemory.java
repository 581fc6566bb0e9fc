package dev.simmer.springai;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.UserMessage;

/**
 * One conversation of a chat memory, whose latest messages can be taken out again.
 *
 * <p>A {@link ChatMemory} can drop a message only by being cleared and filled again, and a failure
 * between the two would erase the conversation. So a message that may have to go is not stored
 * until the model has answered it, nor are the user's messages after it.
 */
final class StagingMemory implements ChatMemory {
  private final ChatMemory stored;
  private final Masking masking;
  private final List<Message> staged = new ArrayList<>();

  StagingMemory(ChatMemory stored, Masking masking) {
    this.masking = masking;
    this.stored = stored;
  }

  synchronized void stage(UserMessage message) {
    staged.add(message);
  }

  synchronized List<Message> staged() {
    return List.copyOf(staged);
  }

  synchronized void storeStaged(String conversationId) {
    if (!staged.isEmpty()) {
      stored.add(conversationId, staged.stream().map(masking::applyTo).toList());
      staged.clear();
    }
  }

  synchronized Optional<Message> lastStaged() {
    return staged.stream().reduce((earlier, later) -> later);
  }

  synchronized void removeLastStaged() {
    if (!staged.isEmpty()) {
      staged.remove(staged.size() - 1);
    }
  }

  @Override
  public synchronized void add(String conversationId, List<Message> messages) {
    if (!messages.isEmpty() && messages.stream().allMatch(Entries::isRepeated)) {
      return;
    }
    if (!staged.isEmpty() && messages.stream().allMatch(UserMessage.class::isInstance)) {
      staged.addAll(messages);
    } else {
      Stream<Message> said =
          messages.stream()
              .filter(message -> !Entries.isOnlyThinking(message))
              .map(
                  each ->
                      each instanceof AssistantMessage reply ? Entries.withOwnText(reply) : each);
      stored.add(
          conversationId, Stream.concat(staged.stream(), said).map(masking::applyTo).toList());
      staged.clear();
    }
  }

  @Override
  public synchronized List<Message> get(String conversationId) {
    return Stream.concat(stored.get(conversationId).stream(), staged.stream()).toList();
  }

  @Override
  public synchronized void clear(String conversationId) {
    stored.clear(conversationId);
    staged.clear();
  }
}
