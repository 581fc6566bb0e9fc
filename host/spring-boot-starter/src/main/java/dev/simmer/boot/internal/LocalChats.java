package dev.simmer.boot.internal;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The conversations that are in use on this instance, by session id. */
final class LocalChats {
  private static final class Entry {
    final LocalChat local;
    int uses;

    Entry(LocalChat local) {
      this.local = local;
    }
  }

  /** Keeps a conversation in use until it is closed, which must happen once. */
  record Use(LocalChat local, Runnable onClose) implements AutoCloseable {
    @Override
    public void close() {
      onClose.run();
    }
  }

  private final Map<String, Entry> entries = new HashMap<>();
  private final Function<ChatKey, LocalChat> builder;

  LocalChats(Function<ChatKey, LocalChat> builder) {
    this.builder = builder;
  }

  synchronized Use use(ChatKey key) {
    Entry entry = entries.computeIfAbsent(key.sessionId(), id -> new Entry(builder.apply(key)));
    entry.uses++;
    return new Use(entry.local, () -> leave(entry));
  }

  synchronized Optional<LocalChat> find(String sessionId) {
    return Optional.ofNullable(entries.get(sessionId)).map(entry -> entry.local);
  }

  /** Forgets the conversations that are neither used nor open, and returns the others. */
  synchronized Map<String, LocalChat> inUse() {
    for (Iterator<Entry> each = entries.values().iterator(); each.hasNext(); ) {
      Entry entry = each.next();
      if (entry.uses == 0 && !entry.local.isOpen()) {
        entry.local.close();
        each.remove();
      }
    }
    return entries.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().local));
  }

  private synchronized void leave(Entry entry) {
    entry.uses--;
  }
}
