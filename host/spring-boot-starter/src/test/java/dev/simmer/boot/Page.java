package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** A subscriber that keeps what it gets. */
final class Page {
  final List<ChatEvent> events = new CopyOnWriteArrayList<>();
  final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  Page(Chat chat) {
    chat.events()
        .filter(event -> !(event instanceof ChatEvent.Heartbeat))
        .subscribe(events::add, ended::completeExceptionally, () -> ended.complete(true));
  }

  /** Returns the events from the last reset on. */
  List<ChatEvent> shown() {
    List<ChatEvent> all = List.copyOf(events);
    return all.subList(Math.max(0, all.lastIndexOf(new ChatEvent.Reset())), all.size());
  }

  <E extends ChatEvent> List<E> all(Class<E> kind) {
    return events.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  <E extends ChatEvent> E await(Class<E> kind, Predicate<E> wanted) {
    return eventually()
        .until(() -> all(kind).stream().filter(wanted).findFirst(), found -> found.isPresent())
        .orElseThrow();
  }

  <E extends ChatEvent> E await(Class<E> kind) {
    return await(kind, event -> true);
  }

  void awaitReply(String text) {
    await(ChatEvent.Reply.class, reply -> reply.text().equals(text));
  }
}
