package dev.simmer.fakeprovider;

import dev.simmer.fakeprovider.Prompt.Block;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Caches the prefixes of prompts. Each expires a fixed time after its last use. Not thread-safe.
 */
final class PrefixCache {
  private static final int SMALLEST_PREFIX = 1024;

  private record Prefix(String model, String settings, long fingerprint) {}

  private record Entry(Duration lastUse, Duration lifetime) {
    boolean isAliveAt(Duration now) {
      return now.compareTo(lastUse.plus(lifetime)) <= 0;
    }
  }

  private final Map<Prefix, Entry> entries = new HashMap<>();
  private Duration longestLifetime = OpenAiModel.TWELVE_HOURS;

  /**
   * Looks up the longest prefix of the prompt that has not expired, and caches the prefix that ends
   * at each of the prompt's breakpoints, unless that prefix is too short.
   */
  Tokens use(Prompt prompt, Duration now) {
    List<Block> blocks = prompt.blocks();
    long fingerprint = Fingerprints.EMPTY;
    int total = 0;
    int longestAlive = 0;
    int read = 0;
    int kept = 0;
    Duration lifetime = Duration.ZERO;
    for (int i = 0; i < blocks.size(); i++) {
      Block block = blocks.get(i);
      total += block.tokens();
      fingerprint = Fingerprints.extend(fingerprint, block.text());
      boolean inMessages = i >= blocks.size() - prompt.messages().size();
      Prefix prefix = new Prefix(prompt.model(), inMessages ? prompt.settings() : "", fingerprint);
      Entry entry = entries.get(prefix);
      if (entry != null && entry.isAliveAt(now)) {
        longestAlive = total;
      }
      // Nothing after the last breakpoint is looked up.
      if (block.isBreakpoint() && total >= SMALLEST_PREFIX) {
        read = longestAlive;
        kept = total;
        lifetime =
            block.lifetime().compareTo(longestLifetime) < 0 ? block.lifetime() : longestLifetime;
        entries.put(prefix, new Entry(now, lifetime));
      }
    }
    return new Tokens(read, kept - read, total - kept, lifetime);
  }

  void limitLifetime(Duration longest) {
    longestLifetime = longest;
  }

  void clear() {
    entries.clear();
  }
}
