package dev.simmer.host.internal.call;

import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolCall;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What calls need of their session's prompt cache, and what they tell it. */
public interface CacheView {
  /** Returns the lifetime less the safety buffer, if there is one. */
  Optional<Duration> budget();

  /** Returns how long a call that starts now may block, or nothing if there is no budget. */
  Optional<Duration> untilDeadline();

  /** Notes a new job, so that its end can be foreseen and its duration learned. */
  void follow(TrackedJob job, ToolCall call, Timing timing, boolean needsApproval);

  /** Notes that a caller waits, until the token is closed. It is bounded if it has a wait. */
  Token callWaiting(TrackedJob job, boolean bounded);

  /**
   * Notes that the agent waits for these jobs or for a watch of them, until the token is closed.
   */
  Token inBackground(List<TrackedJob> jobs);

  void countHandOff();
}
