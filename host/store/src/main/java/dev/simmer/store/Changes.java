package dev.simmer.store;

import dev.simmer.store.Sessions.Session;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Announces this host's committed writes: at once to its own listeners, and through the {@link
 * Watcher}, in batches, to the other hosts.
 */
final class Changes {
  private final Watches watches;
  private final Set<Hint> unsent = ConcurrentHashMap.newKeySet();
  private final Semaphore attention = new Semaphore(0);

  Changes(Watches watches) {
    this.watches = watches;
  }

  /** Announces a write that may have left mail, given the session's row as the write left it. */
  void announce(Session session) {
    announce(session, Hint.Kind.MAYBE_MAIL);
  }

  /** Announces a write that has left work for whoever holds the session. */
  void announceWork(Session session) {
    announce(session, Hint.Kind.MAIL);
  }

  /** Announces a write that leaves no mail, and is no news to this host. */
  void announceToOthers(Session session) {
    queue(session, Hint.Kind.CHANGE);
    wakeWatcher();
  }

  /**
   * As {@link #announceToOthers}, but with the next hint or within a second, as nobody awaits it.
   */
  void announceLater(Session session) {
    queue(session, Hint.Kind.CHANGE);
  }

  Set<Hint> takeUnsent() {
    Set<Hint> taken = new HashSet<>(unsent);
    unsent.removeAll(taken);
    return taken;
  }

  /** Ends the watcher's wait. */
  void wakeWatcher() {
    attention.release();
  }

  void awaitWake(Duration patience) throws InterruptedException {
    var unused = attention.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS);
    attention.drainPermits();
  }

  private void announce(Session session, Hint.Kind ifUnheld) {
    queue(session, session.holderId() == Identity.NO_HOST ? ifUnheld : Hint.Kind.CHANGE);
    wakeWatcher();
    watches.tell(session.id());
  }

  private void queue(Session session, Hint.Kind kind) {
    watches.wrote(session.id(), session.changes());
    unsent.add(new Hint(session.id(), kind));
  }
}
