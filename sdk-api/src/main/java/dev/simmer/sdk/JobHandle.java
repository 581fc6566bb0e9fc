package dev.simmer.sdk;

import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A job, as other tools and embedders see it. Implemented by the host; thread-safe.
 *
 * <p>The {@code read} methods are for showing a job to the model. If a read shows that the job has
 * ended or is waiting for input, the host withdraws the event that would tell the model the same
 * again. The other accessors have no such effect. A {@code filter} is a regular expression (RE2)
 * that keeps matching lines; a bad one throws {@link ToolException}.
 */
public interface JobHandle {
  /** Returns the job's id. */
  String id();

  /** Returns the name of the tool that started it. */
  String tool();

  /** Returns one short line that says what the job is. */
  String label();

  /** Returns its status now. */
  JobStatus status();

  /** Returns its exit code, if it was a process and has ended. */
  OptionalInt exitCode();

  /** Returns whether it is running but blocked on input. */
  boolean isWaitingForInput();

  /**
   * Returns whether it has yet to start, because a person must {@linkplain ToolHook#question
   * approve} it. Its status is {@code running} meanwhile.
   *
   * @since 0.2.0
   */
  boolean isWaitingForApproval();

  /** Returns whether it is running, or has {@linkplain JobControl#hasLeftovers leftovers}. */
  boolean isAlive();

  /**
   * Returns the output since the hand-off or the last call of this method, and moves the job's read
   * cursor past it. For a job that is known only from a store, the cursor returns to the start each
   * time that the job is looked up.
   */
  JobReport readNew(@Nullable String filter);

  /** Returns all of the output, or its head and tail, and leaves the cursor alone. */
  JobReport readAll(@Nullable String filter);

  /** Returns a page of each stream from byte {@code offset}, and leaves the cursor alone. */
  JobReport readFrom(long offset, @Nullable String filter);

  /**
   * Tells the host that the model has learned the job's present state in some other way. The host
   * withdraws the event that would report that state.
   */
  void markSeen();

  /** Returns how many bytes the job has printed, on both streams together. */
  long outputSize();

  /**
   * Returns the standard output so far from byte {@code offset}. Secrets are masked, but escape
   * codes are left in. Bytes that the log no longer holds are skipped.
   */
  InputStream rawStdout(long offset);

  /** Returns the control that the job's tool attached, if it did and the job is alive. */
  Optional<JobControl> control();

  /**
   * Asks the job to stop, without waiting for it. It ends as {@code killed}, and no event follows.
   * On a job that has ended this stops any leftovers.
   */
  void stop();

  /**
   * Waits, on the host's clock, until the job has ended and a {@link #stop()} has done its work.
   *
   * @return false if the time ran out first
   */
  boolean awaitEnd(Duration timeout) throws InterruptedException;

  /**
   * Returns how far the job has come, if its tool has said.
   *
   * @since 0.2.0
   */
  Optional<Progress> progress();
}
