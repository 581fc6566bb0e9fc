package dev.simmer.host.internal.cache;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.internal.cache.AwaitedJobs.Wait;
import dev.simmer.host.internal.cache.RefreshAccounts.Quote;
import dev.simmer.host.internal.concurrent.Count;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.toolbox.Attempts;
import dev.simmer.host.internal.toolbox.ContextLoader;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.RefreshPolicy;
import dev.simmer.sdk.SessionListener;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Refreshes a session's cache at each deadline while the agent waits, if the policy agrees.
 *
 * <p>Every change sets the timer again. When it fires, a worker prices the refresh, asks the
 * policy, sends the refresh and settles its outcome. The policy and the provider are called without
 * the lock, so a real request never waits for either.
 */
final class KeepWarm {
  private static final Logger LOG = LoggerFactory.getLogger(KeepWarm.class);

  /** How long after a deadline the policy may still be deciding. */
  private static final Duration TIME_TO_DECIDE = Duration.ofSeconds(5);

  private final String sessionId;
  private final HostClock clock;
  private final CacheClock cacheClock;
  private final CacheTerms terms;

  @GuardedBy("this")
  private final RefreshAccounts accounts;

  private final Attempts attempts;
  private final Count requests = new Count(this::reconsider);

  @GuardedBy("this")
  private final AwaitedJobs awaited = new AwaitedJobs();

  @GuardedBy("this")
  private @Nullable Callable<TokenCounts> refresher;

  @GuardedBy("this")
  private int maxOutputTokens;

  @GuardedBy("this")
  private HostClock.@Nullable Timer timer;

  /** How many refreshes have started since a real request was last answered. */
  @GuardedBy("this")
  private int streak;

  @GuardedBy("this")
  private boolean givenUp;

  @GuardedBy("this")
  private boolean refreshing;

  @GuardedBy("this")
  private boolean paused;

  private volatile BooleanSupplier isAllowed = () -> true;

  /** A refresh that has reached its deadline. */
  private record Due(CacheClock.Window window, Callable<TokenCounts> refresher, Quote quote) {}

  KeepWarm(
      String sessionId,
      HostClock clock,
      CacheClock cacheClock,
      CacheTerms terms,
      RefreshAccounts accounts,
      Attempts attempts) {
    this.attempts = attempts;
    this.sessionId = sessionId;
    this.clock = clock;
    this.cacheClock = cacheClock;
    this.terms = terms;
    this.accounts = accounts;
  }

  synchronized void use(
      Callable<TokenCounts> refresher, int maxOutputTokens, BooleanSupplier isAllowed) {
    this.isAllowed = isAllowed;
    this.maxOutputTokens = Math.max(0, maxOutputTokens);
    this.refresher = refresher;
    reconsider();
  }

  synchronized Token requestStarted() {
    Token token = requests.open();
    reconsider();
    return token;
  }

  synchronized void requestAnswered(CacheClock.Touch touch, TokenCounts usage) {
    accounts.recordRequest(touch.at, usage, streak > 0 && touch.foundWarm);
    if (refresher != null && usage.promptTokens() > 0 && !usage.isCacheReported()) {
      terms.warnings.cacheUnreported(terms.model());
    }
    streak = 0;
    givenUp = false;
  }

  /** Notes a call in the foreground, which is bounded if it returns by the deadline. */
  Token callWaiting(TrackedJob job, boolean bounded) {
    // A brief call only waits for other jobs, and must not earn refreshes on their behalf.
    return await(
        List.of(job), bounded || !job.isListed() ? Wait.UNTIL_THE_DEADLINE : Wait.UNTIL_IT_ENDS);
  }

  /** Notes that the agent waits to be woken by these jobs, until the token is closed. */
  Token inBackground(List<TrackedJob> jobs) {
    return await(jobs, Wait.IN_THE_BACKGROUND);
  }

  /** Returns whether a refresh is under way, or the policy has yet to be asked for the next. */
  synchronized boolean isActive() {
    Duration justNow = clock.now().minus(TIME_TO_DECIDE);
    return refreshing
        || nextWindow().filter(next -> next.deadline().compareTo(justNow) > 0).isPresent();
  }

  synchronized void setPaused(boolean isPaused) {
    paused = isPaused;
    reconsider();
  }

