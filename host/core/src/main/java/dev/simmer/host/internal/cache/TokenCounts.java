package dev.simmer.host.internal.cache;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.OptionalInt;

/**
 * The tokens that a provider reported for one request. No token is in two counts.
 *
 * @param isCacheReported false if the report says nothing of the cache
 * @param writtenTtlSeconds the lifetime of the tier that was written, if the provider said
 */
public record TokenCounts(
    long inputTokens,
    long outputTokens,
    long cacheReadTokens,
    long cacheWriteTokens,
    boolean isCacheReported,
    OptionalInt writtenTtlSeconds) {
  public static final TokenCounts NONE = of(0, 0);

  public TokenCounts {
    checkArgument(
        inputTokens >= 0 && outputTokens >= 0 && cacheReadTokens >= 0 && cacheWriteTokens >= 0,
        "negative token count");
  }

  public static TokenCounts of(long input, long output) {
    return new TokenCounts(input, output, 0, 0, false, OptionalInt.empty());
  }

  public TokenCounts withCache(long read, long write) {
    return new TokenCounts(inputTokens, outputTokens, read, write, true, writtenTtlSeconds);
  }

  public TokenCounts withWrittenTtlSeconds(int seconds) {
    checkArgument(seconds > 0, "a lifetime must be positive: %s", seconds);
    return new TokenCounts(
        inputTokens,
        outputTokens,
        cacheReadTokens,
        cacheWriteTokens,
        isCacheReported,
        OptionalInt.of(seconds));
  }

  /** Returns all the input tokens. None means that the client lost the provider's report. */
  long promptTokens() {
    return inputTokens + cacheReadTokens + cacheWriteTokens;
  }

  TokenCounts plus(TokenCounts other) {
    return of(inputTokens + other.inputTokens, outputTokens + other.outputTokens)
        .withCache(
            cacheReadTokens + other.cacheReadTokens, cacheWriteTokens + other.cacheWriteTokens);
  }
}
