package dev.simmer.host.internal.cache;

/** What a token costs to read from the cache and to write to it. An uncached one costs 1. */
record TokenPrices(double read, double write) {
  /** Output costs up to this much on the listed models. A refresh has too little to need more. */
  private static final double OUTPUT = 8;

  double costOf(TokenCounts usage) {
    return usage.inputTokens()
        + read * usage.cacheReadTokens()
        + write * usage.cacheWriteTokens()
        + OUTPUT * usage.outputTokens();
  }

  /** Returns how much more it costs to write that many tokens again than to read them. */
  double costOfMissing(long cachedTokens) {
    return (write - read) * cachedTokens;
  }
}
