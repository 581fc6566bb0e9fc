package dev.simmer.dialogue.spi;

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

  /** Returns the smallest output limit that the provider accepts in any request. */
  public int refreshOutputTokens() {
    // OpenAI's reasoning models answer a lower limit with an error. Anthropic accepts zero, but not
    // in a request that streams, forces a tool or asks for an output format.
    return this == OPEN_AI ? 64 : 1;
  }
}
