package dev.simmer.boot.internal;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.simmer.host.Session;
import dev.simmer.store.ConversationWriter;
import dev.simmer.store.ConversationWriter.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.UserMessage;

/**
 * One conversation of the service's memory, as its holder gives it to the agent. A write is fenced
 * by the hold, and also stores how far the turn has come and what the listeners are owed.
 */
final class HeldMemory implements ChatMemory {
  private static final Duration BETWEEN_DRAFTS = Duration.ofMillis(150);
  private static final CharMatcher IN_A_SECRET = CharMatcher.inRange('!', '~');

  private final ChatMemory shared;
  private final Session session;
  private final ConversationWriter writer;
  private final ReplyDelivery delivery;
  private final Optional<SentMessages> own;
  private final Trigger draftSaver = new Trigger("store a draft", this::saveDraft);
  private volatile Optional<RunningTurn> turn = Optional.empty();

  HeldMemory(
      ChatMemory shared, Session session, ConversationWriter writer, ReplyDelivery delivery) {
    this.shared = shared;
    this.session = session;
    this.writer = writer;
    this.delivery = delivery;
    own = JdbcChatMemory.rowsOf(shared, session.id()).map(SentMessages::new);
  }

  Optional<RunningTurn> turn() {
    return turn;
  }

  void setTurn(Optional<RunningTurn> present) {
    turn = present;
  }

  /** Has the reply so far stored before long, if a page on another instance wants it. */
  void draftChanged() {
    if (turn.filter(RunningTurn::isDraftWanted).isPresent()) {
      draftSaver.fire();
    }
  }

  List<Message> sent() {
    return own.map(SentMessages::read)
        .orElseGet(() -> shared.get(session.id()).stream().filter(Marks::isSent).toList());
  }

  @Override
  public List<Message> get(String conversationId) {
    return sent();
  }

  /** The lock keeps a draft from being stored after the reply that takes its place. */
  @Override
  public synchronized void add(String conversationId, List<Message> added) {
    Optional<RunningTurn> present = turn;
    String turnId = present.map(RunningTurn::id).orElse("");
    boolean entered = present.filter(RunningTurn::hasEntered).isPresent();
    List<Message> messages = new ArrayList<>();
    List<Reply> replies = new ArrayList<>();
    for (Message message : added) {
      // An advisor may have put a message of its own making in the place of the marked one.
      boolean enters = !entered && Marks.isUsersOwn(message) && Marks.isSent(message);
      messages.add(enters ? Marks.ofTurn((UserMessage) message, turnId) : message);
      entered |= enters;
      if (message instanceof AssistantMessage) {
        String text = requireNonNullElse(message.getText(), "");
        replies.addAll(delivery.owed(present.flatMap(RunningTurn::key), false, text));
      }
    }
    if (own.isPresent()) {
      writer.append(
          turnId, entered, messages.stream().map(StoredMessage::encode).toList(), replies);
    } else {
      // The application's memory is in no transaction of ours. In this order, a death between two
      // of the writes repeats something and loses nothing.
      writer.append(turnId, false, List.of(), replies);
      shared.add(session.id(), messages);
      writer.append(turnId, entered, List.of(), List.of());
    }
    if (present.isPresent()) {
      present.get().noteStored(entered);
    }
    delivery.stored(replies);
  }

  @Override
  public void clear(String conversationId) {
    shared.clear(session.id());
  }

  private void saveDraft() {
    synchronized (this) {
      // The last word waits, because it may be the start of a secret that cannot be masked yet.
      turn.ifPresent(
          present ->
              writer.saveDraft(
                  present.id(),
                  IN_A_SECRET.trimTrailingFrom(session.extensionContext().mask(present.draft()))));
    }
    Uninterruptibles.sleepUninterruptibly(BETWEEN_DRAFTS);
  }
}
