package dev.simmer.store;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.Holds.FencedHold;
import dev.simmer.store.Sessions.Session;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that sends this host's hints, and finds out what the other hosts have done. */
final class Watcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);
  private static final Duration SURVEY_EVERY = Duration.ofSeconds(1);
  private static final Duration LOOK_WITHOUT_HINTS_EVERY = Duration.ofMillis(200);
  private static final Duration LOOK_FOR_LOST_HINTS_EVERY = Duration.ofSeconds(3);

  private final Tables tables;
  private final Link link;
  private final Expiry expiry;
  private final Erasure erasure;
  private final Duration lookEvery;
  private final Thread thread = new Thread(this::run, "simmer-store");
  private final Set<String> mayHaveMail = ConcurrentHashMap.newKeySet();
  private final List<Runnable> recoveryListeners = new CopyOnWriteArrayList<>();
  private final AtomicBoolean behind = new AtomicBoolean();
  private volatile boolean closed;
  private volatile long surveyAtNanos = System.nanoTime();
  private long lookAtNanos = System.nanoTime();
  private Census census = new Census(Map.of(), Set.of());

  Watcher(Tables tables, Link link, Expiry expiry, Erasure erasure) {
    this.erasure = erasure;
    this.tables = tables;
    this.link = link;
    this.expiry = expiry;
    lookEvery = link.receivesHints() ? LOOK_FOR_LOST_HINTS_EVERY : LOOK_WITHOUT_HINTS_EVERY;
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  Runnable watchRecovery(Runnable listener) {
    Runnable guarded = () -> Listeners.call(listener);
    recoveryListeners.add(guarded);
    return () -> recoveryListeners.remove(guarded);
  }

  void received(Hint hint) {
    tables.watches.tell(hint.sessionId());
    followMail(hint);
    if (hint.kind() == Hint.Kind.MAYBE_MAIL) {
      tables.changes.wakeWatcher();
    }
  }

  /** Has everything looked at again, because this host has been interrupted. */
  void catchUp() {
    behind.set(true);
    surveyNow();
  }

  void surveyNow() {
    surveyAtNanos = System.nanoTime();
    tables.changes.wakeWatcher();
  }

  @Override
  public void close() {
    closed = true;
    tables.changes.wakeWatcher();
    if (!thread.equals(Thread.currentThread())) {
      // During an outage the thread may be stuck in a request. It ends by itself when that request
      // times out, so do not wait long for it.
      Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(2));
    }
  }

  private void run() {
    try {
      while (!closed) {
        long now = System.nanoTime();
        long wait = Math.min(surveyAtNanos - now, lookAtNanos - now);
        tables.changes.awaitWake(Duration.ofNanos(wait));
        attempt(this::passOnHints);
        if (!closed && (behind.get() || System.nanoTime() - lookAtNanos >= 0)) {
          lookAtNanos = System.nanoTime() + lookEvery.toNanos();
          attempt(this::lookAtSessions);
        }
        if (!closed && System.nanoTime() - surveyAtNanos >= 0) {
          surveyAtNanos = System.nanoTime() + SURVEY_EVERY.toNanos();
          attempt(this::survey);
          attempt(this::expire);
        }
      }
      attempt(() -> link.send(tables.changes.takeUnsent()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void passOnHints() {
    Set<Hint> own = tables.changes.takeUnsent();
    own.forEach(this::followMail);
    Set<String> sessionIds = new HashSet<>(mayHaveMail);
    mayHaveMail.removeAll(sessionIds);
    link.send(own);
    if (!closed && tables.mail.isWatched()) {
      tables.mail.check(sessionIds, census);
    }
  }

  private void followMail(Hint hint) {
    if (hint.kind() == Hint.Kind.MAYBE_MAIL) {
      mayHaveMail.add(hint.sessionId());
    } else if (hint.kind() == Hint.Kind.MAIL && !closed) {
      tables.mail.announce(List.of(hint.sessionId()));
    }
  }

  /** Reads the rows of the sessions that this host holds or watches. */
  private void lookAtSessions() {
    boolean catchingUp = behind.getAndSet(false);
    try {
      List<FencedHold> holds = tables.holds.all();
      Set<String> ids = new HashSet<>(tables.watches.sessions());
      holds.forEach(hold -> ids.add(hold.sessionId()));
      List<Session> rows =
          ids.isEmpty() ? List.of() : tables.database.run(sql -> tables.sessions.read(sql, ids));
      tables.holds.check(holds, rows);
      rows.forEach(row -> tables.watches.found(row.id(), row.changes()));
    } catch (StoreException e) {
      behind.set(true);
      throw e;
    }
    if (catchingUp) {
      tables.holds.expectStrays();
      recoveryListeners.forEach(Runnable::run);
      tables.watches.tellAll();
    }
  }

  /** Checks for what nobody announces: a host has gone, or a job has fallen due. */
  private void survey() {
    tables.holds.releaseStrays();
    if (tables.mail.isWatched()
        || tables.backlog.isWatched()
        || !tables.watches.sessions().isEmpty()) {
      Census earlier = census;
      census = tables.database.run(tables.hosts::census);
      if (!Sets.difference(census.gone(), earlier.gone()).isEmpty()) {
        tables.watches.tellAll();
      }
    }
    if (tables.mail.isWatched()) {
      tables.mail.scan(census);
      erasure.followOtherHosts();
    }
    tables.backlog.scan(census);
  }

  private void expire() {
    while (!closed && expiry.deleteSome() && System.nanoTime() - surveyAtNanos < 0) {
      passOnHints();
    }
  }

  /** The heartbeat reports an outage, and every step is repeated, so a failure needs no more. */
  private static void attempt(Runnable step) {
    try {
      step.run();
    } catch (StoreException e) {
      LOG.debug("The store could not be looked at", e);
    } catch (RuntimeException e) {
      LOG.warn("The store could not be looked at", e);
    }
  }
}
