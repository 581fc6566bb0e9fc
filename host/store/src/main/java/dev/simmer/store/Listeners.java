package dev.simmer.store;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The code that listens to a store for the ids of sessions. */
final class Listeners {
  private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

  private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();

  /** Logs whatever the listener throws, so that it harms neither the store's threads nor others. */
  static void call(Runnable listener) {
    try {
      listener.run();
    } catch (RuntimeException | Error e) {
      LOG.warn("A listener of the store failed", e);
    }
  }

  /** Adds a listener, and returns what removes it. */
  Runnable add(Consumer<String> listener) {
    Consumer<String> guarded = sessionId -> call(() -> listener.accept(sessionId));
    listeners.add(guarded);
    return () -> listeners.remove(guarded);
  }

  boolean isEmpty() {
    return listeners.isEmpty();
  }

  /** Tells each listener of each session once. */
  void tell(List<String> sessionIds) {
    sessionIds.stream().distinct().forEach(id -> listeners.forEach(each -> each.accept(id)));
  }
}
