package dev.simmer.store;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** The listeners of each session, and the count of its changes that they have been told of. */
final class Watches {
  private static final class Watch {
    final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    long changesTold = -1;
  }

  @GuardedBy("this")
  private final Map<String, Watch> watches = new HashMap<>();

  synchronized Runnable add(String sessionId, Runnable listener) {
    // The wrapper tells this watch from another that has the same listener.
    Runnable guarded = () -> Listeners.call(listener);
    watches.computeIfAbsent(sessionId, id -> new Watch()).listeners.add(guarded);
    return () -> remove(sessionId, guarded);
  }

  synchronized Set<String> sessions() {
    return Set.copyOf(watches.keySet());
  }

  void tell(String sessionId) {
    listenersOf(sessionId).forEach(Runnable::run);
  }

  void tellAll() {
    sessions().forEach(this::tell);
  }

  /** Tells the listeners if the session's row shows a count that they have not been told of. */
  void found(String sessionId, long changes) {
    if (advance(sessionId, changes)) {
      tell(sessionId);
    }
  }

  /** Notes a write of this host's, so that a look at the row does not take it for another's. */
  synchronized void wrote(String sessionId, long changes) {
    Watch watch = watches.get(sessionId);
    if (watch != null && watch.changesTold == changes - 1) {
      watch.changesTold = changes;
    }
  }

  private synchronized boolean advance(String sessionId, long changes) {
    Watch watch = watches.get(sessionId);
    if (watch == null || watch.changesTold == changes) {
      return false;
    }
    watch.changesTold = changes;
    return true;
  }

  private synchronized List<Runnable> listenersOf(String sessionId) {
    Watch watch = watches.get(sessionId);
    return watch == null ? List.of() : watch.listeners;
  }

  private synchronized void remove(String sessionId, Runnable listener) {
    Watch watch = watches.get(sessionId);
    if (watch != null && watch.listeners.remove(listener) && watch.listeners.isEmpty()) {
      watches.remove(sessionId);
    }
  }
}
