package dev.simmer.dialogue.spi;

import dev.simmer.host.Usage;

/**
 * Whose API a client speaks.
 *
 * @since 0.3.0
 */
public enum Provider {
  /** Anthropic's Messages. */
  ANTHROPIC,
  /** OpenAI's Chat Completions or Responses. */
  OPEN_AI,
  /** Any other, which is sent no images. */
  OTHER;

  private static final int FIVE_MINUTES = 300;
  private static final int ONE_HOUR = 3600;

  /** Returns the smallest output limit that the provider accepts in any request. */
  public int refreshOutputTokens() {
    // OpenAI's reasoning models answer a lower limit with an error. Anthropic accepts zero, but not
    // in a request that streams, forces a tool or asks for an output format.
    return this == OPEN_AI ? 64 : 1;
  }

  /**
   * Adds to a usage the lifetime of what Anthropic has cached. If it wrote to both of its tiers,
   * the shorter counts.
   */
  public static Usage withAnthropicTier(Usage usage, long fiveMinuteTokens, long oneHourTokens) {
    if (fiveMinuteTokens > 0) {
      return usage.withWrittenTtlSeconds(FIVE_MINUTES);
    }
    return oneHourTokens > 0 ? usage.withWrittenTtlSeconds(ONE_HOUR) : usage;
  }
}
