package dev.simmer.boot.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.StoreException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The conversations that are in use on this instance, by session id. */
final class LocalChats {
  private static final Logger LOG = LoggerFactory.getLogger(LocalChats.class);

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

  @GuardedBy("this")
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

  /**
   * Has this instance do the conversation's work, unless another holds it. Whatever goes wrong, the
   * store offers that work again.
   */
  void openSoon(ChatKey key) {
    Use use = use(key);
    Service.THREADS.execute(
        () -> {
          try (use) {
            use.local().open();
          } catch (StoreException | RejectedExecutionException notHere) {
            LOG.debug("Left session {} to another instance", key.sessionId(), notHere);
          } catch (RuntimeException e) {
            LOG.warn("Could not open session {}: {}", key.sessionId(), e.toString());
          }
        });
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
