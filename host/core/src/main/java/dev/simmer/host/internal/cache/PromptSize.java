package dev.simmer.host.internal.cache;

/** How many tokens of a prompt are in the provider's cache, and how many are not. */
record PromptSize(long cached, long uncached) {
  static final PromptSize UNKNOWN = new PromptSize(0, 0);

  /** Providers that report no writes cache no prompt shorter than this. */
  static final int SMALLEST_CACHED_SILENTLY = 1024;

  /** Some models cache no prompt shorter than this, however the client is set up. */
  private static final int ALWAYS_CACHEABLE = 4096;

  static PromptSize reportedIn(TokenCounts usage) {
    return new PromptSize(usage.cacheReadTokens() + usage.cacheWriteTokens(), usage.inputTokens());
  }

  /** Returns what a real request has left in the cache, which can be more than it reported. */
  static PromptSize leftBy(TokenCounts usage, boolean cachesSilently) {
    boolean whole =
        cachesSilently
            && usage.isCacheReported()
            && usage.promptTokens() >= SMALLEST_CACHED_SILENTLY;
    return whole ? new PromptSize(usage.promptTokens(), 0) : reportedIn(usage);
  }

  boolean isMostlyUncached() {
    return uncached > cached && cached + uncached >= ALWAYS_CACHEABLE;
  }

  /** Returns the usage of sending the prompt again while it is still cached. */
  TokenCounts sentAgain(long outputTokens) {
    return TokenCounts.of(uncached, outputTokens).withCache(cached, 0);
  }
}
