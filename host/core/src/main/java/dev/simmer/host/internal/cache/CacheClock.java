package dev.simmer.host.internal.cache;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.time.HostClock;
import dev.simmer.ttl.Model;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When a session's prompt cache was last used, and the deadline that follows from that. */
final class CacheClock {
  /** A call that starts at the deadline still gets this long; the safety buffer pays for it. */
  private static final Duration FLOOR = Duration.ofSeconds(5);

  private final HostClock clock;
  private final CacheTerms terms;

  @GuardedBy("this")
  private @Nullable Duration lastUse;

  /** The moments between which a refresh is both needed and of use. */
  record Window(Duration lastUse, Duration budget, Duration safetyBuffer) {
    Duration deadline() {
      return lastUse.plus(budget);
    }

    Duration expiry() {
      return deadline().plus(safetyBuffer);
    }
  }

  CacheClock(HostClock clock, CacheTerms terms) {
    this.clock = clock;
    this.terms = terms;
  }

  /** Returns how long a call that starts now may block, or nothing if there is no budget. */
  synchronized Optional<Duration> untilDeadline() {
    Duration now = clock.now();
    return terms
        .budget()
        .map(
            budget ->
                window()
                    .map(window -> window.deadline().minus(now))
                    .map(left -> Comparators.max(left, Comparators.min(FLOOR, budget)))
                    .orElse(budget));
  }

  /** Returns the coming or current window, or nothing if the cache is cold or has no budget. */
  synchronized Optional<Window> window() {
    return Optional.ofNullable(lastUse)
        .flatMap(
            start -> terms.budget().map(budget -> new Window(start, budget, terms.safetyBuffer())))
        .filter(window -> clock.now().compareTo(window.expiry()) < 0);
  }

  synchronized void wentCold() {
    lastUse = null;
  }

  /** Restarts the cache's clock, as the start of a request does. */
  synchronized Touch touch() {
    Touch touch = new Touch(lastUse);
    lastUse = touch.at;
    return touch;
  }

  /** One request's use of the cache. */
  final class Touch {
    final Duration at = clock.now();
    final boolean foundWarm = window().isPresent();

    private final @Nullable Model used = terms.model();
    private final @Nullable Duration before;

    private Touch(@Nullable Duration before) {
      this.before = before;
    }

    void undo() {
      synchronized (CacheClock.this) {
        if (at.equals(lastUse)) {
          lastUse = before;
        }
      }
    }

    void wroteTier(int seconds) {
      terms.wroteTier(used, seconds);
    }
  }
}
