package dev.simmer.host;

import dev.simmer.host.internal.cache.TokenCounts;
import java.util.OptionalInt;

/** The tokens that a provider reported for one request. No token is in two counts. Immutable. */
public final class Usage {
  final TokenCounts counts;

  Usage(TokenCounts counts) {
    this.counts = counts;
  }

  /**
   * Returns a usage that says nothing of the cache, and so counts as neither a hit nor a miss.
   *
   * @param inputTokens those neither read from the cache nor written to it; OpenAI's count includes
   *     both, so subtract them
   */
  public static Usage of(long inputTokens, long outputTokens) {
    return new Usage(TokenCounts.of(inputTokens, outputTokens));
  }

  /** Returns a copy with the tokens that were read from the cache and written to it. */
  public Usage withCache(long readTokens, long writeTokens) {
    return new Usage(counts.withCache(readTokens, writeTokens));
  }

  /** Returns a copy with the lifetime of the tier that was written; of several, the shortest. */
  public Usage withWrittenTtlSeconds(int seconds) {
    return new Usage(counts.withWrittenTtlSeconds(seconds));
  }

  /** Returns the input tokens that did not touch the cache. */
  public long inputTokens() {
    return counts.inputTokens();
  }

  /** Returns the tokens that the model generated. */
  public long outputTokens() {
    return counts.outputTokens();
  }

  /** Returns the input tokens that were read from the cache. */
  public long cacheReadTokens() {
    return counts.cacheReadTokens();
  }

  /** Returns the input tokens that were written to the cache. */
  public long cacheWriteTokens() {
    return counts.cacheWriteTokens();
  }

  /** Returns the lifetime of the tier that was written, if the provider said. */
  public OptionalInt writtenTtlSeconds() {
    return counts.writtenTtlSeconds();
  }

  @Override
  public String toString() {
    return "input=%s, output=%s, cacheRead=%s, cacheWrite=%s"
        .formatted(inputTokens(), outputTokens(), cacheReadTokens(), cacheWriteTokens());
  }
}
