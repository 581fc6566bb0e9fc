package dev.simmer.host.internal.cache;

import dev.simmer.host.internal.call.CacheView;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.plugins.Generation;
import dev.simmer.host.internal.toolbox.Attempts;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolCall;
import dev.simmer.ttl.Model;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;

/** A session's prompt cache: its terms, its clock, what was counted, and keeping it warm. */
public final class SessionCache implements CacheView {
  private final CacheTerms terms;
  private final UsageCounter counter = new UsageCounter();
  private final KeepWarm keepWarm;
  private final CacheClock cacheClock;
  private final Forecasts forecasts;

  public SessionCache(String sessionId, HostClock clock, CacheTerms terms, Attempts attempts) {
    this.terms = terms;
    cacheClock = new CacheClock(clock, terms);
    forecasts = new Forecasts(clock, terms, terms.durations);
    RefreshAccounts accounts = new RefreshAccounts(sessionId, clock, terms, counter, forecasts);
    keepWarm = new KeepWarm(sessionId, clock, cacheClock, terms, accounts, attempts);
  }

  @Override
  public Optional<Duration> budget() {
    return terms.budget();
  }

  @Override
  public Optional<Duration> untilDeadline() {
    return cacheClock.untilDeadline();
  }

  @Override
  public void follow(TrackedJob job, ToolCall call, Timing timing, boolean needsApproval) {
    if (job.isListed()) {
      forecasts.follow(job, call, timing, needsApproval);
    }
  }

  @Override
  public Token callWaiting(TrackedJob job, boolean bounded) {
    return keepWarm.callWaiting(job, bounded);
  }

  @Override
  public Token inBackground(List<TrackedJob> jobs) {
    return keepWarm.inBackground(jobs);
  }

  @Override
  public void countHandOff() {
    counter.countHandOff();
  }

  public void countWake() {
    counter.countWake();
  }

  public Totals totals() {
    return counter.snapshot();
  }

  public Lifetime lifetime() {
    return terms.lifetime();
  }

  /** Takes the embedder's choice of a model. */
  public void select(Model model) {
    if (terms.select(model)) {
      wentCold();
    }
  }

  /** Takes a client's word for the model that it uses. */
  public void assume(Model model) {
    if (terms.assume(model)) {
      wentCold();
    }
  }

  public void reconfigure(Generation generation) {
    terms.reconfigure(generation);
    keepWarm.reconsider();
  }

  public OpenRequest requestStarted() {
    return new OpenRequest(keepWarm, cacheClock, terms);
  }

  /** Has {@code refresher} send the refreshes, each of which may generate so many tokens. */
  public void keepWarm(
      Callable<TokenCounts> refresher, int maxOutputTokens, BooleanSupplier isAllowed) {
    forecasts.startLearning();
    keepWarm.use(refresher, maxOutputTokens, isAllowed);
  }

  public boolean isKeptWarm() {
    return keepWarm.isActive();
  }

  /** Sends no refresh while this host does not hold the session. */
  public void setHeld(boolean held) {
    keepWarm.setPaused(!held);
  }

  /** Forgets the cached prompt, which no request will read again. */
  public void wentCold() {
    cacheClock.wentCold();
    counter.forgetPrefix();
    keepWarm.reconsider();
  }
}
