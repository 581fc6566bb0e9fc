package dev.simmer.boot.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.dialogue.spi.Entry;
import dev.simmer.springai.SimmerMemory;
import dev.simmer.store.ConversationStore.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.springframework.ai.chat.messages.Message;

/**
 * The end of a stored conversation, from which a request is made. What a summary stands for is
 * neither read nor kept, so a turn's work does not grow with the conversation.
 */
final class SentMessages {
  private static final int FIRST_PAGE = 64;

  private final Messages rows;

  @GuardedBy("this")
  private final List<Message> messages = new ArrayList<>();

  @GuardedBy("this")
  private Optional<MessageCursor> cursor = Optional.empty();

  SentMessages(Messages rows) {
    this.rows = rows;
  }

  synchronized List<Message> read() {
    Optional<List<Message>> added = cursor.flatMap(MessageCursor::next);
    if (added.isEmpty()) {
      load();
    } else {
      messages.addAll(sent(added.get()));
      if (added.get().stream().anyMatch(each -> keptBeside(each).isPresent())) {
        dropSummarized();
      }
    }
    return List.copyOf(messages);
  }

  /** Reads back from the end, in pages that grow, until it has passed what the summary keeps. */
  @GuardedBy("this")
  private void load() {
    cursor = Optional.empty();
    messages.clear();
    long from = Math.max(0, rows.count() - FIRST_PAGE);
    MessageCursor fresh = new MessageCursor(rows, from);
    messages.addAll(sent(fresh.next().orElseThrow()));
    while (!dropSummarized() && from > 0) {
      long to = from;
      from = Math.max(0, to - Math.max(FIRST_PAGE, messages.size()));
      messages.addAll(0, sent(rows.read(from, to).stream().map(StoredMessage::decode).toList()));
    }
    cursor = Optional.of(fresh);
  }

  /**
   * Drops what comes before the turn in which the latest summary's kept part begins. That turn
   * stays whole, because its news and its message tell a later holder how far it had come.
   */
  @GuardedBy("this")
  private boolean dropSummarized() {
    int index = messages.size() - 1;
    while (index >= 0 && keptBeside(messages.get(index)).isEmpty()) {
      index--;
    }
    long entries = index < 0 ? 0 : keptBeside(messages.get(index)).orElseThrow();
    while (index > 0 && (entries > 0 || !Marks.endsATurn(messages.get(index - 1)))) {
      entries -= SimmerMemory.entriesOf(messages.get(--index)).count();
    }
    messages.subList(0, Math.max(0, index)).clear();
    return index > 0;
  }

  private static OptionalInt keptBeside(Message message) {
    return SimmerMemory.entriesOf(message)
        .findFirst()
        .map(Entry::entriesKeptBesideSummary)
        .orElse(OptionalInt.empty());
  }

  private static List<Message> sent(List<Message> stored) {
    return stored.stream().filter(Marks::isSent).toList();
  }
}
