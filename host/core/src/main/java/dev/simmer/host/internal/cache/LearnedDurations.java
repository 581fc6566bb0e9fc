package dev.simmer.host.internal.cache;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.internal.cache.DurationSummary.Run;
import java.util.List;
import java.util.Map;

/** How long a host's jobs have taken. Thread-safe. */
public final class LearnedDurations {
  @GuardedBy("this")
  private final DurationSummary summary = new DurationSummary(Map.of());

  synchronized void add(Run run) {
    summary.add(run);
  }

  synchronized List<Histogram> historyOf(List<String> kinds) {
    return summary.historyOf(kinds);
  }
}
