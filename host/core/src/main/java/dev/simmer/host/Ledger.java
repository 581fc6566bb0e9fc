package dev.simmer.host;

import dev.simmer.host.internal.cache.Totals;

/** What a session had counted at one moment. Immutable. */
public final class Ledger {
  private final Totals totals;

  Ledger(Totals totals) {
    this.totals = totals;
  }

  /** Returns how many jobs went to the background, at a deadline or on request. */
  public long handOffs() {
    return totals.handOffs();
  }

  /** Returns how often the wake handler was called, retries included. */
  public long wakes() {
    return totals.wakes();
  }

  /** Returns how many real model requests were reported as finished. */
  public long requests() {
    return totals.requests();
  }

  /** Returns how many refreshes were sent, failed ones included. */
  public long refreshes() {
    return totals.refreshes();
  }

  /**
   * Returns how many requests and refreshes read less than half of what the one before had left in
   * the cache. The first request to a model is not a miss.
   */
  public long cacheMisses() {
    return totals.cacheMisses();
  }

  /** Returns the sum of all reported usage, that of refreshes included. */
  public Usage usage() {
    return new Usage(totals.tokens());
  }

  /**
   * Returns what the refreshes cost, in uncached input tokens: multiply by the model's input price
   * to get money. A refresh that failed, or was sent while the prices were unknown, adds nothing.
   *
   * @since 0.2.0
   */
  public double refreshCost() {
    return totals.refreshCost();
  }

  /**
   * Returns what the refreshes saved, in the unit of {@link #refreshCost()} and before that is
   * taken off. A saving is counted when a real request reads a cache that would have expired
   * without them.
   *
   * @since 0.2.0
   */
  public double refreshSavings() {
    return totals.refreshSavings();
  }

  @Override
  public String toString() {
    return "handOffs=%s, wakes=%s, requests=%s, refreshes=%s, cacheMisses=%s, %s"
            .formatted(handOffs(), wakes(), requests(), refreshes(), cacheMisses(), usage())
        + ", refreshCost=%.0f, refreshSavings=%.0f".formatted(refreshCost(), refreshSavings());
  }
}
