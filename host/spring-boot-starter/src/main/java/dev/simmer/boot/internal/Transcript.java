package dev.simmer.boot.internal;

import dev.simmer.boot.ChatEvent;
import dev.simmer.dialogue.Notice;
import dev.simmer.dialogue.spi.Entry;
import dev.simmer.springai.SimmerMemory;
import dev.simmer.store.StoredTurn;
import dev.simmer.store.Turns;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.messages.Message;

/**
 * A conversation's messages as a page shows them. In the starter's own memory, an update reads only
 * what is new. Not thread-safe.
 */
final class Transcript {
  /** What a page must add, or with {@code startsOver} that it must be drawn again. */
  record Change(boolean startsOver, List<ChatEvent> added) {
    boolean isNone() {
      return !startsOver && added.isEmpty();
    }
  }

  private final ChatMemory memory;
  private final String sessionId;
  private final List<ChatEvent> stored = new ArrayList<>();

  /** The turns whose messages are stored. One that was retried can be there twice. */
  private final Set<String> turns = new HashSet<>();

  private Optional<MessageCursor> cursor = Optional.empty();
  private List<Message> staged = List.of();
  private List<ChatEvent> shownStaged = List.of();

  Transcript(ChatMemory memory, String sessionId) {
    this.memory = memory;
    this.sessionId = sessionId;
  }

  /** Takes the messages of this instance's turn that the model has and the memory does not. */
  void stage(List<Message> messages) {
    staged = messages;
  }

  Change update() {
    Optional<List<Message>> newer = cursor.flatMap(MessageCursor::next);
    List<ChatEvent> added = newer.isPresent() ? eventsOf(newer.get(), turns) : readAll();
    boolean startsOver = newer.isEmpty() && !startsWith(added, stored);
    if (startsOver) {
      stored.clear();
    } else if (newer.isEmpty()) {
      added = added.subList(stored.size(), added.size());
    }
    stored.addAll(added);
    List<ChatEvent> before = shownStaged;
    shownStaged = stagedEvents(added);
    List<ChatEvent> end = Stream.concat(added.stream(), shownStaged.stream()).toList();
    return startsOver || !startsWith(end, before)
        ? new Change(true, List.of())
        : new Change(false, end.subList(before.size(), end.size()));
  }

  List<ChatEvent> events() {
    return Stream.concat(stored.stream(), shownStaged.stream()).toList();
  }

  /** Returns the accepted messages that are not among the events. */
  List<String> waiting(Turns.Status status) {
    return status.unended().stream()
        .filter(turn -> !turn.entered() && !turns.contains(turn.id()))
        .filter(turn -> staged.stream().noneMatch(each -> Marks.isOfTurn(each, turn.id())))
        .map(StoredTurn::message)
        .toList();
  }

  static ChatEvent eventOf(Notice notice) {
    return new ChatEvent.Notice(notice.kind().name().toLowerCase(Locale.ROOT), notice.text());
  }

  private List<ChatEvent> readAll() {
    Optional<MessageCursor> fresh =
        JdbcChatMemory.rowsOf(memory, sessionId).map(rows -> new MessageCursor(rows, 0));
    List<Message> all = fresh.flatMap(MessageCursor::next).orElseGet(() -> memory.get(sessionId));
    cursor = fresh;
    turns.clear();
    return eventsOf(all, turns);
  }

  /** The staged messages are stored all at once, with the reply that answers them. */
  private List<ChatEvent> stagedEvents(List<ChatEvent> justStored) {
    List<Message> unseen =
        staged.stream()
            .filter(each -> Marks.turnOf(each).filter(turns::contains).isEmpty())
            .toList();
    List<ChatEvent> events = eventsOf(unseen, new HashSet<>());
    if (!events.isEmpty() && justStored.contains(events.get(0))) {
      staged = List.of();
      return List.of();
    }
    return events;
  }

  private static boolean startsWith(List<ChatEvent> events, List<ChatEvent> start) {
    return events.size() >= start.size() && events.subList(0, start.size()).equals(start);
  }

  private static List<ChatEvent> eventsOf(List<Message> messages, Set<String> turnsSeen) {
    List<ChatEvent> events = new ArrayList<>();
    for (Message message : messages) {
      if (Marks.turnOf(message).map(turnsSeen::add).orElse(true)) {
        SimmerMemory.entriesOf(message).flatMap(Transcript::eventsOf).forEach(events::add);
      }
    }
    return events;
  }

  private static Stream<ChatEvent> eventsOf(Entry<Message> entry) {
    return switch (entry.role()) {
      case REPLY -> eventsOfReply(entry).stream();
      case RESULT ->
          Stream.of(new ChatEvent.Result(entry.call().id(), entry.call().tool(), entry.text()));
      case NEWS, USER -> eventsInUsersRole(entry);
    };
  }

  private static List<ChatEvent> eventsOfReply(Entry<Message> reply) {
    List<ChatEvent> events = new ArrayList<>();
    reply.rejected().stream().flatMap(Transcript::eventsOf).forEach(events::add);
    List<Notice> notices = reply.notices();
    // A refusal that came without words has its notice as its text.
    if (!reply.text().isBlank() && notices.stream().noneMatch(n -> n.text().equals(reply.text()))) {
      events.add(new ChatEvent.Reply(reply.text()));
    }
    notices.forEach(notice -> events.add(eventOf(notice)));
    reply.calls().forEach(c -> events.add(new ChatEvent.Call(c.id(), c.tool(), c.arguments())));
    return events;
  }

  private static Stream<ChatEvent> eventsInUsersRole(Entry<Message> entry) {
    Message stored = entry.source();
    if (stored != null && stored.getMetadata().get(SimmerMemory.JOB_IDS) instanceof List<?> jobs) {
      return jobs.isEmpty()
          ? Stream.empty()
          : Stream.of(
              new ChatEvent.Wake(jobs.stream().map(String::valueOf).toList(), entry.text()));
    }
    return Stream.of(new ChatEvent.Message(entry.text()));
  }
}
