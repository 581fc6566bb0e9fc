package dev.simmer.boot.internal;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The rooms that are in use on this instance, by session id. */
final class Rooms {
  private static final class Entry {
    final Room room;
    int visits;

    Entry(Room room) {
      this.room = room;
    }
  }

  /** Keeps a room in use until it is closed, which must happen once. */
  record Visit(Room room, Runnable onClose) implements AutoCloseable {
    @Override
    public void close() {
      onClose.run();
    }
  }

  private final Map<String, Entry> entries = new HashMap<>();
  private final Function<ChatKey, Room> builder;

  Rooms(Function<ChatKey, Room> builder) {
    this.builder = builder;
  }

  synchronized Visit visit(ChatKey key) {
    Entry entry = entries.computeIfAbsent(key.sessionId(), id -> new Entry(builder.apply(key)));
    entry.visits++;
    return new Visit(entry.room, () -> leave(entry));
  }

  synchronized Optional<Room> find(String sessionId) {
    return Optional.ofNullable(entries.get(sessionId)).map(entry -> entry.room);
  }

  /** Forgets the rooms that are neither visited nor open, and returns the others. */
  synchronized Map<String, Room> inUse() {
    for (Iterator<Entry> each = entries.values().iterator(); each.hasNext(); ) {
      Entry entry = each.next();
      if (entry.visits == 0 && !entry.room.isOpen()) {
        entry.room.stopWatching();
        each.remove();
      }
    }
    return entries.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().room));
  }

  private synchronized void leave(Entry entry) {
    entry.visits--;
  }
}
