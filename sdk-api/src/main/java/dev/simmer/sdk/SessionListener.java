package dev.simmer.sdk;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Observes sessions and their calls. A refused call gets {@link #onRefusal} alone. Any other call
 * gets {@link #onCall}, then {@link #onHandOff} if it is handed off, and then {@link #onEnding}.
 * The listener hears of each step before the model does.
 *
 * <p>Methods may be called concurrently for different calls and should not block. If a method
 * throws, the host logs the failure and the call goes on.
 */
public interface SessionListener {
  /** The call has passed every check. It is about to run, or to wait for approval. */
  default void onCall(ToolCall call) {}

  /** The call was refused, and nothing ran. The result's text is the reason. */
  default void onRefusal(Outcome outcome) {}

  /** The caller has stopped waiting. The result is the notice. */
  default void onHandOff(Outcome outcome) {}

  /** The call's work is over, in the foreground or the background. */
  default void onEnding(Outcome outcome) {}

  /**
   * This host has left the job to another, in place of {@link #onEnding}. The host that carries on
   * with it tells its own listeners of the call, the hand-off and the ending.
   *
   * @since 0.3.0
   */
  default void onHandOver(Outcome outcome) {}

  /**
   * The session has opened, and has made no call yet.
   *
   * @since 0.2.0
   */
  default void onSessionOpen(ExtensionContext context) {}

  /**
   * The session has closed on this host, and its jobs are gone.
   *
   * @since 0.2.0
   */
  default void onSessionClose(ExtensionContext context) {}

  /**
   * A call has begun to wait for approval, and any host can now take the answer. This is told once
   * for each call, even if its job moves between hosts, so it suits a message to the approvers. It
   * runs on a thread of its own, and may block.
   *
   * @param text all that a person must be shown, masked. A model wrote the arguments in it
   * @since 0.3.0
   */
  default void onQuestion(ToolCall call, String jobId, String text) {}

  /**
   * A call's wait for {@linkplain ToolHook#question approval} is over. Nothing has run yet.
   *
   * @since 0.2.0
   */
  default void onDecision(Decision decision) {}

  /**
   * The host has woken the agent, and that turn is over.
   *
   * @since 0.2.0
   */
  default void onWake(Attempt wake) {}

  /**
   * The host has sent a request to keep the prompt cache warm, and that request is over.
   *
   * @since 0.2.0
   */
  default void onRefresh(Attempt refresh) {}

  /**
   * How a wait for approval ended. Implemented by the host; immutable.
   *
   * @since 0.2.0
   */
  interface Decision {
    /** Returns the call, whose arguments are not masked. */
    ToolCall call();

    /** Returns the id of the job that waited. */
    String jobId();

    /** Returns whether the call may run. */
    boolean approved();

    /** Returns who answered, or nothing if the time ran out or the job was stopped first. */
    Optional<String> decidedBy();

    /** Returns why the call does not run, or an empty string. It is masked. */
    String reason();
  }

  /**
   * A wake or a refresh that is over. Implemented by the host; immutable.
   *
   * @since 0.2.0
   */
  interface Attempt {
    /** Returns the session. */
    ExtensionContext context();

    /** Returns the jobs whose events were delivered, or for whose sake the cache was refreshed. */
    List<String> jobIds();

    /** Returns false if the wake handler or the refresher threw. */
    boolean succeeded();

    /** Returns how long it took. */
    Duration elapsed();
  }

  /** What became of a call. Implemented by the host; immutable. */
  interface Outcome {
    /** Returns the call, whose arguments are not masked; see {@link ExtensionContext#mask}. */
    ToolCall call();

    /** Returns the result, masked and filtered. */
    ToolResult result();

    /** Returns the job's id, or nothing for a refused or {@linkplain Timing#brief brief} call. */
    Optional<String> jobId();

    /** Returns the job's status, or nothing for a refused call. */
    Optional<JobStatus> status();

    /**
     * Returns the person who asked for this hand-off, or who stopped the job, if one did.
     *
     * @since 0.3.0
     */
    Optional<String> requestedBy();

    /** Returns the time since the call started. */
    Duration elapsed();
  }
}
