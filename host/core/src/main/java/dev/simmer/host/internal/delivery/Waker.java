package dev.simmer.host.internal.delivery;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.internal.concurrent.Backoff;
import dev.simmer.host.internal.concurrent.Count;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.settings.HostSettings;
import dev.simmer.host.internal.settings.HostSettings.Notify;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a session's events go to the agent: one wake at a time, and none while the agent is
 * busy. It runs only when something has changed, and it never waits for the store.
 */
public final class Waker {
  private static final Logger LOG = LoggerFactory.getLogger(Waker.class);

  /** Resumes the agent. Returning acknowledges the events. */
  public interface Handler {
    void wake(Offer offer) throws Exception;

    /** Returns whether a wake failed for a reason that is not the fault of its events. */
    boolean isOutage(Throwable failure);
  }

  private final HostClock clock;
  private final Inbox inbox;
  private final BooleanSupplier storeHasNoMore;
  private final Supplier<HostSettings> settings;
  private final Backoff backoff = new Backoff(Duration.ofMinutes(1));
  private final Count busy = new Count(this::reconsider);
  private final Count promises = new Count(this::reconsider);
  private volatile @Nullable Handler handler;
  private volatile CompletableFuture<@Nullable Void> nothingOwed =
      CompletableFuture.completedFuture(null);
  private volatile boolean closed;
  private volatile CompletableFuture<@Nullable Void> lastTurnOver = new CompletableFuture<>();

  @GuardedBy("this")
  private HostClock.@Nullable Timer pause;

  @GuardedBy("this")
  private boolean stale;

  @GuardedBy("this")
  private boolean running;

  /** {@code storeHasNoMore} says that no event is on its way through the store, from any host. */
  public Waker(
      HostClock clock,
      Inbox inbox,
      BooleanSupplier storeHasNoMore,
      Supplier<HostSettings> settings) {
    this.clock = clock;
    this.inbox = inbox;
    this.storeHasNoMore = storeHasNoMore;
    this.settings = settings;
  }

  public void wakeWith(Handler handler) {
    this.handler = handler;
    reconsider();
  }

  public boolean wakes() {
    return handler != null && settings.get().notifyMode() == Notify.WAKE;
  }

  /** Keeps wakes back, for a turn or a call in the foreground, until the token is closed. */
  public Token busy() {
    return busy.open();
  }

  /** Notes that an event is to come. Close the token once it is posted, or can no longer come. */
  public Token promise() {
    return promises.open();
  }

  public boolean hasPromises() {
    return !promises.isZero();
  }

  /** Takes events for a message of the embedder's. Those that failed are left to wakes, if any. */
  public Optional<Offer> take() {
    return closed ? Optional.empty() : inbox.take(/* retries= */ !wakes());
  }

  /** Notes that a user's turn failed, with these events in it. */
  public void turnFailed(Offer offer) {
    // Without wakes each failed try costs the user a message, so the events are shortened after the
    // first.
    inbox.countFailures(offer.receipt(), wakes() ? 1 : InboxEntry.FAILURES_BEFORE_SHORTENING);
  }

  public void turnSucceeded() {
    if (wakes()) {
      inbox.giveLastChance();
      reconsider();
    }
  }

  public synchronized CompletableFuture<@Nullable Void> whenNothingOwed() {
    if (nothingOwed.isDone() && !closed) {
      nothingOwed = new CompletableFuture<>();
    }
    reconsider();
    return nothingOwed;
  }

  public synchronized void close() {
    closed = true;
    if (pause != null) {
      pause.cancel();
      pause = null;
    }
    nothingOwed.complete(null);
    noteLastTurn();
  }

  /** Undoes {@link #close()}, for a session that this host holds again. */
  public synchronized void reopen() {
    closed = false;
    lastTurnOver = new CompletableFuture<>();
    reconsider();
  }

  /** Completes once this is closed, and no turn, call or wake is under way any more. */
  public CompletableFuture<?> lastTurnOver() {
    return lastTurnOver;
  }

  public synchronized void reconsider() {
    stale = true;
    noteLastTurn();
    if (!running && isDue()) {
      running = true;
      // A timer of no length lets every other event of this instant come first and join the batch.
      clock.schedule(Duration.ZERO, () -> Tasks.startLightly(clock, this::run));
    }
  }

  @GuardedBy("this")
  private void noteLastTurn() {
    if (closed && !running && busy.isZero()) {
      lastTurnOver.complete(null);
    }
  }

  @GuardedBy("this")
  private boolean isDue() {
    return stale && busy.isZero() && pause == null && !closed && (wakes() || !nothingOwed.isDone());
  }

  private void run() {
    while (claimStep()) {
      // An event moves from a promise through the store to the inbox. Asking the three in that
      // order cannot miss one that is on its way.
      boolean noneToCome = promises.isZero() && storeHasNoMore.getAsBoolean();
      Handler current = handler;
      Optional<Offer> next = wakes() ? inbox.take(/* retries= */ true) : Optional.empty();
      if (current != null && next.isPresent()) {
        deliver(current, next.get());
      } else if (noneToCome) {
        settle();
      }
    }
  }

  private synchronized boolean claimStep() {
    running = isDue();
    stale &= !running;
    noteLastTurn();
    return running;
  }

  private void deliver(Handler current, Offer offer) {
    try {
      // A turn may have begun since this step did.
      if (busy.isZero() && !closed) {
        current.wake(offer);
        offer.receipt().acknowledgeEvenIfTakenBack();
        backoff.reset();
        turnSucceeded();
      }
    } catch (Throwable e) {
      LOG.warn("Could not wake session {}: {}", offer.events().get(0).sessionId(), e.toString());
      LOG.debug("The failure in full", e);
      if (!current.isOutage(e)) {
        inbox.countFailures(offer.receipt(), 1);
      }
      pause();
    } finally {
      offer.receipt().takeBackUnlessAcknowledged();
    }
  }

  private synchronized void settle() {
    if (busy.isZero() && promises.isZero() && !stale) {
      backoff.reset();
      nothingOwed.complete(null);
    }
  }

  private synchronized void pause() {
    if (!closed) {
      pause = clock.schedule(backoff.next(), this::resume);
    }
  }

  private synchronized void resume() {
    pause = null;
    reconsider();
  }
}
