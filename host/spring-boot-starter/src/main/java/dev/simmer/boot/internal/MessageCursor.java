package dev.simmer.boot.internal;

import com.google.common.collect.Iterables;
import dev.simmer.store.ConversationStore.Messages;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.Message;

/** Reads each of a conversation's stored messages once. Not thread-safe. */
final class MessageCursor {
  private final Messages rows;
  private long position;

  /** The message before {@link #position}, which is read again to see that it is still there. */
  private @Nullable String last;

  MessageCursor(Messages rows, long position) {
    this.rows = rows;
    this.position = position;
  }

  /**
   * Returns the messages that are new, or nothing if those that it has returned are gone, because
   * the conversation was cleared or a failover lost its end.
   */
  Optional<List<Message>> next() {
    int known = last == null ? 0 : 1;
    List<String> bodies = rows.read(position - known, Long.MAX_VALUE);
    if (last != null && (bodies.isEmpty() || !last.equals(bodies.get(0)))) {
      return Optional.empty();
    }
    List<Message> added = bodies.stream().skip(known).map(StoredMessage::decode).toList();
    position += added.size();
    last = Iterables.getLast(bodies, null);
    return Optional.of(added);
  }
}
