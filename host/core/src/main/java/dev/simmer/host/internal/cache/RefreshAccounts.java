package dev.simmer.host.internal.cache;

import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.WeakHashMap;

/**
 * Works out from reported usage what a session's next refresh would cost, and records what its
 * refreshes did cost and save. Not thread-safe.
 */
final class RefreshAccounts {
  /** What a refresh for some jobs should cost, at the prices of the moment. */
  record Quote(List<TrackedJob> jobs, Optional<TokenPrices> prices, RefreshQuery query) {}

  /** What a job's refreshes have cost: in tokens, and as a share of the miss that each put off. */
  private record Spending(double tokens, double misses) {
    static final Spending NONE = new Spending(0, 0);

    Spending plus(Spending more) {
      return new Spending(tokens + more.tokens, misses + more.misses);
    }

    /** Scales the cost up if the prompt has grown, so that growth earns a job no more. */
    double comparedWith(double missCost) {
      return Math.max(tokens, misses * missCost);
    }
  }

  private final String sessionId;
  private final HostClock clock;
  private final CacheTerms terms;
  private final UsageCounter counter;
  private final Forecasts forecasts;

  /** Lasts as long as the job, so that a new wait or watch does not start the count again. */
  private final Map<TrackedJob, Spending> spending = new WeakHashMap<>();

  private PromptSize prompt = PromptSize.UNKNOWN;
  private Duration lastRequest = Duration.ZERO;
  private long lastRefreshOutput;

  RefreshAccounts(
      String sessionId,
      HostClock clock,
      CacheTerms terms,
      UsageCounter counter,
      Forecasts forecasts) {
    this.sessionId = sessionId;
    this.clock = clock;
    this.terms = terms;
    this.counter = counter;
    this.forecasts = forecasts;
  }

  /** Records a real request. It is {@code keptWarm} if refreshes carried the cache up to it. */
  void recordRequest(Duration start, TokenCounts usage, boolean keptWarm) {
    boolean hit = counter.countRequest(usage);
    boolean wouldHaveExpired =
        start.minus(lastRequest).toSeconds() >= terms.lifetime().ttlSeconds().orElse(0);
    if (hit && keptWarm && wouldHaveExpired) {
      terms
          .prices()
          .map(p -> p.costOfMissing(usage.cacheReadTokens()))
          .ifPresent(counter::countSaving);
    }
    lastRequest = start;
    if (usage.promptTokens() > 0) {
      prompt = PromptSize.leftBy(usage, terms.cachesSilently());
    }
  }

  Quote quote(List<TrackedJob> jobs, boolean blocked, Duration interval, int maxOutputTokens) {
    Optional<TokenPrices> prices = terms.prices();
    TokenCounts expected = prompt.sentAgain(Math.max(maxOutputTokens, lastRefreshOutput));
    OptionalDouble missCost =
        prices.stream().mapToDouble(p -> p.costOfMissing(prompt.cached())).findAny();
    RefreshQuery query =
        new RefreshQuery(
            sessionId,
            prompt.cached(),
            prompt.uncached(),
            prices.stream().mapToDouble(p -> p.costOf(expected)).findAny(),
            missCost,
            interval,
            clock.now().minus(lastRequest),
            jobs.stream().map(job -> describe(job, missCost.orElse(0))).toList(),
            blocked);
    return new Quote(jobs, prices, query);
  }

  /**
   * Records a refresh that was answered, and returns whether it was served from the cache. It is
   * {@code outdated} if a real request has been answered since it started.
   */
  boolean recordRefresh(Quote quote, TokenCounts usage, boolean outdated) {
    if (usage.promptTokens() == 0) {
      // Some clients drop the usage of an answer that has no content.
      counter.countRefresh(usage, bill(quote, quote.query().refreshCost().orElse(0)));
      return true;
    }
    lastRefreshOutput = usage.outputTokens();
    if (!outdated) {
      prompt = PromptSize.reportedIn(usage);
    }
    return counter.countRefresh(
        usage, bill(quote, quote.prices().map(p -> p.costOf(usage)).orElse(0.0)));
  }

  /** A refresh that failed may still have been billed, so its jobs are charged for it. */
  void recordFailure(Quote quote) {
    charge(quote, quote.query().refreshCost().orElse(0));
    counter.countRefresh(TokenCounts.NONE, 0);
  }

  /** Charges the jobs for a refresh that was answered, and lets their views show that. */
  private double bill(Quote quote, double cost) {
    quote.jobs().forEach(job -> job.addRefreshCost(cost));
    return charge(quote, cost);
  }

  /** Charges each job in full. If they shared the cost, ten jobs would wait ten times as long. */
  private double charge(Quote quote, double cost) {
    double missCost = quote.query().missCost().orElse(0);
    Spending refresh = new Spending(cost, missCost > 0 ? cost / missCost : 0);
    quote.jobs().forEach(job -> spending.merge(job, refresh, Spending::plus));
    return cost;
  }

  private RefreshQuery.Awaited describe(TrackedJob job, double missCost) {
    return new RefreshQuery.Awaited(
        job,
        job.activity().isServer(),
        forecasts.remainingOf(job),
        forecasts.outlookOf(job),
        spending.getOrDefault(job, Spending.NONE).comparedWith(missCost));
  }
}
