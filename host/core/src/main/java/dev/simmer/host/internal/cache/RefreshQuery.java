package dev.simmer.host.internal.cache;

import com.google.common.collect.Comparators;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.RefreshPolicy;
import dev.simmer.sdk.RefreshPolicy.AwaitedJob;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** A refresh that is due, as a policy sees it, and the built-in rule for whether it pays. */
record RefreshQuery(
    String sessionId,
    long cachedTokens,
    long uncachedTokens,
    OptionalDouble refreshCost,
    OptionalDouble missCost,
    Duration interval,
    Duration sinceLastRequest,
    List<Awaited> awaited,
    boolean isBlocked)
    implements RefreshPolicy.Request {

  /** Keeps three times 0.1 from counting as more than 0.3. */
  private static final double ROUNDING = 1 + 1e-9;

  record Awaited(
      JobHandle handle,
      boolean isServer,
      Optional<Duration> expectedRemaining,
      Outlook outlook,
      double spent)
      implements AwaitedJob {}

  @Override
  public List<AwaitedJob> jobs() {
    return List.copyOf(awaited);
  }

  @Override
  public boolean builtIn() {
    if (refreshCost.isEmpty() || refreshCost.getAsDouble() >= missCost.orElseThrow()) {
      return false;
    }
    return isBlocked
        ? awaited.stream().allMatch(this::isWorthWaitingFor)
        : awaited.stream().anyMatch(this::isWorthWaitingFor);
  }

  private boolean isWorthWaitingFor(Awaited job) {
    // A server or a job at a prompt does not end by itself, so no wake is coming that a refresh
    // would make cheaper.
    if (job.isServer() || job.handle().isWaitingForInput()) {
      return false;
    }
    double refresh = refreshCost.orElseThrow();
    double miss = missCost.orElseThrow();
    double affordable = Math.floor((miss * ROUNDING - job.spent()) / refresh);
    // What is known of this very job comes before what others did, until it proves wrong.
    return job.expectedRemaining()
        .filter(remaining -> !remaining.isZero())
        .map(
            remaining -> Comparators.min(remaining, job.outlook().untilTimeout().orElse(remaining)))
        .map(remaining -> refreshesWithin(remaining) <= affordable)
        .orElseGet(() -> job.outlook().repays(refresh / miss, interval, affordable));
  }

  private double refreshesWithin(Duration time) {
    return Math.max(1, Math.ceil((double) time.toMillis() / interval.toMillis()));
  }
}
