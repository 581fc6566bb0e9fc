package dev.simmer.host.internal.session;

import static com.google.common.base.Preconditions.checkState;

import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a session through its life on one host. It is held, may be displaced and held again, may be
 * released, and is closed. Its jobs on this host run on until it is closed.
 */
public final class SessionLifeCycle {
  private static final Logger LOG = LoggerFactory.getLogger(SessionLifeCycle.class);

  /** How long opening, releasing and closing wait for the store. */
  private static final Duration PATIENCE_WITH_STORE = Duration.ofSeconds(10);

  private final SessionParts parts;
  private final Runnable onRelease;
  private final Consumer<String> onDisplaced;
  private final AtomicBoolean announced = new AtomicBoolean();
  private volatile Runnable stopWatching = () -> {};
  private volatile @Nullable String displacedBy;
  private volatile boolean gaveWay;
  private volatile boolean released;
  private volatile boolean draining;

  public SessionLifeCycle(SessionParts parts, Runnable onRelease, Consumer<String> onDisplaced) {
    this.parts = parts;
    this.onRelease = onRelease;
    this.onDisplaced = onDisplaced;
  }

  /** Releases sessions side by side, so that they share one wait for the store. */
  public static void releaseAll(HostClock clock, List<SessionLifeCycle> sessions) {
    clock.awaitInRealTime(
        Tasks.allOf(sessions.stream().map(SessionLifeCycle::startRelease)), PATIENCE_WITH_STORE);
  }

  /** Closes sessions side by side, so that they share each grace period. Safe to repeat. */
  static void closeAll(HostClock clock, List<SessionLifeCycle> sessions) {
    sessions.forEach(SessionLifeCycle::stopServing);
    List<TrackedJob> jobs =
        sessions.stream().flatMap(session -> session.parts.jobs.stopAll().stream()).toList();
    clock.awaitInRealTime(Tasks.allOf(jobs.stream().map(TrackedJob::whenGone)), TrackedJob.GRACE);
    jobs.forEach(TrackedJob::abandon);
    clock.awaitInRealTime(
        Tasks.allOf(jobs.stream().map(TrackedJob::whenReported)), TrackedJob.GRACE);
    jobs.forEach(TrackedJob::discardLog);
    clock.awaitInRealTime(
        Tasks.allOf(sessions.stream().map(SessionLifeCycle::letGoOnceWritten)),
        PATIENCE_WITH_STORE);
    sessions.forEach(SessionLifeCycle::closePlugins);
  }

  public SessionParts parts() {
    return parts;
  }

  /**
   * Takes the session in its store, unless that is done, and reads what waits for it there.
   *
   * @param rejoin gives the session the jobs that it left running on this host
   */
  public void hold(Optional<SessionHold> reserved, Runnable rejoin) {
    SessionHold taken = reserved.orElseGet(() -> new SessionHold(parts.store, parts.id));
    parts.useHold(taken);
    announced.set(true);
    parts.toolboxes.tellListeners(listener -> listener.onSessionOpen(parts.context));
    rejoin.run();
    stopWatching = parts.store.watch(parts.id, parts.queue::refreshSoon);
    if (parts.link.durable()) {
      // The numbers come second, so that a job with news goes on a write sooner.
      catchUp(parts.numbers::startReserving);
    }
    Tasks.after(taken.whenDisplaced(), this::displaced);
  }

  /** Lets go of the hold, and leaves the session as it would be if another host had taken it. */
  void giveWay() {
    if (parts.link.durable() && isHeld()) {
      gaveWay = true;
      parts.stopServing();
      parts.clock.awaitInRealTime(letGoOnceWritten(), PATIENCE_WITH_STORE);
    }
  }

  /** Takes the session back after giving way or being displaced, unless another host holds it. */
  public void holdAgain() {
    checkState(!released && !draining, "the session is closed or released");
    if (displacedBy != null || gaveWay) {
      SessionHold taken = new SessionHold(parts.store, parts.id);
      parts.useHold(taken);
      catchUp(() -> {});
      displacedBy = null;
      gaveWay = false;
      parts.waker.reopen();
      Tasks.after(taken.whenDisplaced(), this::displaced);
    }
  }

  /** Throws, and says why, unless this host holds the session. */
  public void checkHeld() {
    checkState(!released, "the session is closed or released");
    checkState(!gaveWay, "this host has given up its hold of session %s", parts.id);
    String other = displacedBy;
    checkState(other == null, "another host, %s, has taken session %s", other, parts.id);
  }

  public boolean isHeld() {
    return !released && !gaveWay && displacedBy == null;
  }

  /**
   * Takes no new work, and releases the session once its turn is over. The future completes when
   * that is done, and every job that cannot be resumed elsewhere has ended.
   */
  CompletableFuture<?> drain() {
    draining = true;
    parts.jobs.drain();
    parts.waker.close();
    return parts
        .waker
        .lastTurnOver()
        .thenComposeAsync(over -> startRelease(), this::startWhenPossible)
        .thenCompose(
            letGo ->
                Tasks.allOf(
                    parts.jobs.all().stream()
                        .filter(job -> !parts.link.durable() || !job.isResumable())
                        .map(TrackedJob::whenReported)));
  }

  /** Leaves to the session's next holder those of these jobs that it can carry on with. */
  void leaveJobs(Predicate<TrackedJob> which) {
    if (parts.link.durable()) {
      parts.jobs.all().forEach(job -> job.leaveIf(which));
    }
  }

  boolean isReleased() {
    return released;
  }

  /** Returns whether the session is released, and has nothing left to run or to record. */
  boolean isSpent() {
    return released
        && !parts.waker.hasPromises()
        && parts.queue.isSettled()
        && parts.jobs.all().stream().noneMatch(TrackedJob::isAlive);
  }

  private void catchUp(Runnable next) {
    CompletableFuture<?> read = parts.queue.refreshNow();
    parts.clock.awaitInRealTime(read, PATIENCE_WITH_STORE);
    next.run();
    if (read.isDone()) {
      parts.clock.awaitInRealTime(parts.queue.flush(), PATIENCE_WITH_STORE);
    }
  }

  private void displaced(String otherHost) {
    LOG.warn("{} has taken session {}; its jobs run on here", otherHost, parts.id);
    displacedBy = otherHost;
    parts.stopServing();
    startWhenPossible(() -> onDisplaced.accept(otherHost));
  }

  private void stopServing() {
    released = true;
    parts.stopServing();
  }

  private CompletableFuture<?> startRelease() {
    stopServing();
    onRelease.run();
    return letGoOnceWritten();
  }

  /** The next holder learns only from the store what has been seen, so the writes come first. */
  private CompletableFuture<?> letGoOnceWritten() {
    return parts
        .queue
        .flush()
        .thenRunAsync(parts::letGo, this::startWhenPossible)
        .exceptionally(
            failure -> {
              LOG.warn("The store failed to let go of session {}", parts.id, failure);
              return null;
            });
  }

  private void closePlugins() {
    stopWatching.run();
    if (announced.getAndSet(false)) {
      parts.toolboxes.tellListeners(listener -> listener.onSessionClose(parts.context));
    }
    parts.lifetime.close();
    parts.toolboxes.close();
  }

  private void startWhenPossible(Runnable task) {
    Tasks.startLightly(parts.clock, task);
  }
}
