package dev.simmer.sdk;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Decides whether a refresh is sent to keep the prompt cache from expiring. One policy is active in
 * a host.
 *
 * <pre>{@code
 * RefreshPolicy largePromptsOnly = request -> request.cachedTokens() > 20_000 && request.builtIn();
 * }</pre>
 *
 * <p>Costs are in uncached input tokens: a cost of 1,000 is the price of sending 1,000 tokens that
 * are neither read from the cache nor written to it.
 *
 * @since 0.2.0
 */
@FunctionalInterface
public interface RefreshPolicy {
  /**
   * Returns whether to send the refresh. The host asks at a deadline at which the agent is waiting
   * for a job, and may ask again before the cache expires if the jobs change. The policy should not
   * block. If it throws, no refresh is sent.
   *
   * <p>Whatever the answer, the host starts no refresh during a real request, none after one that
   * failed or missed the cache, and no more in a row than {@code
   * promptCache.keepWarm.maxRefreshes}.
   */
  boolean shouldRefresh(Request request);

  /** The refresh that a policy is asked about. Implemented by the host; immutable. */
  interface Request {
    /**
     * Returns Simmer's own answer, which is yes if refreshing is cheaper in expectation. It judges
     * by the job's progress and timeout, and by how long earlier jobs took. A job may spend the
     * cost of one miss in its life, and nothing if it is a server or waits for input.
     */
    boolean builtIn();

    /** Returns the session's id. */
    String sessionId();

    /** Returns how many tokens of the prompt are in the cache, by the last reported usage. */
    long cachedTokens();

    /** Returns how many tokens of the prompt a refresh pays the full price for. */
    long uncachedTokens();

    /** Returns what the refresh should cost, output included; empty if prices are unknown. */
    OptionalDouble refreshCost();

    /** Returns how much more the next request costs if the cache expires; empty likewise. */
    OptionalDouble missCost();

    /** Returns the time from one refresh to the next, which is the session's budget. */
    Duration interval();

    /** Returns the time since the start of the last real request that was answered. */
    Duration sinceLastRequest();

    /** Returns the jobs that the agent waits for, of which there is at least one. */
    List<AwaitedJob> jobs();

    /**
     * Returns whether the jobs are calls that block the agent until all of them have ended. If not,
     * they are in the background, and any one of them wakes the agent.
     */
    boolean isBlocked();
  }

  /** A job that the agent waits for. Implemented by the host; immutable. */
  interface AwaitedJob {
    /** Returns the job itself. */
    JobHandle handle();

    /** Returns whether it has printed a pattern that the model waited or watched for. */
    boolean isServer();

    /**
     * Returns how much longer it should take, if its progress, its tool or the same command's last
     * run says so. It is zero once the job is overdue.
     */
    Optional<Duration> expectedRemaining();

    /**
     * Returns the cost of all the refreshes that were sent while the agent waited for it. If the
     * prompt has grown since, the cost is scaled up with it, so that it compares with {@link
     * Request#missCost()}.
     */
    double spent();
  }
}
