package dev.simmer.host.internal.settings;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * The settings that the host itself acts on, checked, and with every name in its proper spelling.
 *
 * @param refreshPolicy the name of a plugin's refresh policy; empty for the host's own
 * @param lifetimeResolver the name of a plugin's resolver; empty for the host's own
 * @param waitPolicy {@link #CACHE_POLICY}, {@link #FIXED_POLICY} or the name of a plugin's policy;
 *     empty if no layer sets it, so that a policy given in code can stand in for the default
 */
public record HostSettings(
    OptionalInt ttlSeconds,
    int safetyBufferSeconds,
    boolean cacheAwareTimeouts,
    OptionalDouble readCost,
    OptionalDouble writeCost,
    OptionalInt maxRefreshes,
    Optional<String> refreshPolicy,
    Optional<String> lifetimeResolver,
    Optional<String> waitPolicy,
    int waitSeconds,
    Notify notifyMode,
    List<String> disabledTools,
    boolean virtualThreads,
    Duration approvalTimeout,
    Optional<String> callbackUrl,
    Limits limits) {
  /** The wait policy that blocks while the prompt cache is safe. */
  public static final String CACHE_POLICY = "cache";

  /** The wait policy that blocks for {@link #waitSeconds}. */
  public static final String FIXED_POLICY = "fixed";

  /** When the agent hears of an event. */
  public enum Notify {
    WAKE,
    NEXT_TURN,
    OFF
  }

  /**
   * The {@code limits} section.
   *
   * @param finishedJobs how many of a session's finished jobs stay readable
   */
  public record Limits(
      int commandBytes,
      int messageBytes,
      int resultChars,
      int attachmentBytes,
      int sessionJobs,
      int hostJobs,
      int parkedJobs,
      int finishedJobs,
      long jobLogBytes,
      long totalLogBytes) {}
}
