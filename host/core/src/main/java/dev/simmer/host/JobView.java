package dev.simmer.host;

import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Progress;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * A job as a person sees it, on a dashboard for example. Nothing done through a view takes an event
 * or unread output from the model. The view of a job on this host follows the job; that of any
 * other job shows what the store said when it was found, and acts through the store. Implemented by
 * the host; thread-safe.
 *
 * @see Jobs
 * @since 0.2.0
 */
public interface JobView {
  /** Returns the job's id. */
  String id();

  /**
   * Returns its session's id and its own.
   *
   * @since 0.3.0
   */
  JobRef ref();

  /**
   * Returns the {@linkplain dev.simmer.sdk.Attribute#USER user} for whom it was called.
   *
   * @since 0.3.0
   */
  Optional<String> user();

  /**
   * Returns the id that the model's provider gave its call.
   *
   * @since 0.3.0
   */
  Optional<String> callId();

  /**
   * Returns whether it awaits approval, runs, is parked or has ended.
   *
   * @since 0.3.0
   */
  JobState state();

  /** Returns the name of the tool that started it. */
  String tool();

  /** Returns one short line that says what the job is. A model wrote it. */
  String label();

  /** Returns its status. */
  JobStatus status();

  /** Returns its exit code, if it was a process and has ended. */
  OptionalInt exitCode();

  /**
   * Returns whether it has ended because its call was refused, or its tool failed or could not
   * start. Its {@link #output()} then says why. A command's non-zero exit is no such failure.
   *
   * @since 0.3.0
   */
  boolean failed();

  /**
   * Returns the time for which it is parked. A parked job without one waits for a callback.
   *
   * @since 0.3.0
   */
  Optional<Instant> parkedUntil();

  /**
   * Returns what keeping the cache warm for it has cost, in the unit of {@link
   * Ledger#refreshCost()}. A refresh for several jobs counts in full for each.
   *
   * @since 0.3.0
   */
  double refreshCost();

  /** Returns when it was called. */
  Instant startedAt();

  /** Returns how far it has come. For a job on another host this can be two seconds old. */
  Optional<Progress> progress();

  /** Returns whether it was handed off, so that its caller no longer waits for it. */
  boolean isInBackground();

  /** Returns the name of the host that has it, unless that is this one or none. */
  Optional<String> otherHost();

  /**
   * Returns whether it has not ended and no host has it. The session's next holder then resumes it,
   * or records it as lost.
   *
   * @since 0.3.0
   */
  boolean isVacant();

  /**
   * Returns whether it is running but blocked on input.
   *
   * @since 0.3.0
   */
  boolean isWaitingForInput();

  /** Returns the approval for which it waits, if it does. */
  Optional<Approval> approval();

  /** Returns its output so far, masked and cleaned as for a model, and cut to head and tail. */
  default String output() {
    return output(30_000);
  }

  /**
   * Returns its output as {@link #output()} does, but cut to {@code maxChars}.
   *
   * @since 0.3.0
   */
  String output(int maxChars);

  /**
   * Gives {@code receiver} the job's output from its start, and then piece by piece as it comes,
   * masked and cleaned. The calls come one at a time, on a thread of the host. If the receiver
   * falls far behind, it gets a note of what was left out. For a job on another host, it starts
   * with the last 8,192 characters, and gets more every two seconds.
   *
   * @return a future that completes after the last piece, or fails with what the receiver threw;
   *     cancel it to stop following
   */
  CompletableFuture<?> follow(Consumer<String> receiver);

  /**
   * Sends the job to the background now, so that the agent gets its notice and can go on.
   *
   * @return false if the job has ended or is being stopped
   */
  default boolean handOff() {
    return handOff("");
  }

  /**
   * Hands the job off as {@link #handOff()} does, and tells the listeners who asked.
   *
   * @since 0.3.0
   */
  boolean handOff(String person);

  /**
   * Stops the job without waiting for it. The model is told that {@code person} did it, by the
   * call's result or by a wake. For a job that has ended, this stops whatever it left running.
   *
   * @return false if nothing of the job is running
   */
  boolean stop(String person);
}