  synchronized void reconsider() {
    if (timer != null) {
      timer.cancel();
    }
    timer =
        nextWindow()
            .map(window -> Times.until(clock, window.deadline()))
            .map(delay -> Times.afterTies(clock, delay, this::startWorker))
            .orElse(null);
  }

  private synchronized Token await(List<TrackedJob> jobs, Wait how) {
    awaited.add(jobs, how);
    reconsider();
    return new Token(() -> stopAwaiting(jobs, how));
  }

  private synchronized void stopAwaiting(List<TrackedJob> jobs, Wait how) {
    awaited.remove(jobs, how, clock.now());
    reconsider();
  }

  /** Returns when to ask the policy, unless a rule that no policy overrides forbids a refresh. */
  @GuardedBy("this")
  private Optional<CacheClock.Window> nextWindow() {
    if (refresher == null || paused || givenUp || refreshing || !requests.isZero()) {
      return Optional.empty();
    }
    return streak < terms.maxRefreshesInARow()
        ? cacheClock.window().filter(this::isAwaited)
        : Optional.empty();
  }

  private synchronized boolean isAwaited(CacheClock.Window window) {
    return !awaited.holdingUpTheModel(window.deadline()).isEmpty();
  }

  /** A timer may run on a thread that other timers need, and a refresh blocks on the network. */
  private void startWorker() {
    try {
      clock.execute(
          () -> {
            terms.durations.catchUp();
            due().filter(this::isApproved).ifPresent(this::refresh);
          });
    } catch (RuntimeException | OutOfMemoryError noThread) {
      LOG.warn("Skipped a refresh of session {}: {}", sessionId, noThread.toString());
    }
  }

  private synchronized Optional<Due> due() {
    return nextWindow()
        .filter(window -> Times.until(clock, window.deadline()).isZero())
        .map(this::quote);
  }

  private synchronized Due quote(CacheClock.Window window) {
    List<TrackedJob> jobs = awaited.holdingUpTheModel(window.deadline());
    Quote quote = accounts.quote(jobs, awaited.isBlocked(), window.budget(), maxOutputTokens);
    return new Due(window, requireNonNull(refresher), quote);
  }

  private boolean isApproved(Due due) {
    if (due.quote().prices().isEmpty()) {
      terms.warnings.pricesUnknown(terms.model());
    }
    RefreshPolicy policy = terms.refreshPolicy();
    try {
      return ContextLoader.call(policy, () -> policy.shouldRefresh(due.quote().query()))
          && isAllowed.getAsBoolean();
    } catch (Throwable e) {
      LOG.warn("The refresh policy failed in session {}: {}", sessionId, e.toString());
      return false;
    }
  }

  private void refresh(Due due) {
    CacheClock.Touch touch;
    synchronized (this) {
      // A request may have started, or a job ended, while the policy was being asked.
      if (!nextWindow().equals(Optional.of(due.window()))
          || !awaited.holdingUpTheModel(due.window().deadline()).equals(due.quote().jobs())) {
        return;
      }
      refreshing = true;
      streak++;
      touch = cacheClock.touch();
    }
    settle(due.quote(), send(due, touch));
  }

  /** Returns the refresh's usage, or nothing if it failed. */
  private Optional<TokenCounts> send(Due due, CacheClock.Touch touch) {
    try {
      List<String> jobIds = due.quote().jobs().stream().map(TrackedJob::id).toList();
      TokenCounts usage = attempts.run(jobIds, SessionListener::onRefresh, due.refresher());
      usage.writtenTtlSeconds().ifPresent(touch::wroteTier);
      return Optional.of(usage);
    } catch (Throwable e) {
      LOG.warn("Could not refresh the cache of session {}: {}", sessionId, e.toString());
      touch.undo();
      return Optional.empty();
    }
  }

  /** Acts on the outcome of a refresh. Every refresh that was sent ends here. */
  private synchronized void settle(Quote quote, Optional<TokenCounts> answer) {
    // A real request that was answered meanwhile has begun a new streak, which this does not end.
    boolean outdated = streak == 0;
    boolean hit = false;
    if (answer.isPresent()) {
      hit = accounts.recordRefresh(quote, answer.get(), outdated);
    } else {
      accounts.recordFailure(quote);
    }
    givenUp = !hit && !outdated;
    refreshing = false;
    reconsider();
  }
}
