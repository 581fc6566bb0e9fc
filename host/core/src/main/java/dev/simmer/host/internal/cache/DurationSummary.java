package dev.simmer.host.internal.cache;

import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A {@link Histogram} for each {@linkplain JobKinds kind}, in the form of a store's counters. The
 * counter {@code took/all/finished/31} holds the thousandths of jobs of any kind that finished at
 * step 31. Not thread-safe.
 */
final class DurationSummary {
  static final int MAX_COUNTERS = 2000;

  private static final String PREFIX = "took/";
  private static final String FINISHED = "finished/";
  private static final String CUT_SHORT = "cut/";
  private static final long ONE_JOB = 1000;
  private static final long FORGOTTEN = ONE_JOB / 20;

  /** Each job fades the earlier ones of its kind by one part in so many, so that change shows. */
  private static final int JOBS_REMEMBERED = 20;

  /** One job's contribution. It is {@code finished} unless it was cut short. */
  record Run(List<String> kinds, Duration time, boolean finished) {}

  private final NavigableMap<String, Long> counters = new TreeMap<>();

  DurationSummary(Map<String, Long> stored) {
    counters.putAll(stored);
    counters.keySet().removeIf(name -> !name.startsWith(PREFIX));
  }

  void add(Run run) {
    for (String kind : run.kinds()) {
      String prefix = prefixOf(kind);
      fade(startingWith(prefix), JOBS_REMEMBERED);
      String name = prefix + (run.finished() ? FINISHED : CUT_SHORT) + Histogram.stepOf(run.time());
      counters.merge(name, ONE_JOB, Long::sum);
    }
    // Fading all kinds alike drops the rarest and oldest ones first.
    while (counters.size() > MAX_COUNTERS) {
      fade(counters, 4);
    }
  }

  List<Histogram> historyOf(List<String> kinds) {
    return kinds.stream().map(this::histogramOf).toList();
  }

  Histogram histogramOf(String kind) {
    List<Histogram.Bar> bars = new ArrayList<>();
    startingWith(prefixOf(kind))
        .forEach(
            (name, count) -> {
              Integer step = Ints.tryParse(name.substring(name.lastIndexOf('/') + 1));
              if (step != null) {
                bars.add(
                    new Histogram.Bar(step, name.contains(FINISHED), (double) count / ONE_JOB));
              }
            });
    return new Histogram(List.copyOf(bars));
  }

  /** Returns what must be added to the counters of {@code earlier} to get these. */
  Map<String, Long> changesSince(DurationSummary earlier) {
    Map<String, Long> changes = new HashMap<>();
    for (String name : Sets.union(counters.keySet(), earlier.counters.keySet())) {
      changes.put(name, counters.getOrDefault(name, 0L) - earlier.counters.getOrDefault(name, 0L));
    }
    changes.values().removeIf(change -> change == 0);
    return changes;
  }

  private Map<String, Long> startingWith(String prefix) {
    return counters.subMap(prefix, prefix + Character.MAX_VALUE);
  }

  private static String prefixOf(String kind) {
    return PREFIX + kind + "/";
  }

  private static void fade(Map<String, Long> some, int parts) {
    some.entrySet().forEach(each -> each.setValue(each.getValue() - each.getValue() / parts));
    some.values().removeIf(count -> count < FORGOTTEN);
  }
}
