package dev.simmer.host.internal.cache;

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
    List<AwaitedJob> jobs,
    boolean isBlocked)
    implements RefreshPolicy.Request {

  /** Keeps three times 0.1 from counting as more than 0.3. */
  private static final double ROUNDING = 1 + 1e-9;

  record Awaited(
      JobHandle handle, boolean isServer, Optional<Duration> expectedRemaining, double spent)
      implements AwaitedJob {}

  @Override
  public boolean builtIn() {
    if (refreshCost.isEmpty() || refreshCost.getAsDouble() >= missCost.orElseThrow()) {
      return false;
    }
    return isBlocked
        ? jobs.stream().allMatch(this::isWorthWaitingFor)
        : jobs.stream().anyMatch(this::isWorthWaitingFor);
  }

  private boolean isWorthWaitingFor(AwaitedJob job) {
    // Neither of these ends by itself, so no request is coming that a refresh would make cheaper.
    if (job.isServer() || job.handle().isWaitingForInput()) {
      return false;
    }
    double toCome = refreshesNeeded(job) * refreshCost.orElseThrow();
    return job.spent() + toCome <= missCost.orElseThrow() * ROUNDING;
  }

  /** A job whose end is not foreseen, or is overdue, may end before the next deadline. */
  private double refreshesNeeded(AwaitedJob job) {
    Duration remaining = job.expectedRemaining().orElse(Duration.ZERO);
    return Math.max(1, Math.ceil((double) remaining.toMillis() / interval.toMillis()));
  }
}
