package dev.simmer.host.internal.cache;

import com.google.common.collect.EvictingQueue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.internal.cache.DurationSummary.Run;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How long a host's jobs have taken, and those of the hosts that share its store. One worker at a
 * time exchanges news with the store, so a store that fails or hangs only leaves the host with what
 * it knows itself. Thread-safe.
 */
public final class LearnedDurations implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LearnedDurations.class);
  private static final Duration FRESH_FOR = Duration.ofMinutes(1);
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final int MAX_UNSAVED = 1000;

  private final HostClock clock;
  private final @Nullable InboxStore store;

  @GuardedBy("this")
  private final Queue<Run> unsaved = EvictingQueue.create(MAX_UNSAVED);

  @GuardedBy("this")
  private DurationSummary summary = new DurationSummary(Map.of());

  @GuardedBy("this")
  private Duration freshUntil;

  /** The exchange that is under way, if any. */
  @GuardedBy("this")
  private @Nullable CompletableFuture<?> exchange;

  public LearnedDurations(HostClock clock, @Nullable InboxStore store) {
    this.clock = clock;
    this.store = store;
    freshUntil = clock.now();
  }

  synchronized void add(Run run) {
    summary.add(run);
    unsaved.add(run);
    startExchange();
  }

  synchronized List<Histogram> historyOf(List<String> kinds) {
    return summary.historyOf(kinds);
  }

  /** Reads what other hosts have learned, unless that was done lately. It blocks only briefly. */
  void catchUp() {
    synchronized (this) {
      if (Times.until(clock, freshUntil).isZero()) {
        startExchange();
      }
    }
    underWay().ifPresent(done -> Tasks.awaitQuietly(clock, done, PATIENCE));
  }

  /** Gives the last jobs a moment to reach the store. */
  @Override
  public void close() {
    underWay().ifPresent(done -> clock.awaitInRealTime(done, PATIENCE));
  }

  private synchronized Optional<CompletableFuture<?>> underWay() {
    return Optional.ofNullable(exchange);
  }

  @GuardedBy("this")
  private void startExchange() {
    InboxStore shared = store;
    if (shared != null && exchange == null) {
      CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
      freshUntil = clock.now().plus(FRESH_FOR);
      // The worker clears the field under this lock, so it cannot do so before the field is set.
      exchange = Tasks.tryStart(clock, () -> exchange(shared, done)) ? done : null;
    }
  }

  private void exchange(InboxStore shared, CompletableFuture<@Nullable Void> done) {
    try {
      do {
        // Fading is relative, so it is worked out from the counters as they are now.
        Map<String, Long> changes = adopt(shared.counters(2 * DurationSummary.MAX_COUNTERS));
        if (!changes.isEmpty()) {
          shared.addToCounters(changes);
        }
      } while (!finishIfAllIsSaved());
    } catch (RuntimeException e) {
      LOG.debug("Could not share how long jobs take", e);
      finish();
    } finally {
      done.complete(null);
    }
  }

  /** Returns what the unsaved runs add. They are written once at most, since adding twice skews. */
  private synchronized Map<String, Long> adopt(Map<String, Long> stored) {
    summary = new DurationSummary(stored);
    for (Run run : unsaved) {
      summary.add(run);
    }
    unsaved.clear();
    return summary.changesSince(new DurationSummary(stored));
  }

  private synchronized boolean finishIfAllIsSaved() {
    if (unsaved.isEmpty()) {
      finish();
    }
    return unsaved.isEmpty();
  }

  private synchronized void finish() {
    exchange = null;
  }
}
