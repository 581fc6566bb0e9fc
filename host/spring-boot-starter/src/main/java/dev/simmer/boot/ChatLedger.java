package dev.simmer.boot;

/**
 * What a conversation has used and saved, over all the instances that have had it. Each figure is
 * that of {@link dev.simmer.host.Ledger} or of its usage.
 *
 * @param inputTokens the tokens of prompts that were neither read from the cache nor written to it
 * @param refreshCost what keeping the cache warm cost, in uncached input tokens
 * @param refreshSavings what that saved, in the same unit and before the cost is taken off
 * @since 0.2.0
 */
public record ChatLedger(
    long requests,
    long handOffs,
    long wakes,
    long refreshes,
    long cacheMisses,
    long inputTokens,
    long outputTokens,
    long cacheReadTokens,
    long cacheWriteTokens,
    double refreshCost,
    double refreshSavings) {
  /**
   * Returns the tokens of all four kinds, as a budget counts them.
   *
   * @since 0.3.0
   */
  public long tokens() {
    return inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens;
  }
}
