package dev.simmer.host.internal.session;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls the embedder for each session that has mail and no holder. Every host hears of the mail, so
 * each first tries to take the session's hold, and only the one that gets it makes the call.
 */
public final class MailWatch {
  private static final Logger LOG = LoggerFactory.getLogger(MailWatch.class);

  /** After a deploy, thousands of sessions may have mail at once. */
  private static final int MOST_AT_ONCE = 8;

  /** How long a hold is kept for a callback that has not opened the session. */
  private static final Duration PAUSE_IF_UNOPENED = Duration.ofSeconds(5);

  /** How long a host that has no room for another job gives the others to take the mail first. */
  private static final Duration PAUSE_IF_FULL = Duration.ofSeconds(2);

  private final InboxStore store;
  private final HostClock clock;
  private final BooleanSupplier hasRoom;
  private final Consumer<String> callback;

  @GuardedBy("this")
  private final Set<String> waiting = new LinkedHashSet<>();

  private final Map<String, SessionHold> reserved = new ConcurrentHashMap<>();
  private final Runnable stopWatching;

  @GuardedBy("this")
  private int workers;

  private final CompletableFuture<@Nullable Void> closing = new CompletableFuture<>();

  public MailWatch(
      InboxStore store,
      HostClock clock,
      BooleanSupplier hasRoom,
      Predicate<String> ignored,
      Consumer<String> callback) {
    this.hasRoom = hasRoom;
    this.store = store;
    this.clock = clock;
    this.callback = callback;
    stopWatching =
        store.watchMail(
            sessionId -> {
              if (!ignored.test(sessionId)) {
                arrived(sessionId);
              }
            });
  }

  /** Returns the hold that was taken for a session that is now being opened, if there is one. */
  public Optional<SessionHold> claim(String sessionId) {
    return Optional.ofNullable(reserved.remove(sessionId));
  }

  public void close() {
    closing.complete(null);
    synchronized (this) {
      waiting.clear();
    }
    stopWatching.run();
    reserved.keySet().forEach(id -> claim(id).ifPresent(SessionHold::letGo));
  }

  private synchronized void arrived(String sessionId) {
    if (!isClosed() && waiting.add(sessionId) && workers < MOST_AT_ONCE) {
      workers++;
      Tasks.startWhenPossible(clock, this::work);
    }
  }

  private void work() {
    if (!hasRoom.getAsBoolean()) {
      var unused = Tasks.awaitQuietly(clock, closing, PAUSE_IF_FULL);
    }
    for (String id = next(); id != null; id = next()) {
      deliver(id);
    }
  }

  private synchronized @Nullable String next() {
    String id = Iterables.getFirst(waiting, null);
    if (!waiting.remove(id)) {
      workers--;
    }
    return id;
  }

  private void deliver(String id) {
    SessionHold hold;
    try {
      hold = new SessionHold(store, id);
    } catch (RuntimeException e) {
      LOG.debug("Left the mail of session {} to another host", id, e);
      return;
    }
    reserved.put(id, hold);
    try {
      if (!isClosed()) {
        callback.accept(id);
      }
    } catch (Throwable e) {
      LOG.warn("Could not open session {}, which has mail: {}", id, e.toString());
    }
    if (reserved.get(id) == hold) {
      // Letting go at once would bring the same mail straight back.
      clock.schedule(
          isClosed() ? Duration.ZERO : PAUSE_IF_UNOPENED,
          () -> Tasks.startWhenPossible(clock, () -> giveUp(id, hold)));
    }
  }

  private void giveUp(String id, SessionHold hold) {
    if (reserved.remove(id, hold)) {
      hold.letGo();
    }
  }

  private boolean isClosed() {
    return closing.isDone();
  }
}
