package dev.simmer.host.internal.cache;

import com.google.errorprone.annotations.concurrent.GuardedBy;

/** Keeps a session's totals, and judges from usage whether the cache was missed. */
final class UsageCounter {
  @GuardedBy("this")
  private long handOffs;

  @GuardedBy("this")
  private long wakes;

  @GuardedBy("this")
  private long requests;

  @GuardedBy("this")
  private long refreshes;

  @GuardedBy("this")
  private long misses;

  @GuardedBy("this")
  private TokenCounts total = TokenCounts.NONE;

  @GuardedBy("this")
  private double refreshCost;

  @GuardedBy("this")
  private double refreshSavings;

  @GuardedBy("this")
  private long cachedPrefix;

  synchronized void countHandOff() {
    handOffs++;
  }

  synchronized void countWake() {
    wakes++;
  }

  /** Counts a real request, and returns whether it was served from the cache. */
  synchronized boolean countRequest(TokenCounts usage) {
    requests++;
    return add(usage);
  }

  /** Counts a refresh, and returns whether it was served from the cache. */
  synchronized boolean countRefresh(TokenCounts usage, double cost) {
    refreshes++;
    refreshCost += cost;
    return add(usage);
  }

  synchronized void countSaving(double saved) {
    refreshSavings += saved;
  }

  synchronized void forgetPrefix() {
    cachedPrefix = 0;
  }

  synchronized Totals snapshot() {
    return new Totals(
        handOffs, wakes, requests, refreshes, misses, total, refreshCost, refreshSavings);
  }

  @GuardedBy("this")
  private boolean add(TokenCounts usage) {
    total = total.plus(usage);
    if (!usage.isCacheReported() || usage.promptTokens() == 0) {
      return false;
    }
    // Reading under half of the prefix counts as a miss, because another session may have kept the
    // tools and the system prompt cached.
    boolean missed = usage.cacheReadTokens() * 2 < cachedPrefix;
    if (missed) {
      misses++;
    }

    cachedPrefix = usage.cacheReadTokens() + usage.cacheWriteTokens();
    if (cachedPrefix == 0 && usage.inputTokens() >= PromptSize.SMALLEST_CACHED_SILENTLY) {
      cachedPrefix = usage.inputTokens();
    }
    return !missed && usage.cacheReadTokens() > 0;
  }
}
