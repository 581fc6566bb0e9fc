package dev.simmer.boot.internal;

import dev.simmer.boot.ChatEvent;
import dev.simmer.dialogue.Notice;
import dev.simmer.dialogue.spi.Entry;
import dev.simmer.springai.SimmerMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.ai.chat.messages.Message;

/** Turns the stored messages into what a page shows. */
final class Transcript {
  private Transcript() {}

  static List<ChatEvent> of(List<Message> messages) {
    return messages.stream()
        .flatMap(SimmerMemory::entriesOf)
        .flatMap(Transcript::eventsOf)
        .toList();
  }

  static ChatEvent eventOf(Notice notice) {
    return new ChatEvent.Notice(notice.kind().name().toLowerCase(Locale.ROOT), notice.text());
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
