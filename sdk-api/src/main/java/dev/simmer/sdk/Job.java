package dev.simmer.sdk;

import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** A job, as the tool that runs it sees it. Implemented by the host; thread-safe. */
public interface Job {
  /**
   * A name in a {@linkplain #checkpoint checkpoint}, with any value, which says that the resumer
   * prints all of the job's output again. The next host then starts with an empty log, and puts the
   * earlier output back only if the resumer ends without printing.
   *
   * @since 0.3.0
   */
  String REPRINTS_OUTPUT = "simmer.reprintsOutput";

  /**
   * Returns the job's id, such as {@code bash_1}. A {@linkplain Timing#brief brief} call has no id,
   * and gets the tool's name instead.
   */
  String id();

  /**
   * Returns the call that started the job.
   *
   * @since 0.2.0
   */
  ToolCall call();

  /** Returns the session that owns the job. */
  ExtensionContext context();

  /**
   * Returns the job's output. Write raw UTF-8 in pieces of any size: the host masks secrets in it
   * and keeps it in the job's log, and removes escape codes and shortens it before a model reads
   * it. Writes do not fail, and there is no need to flush or close.
   */
  OutputStream stdout();

  /** Returns the job's error output, which is kept apart from {@link #stdout()}. */
  OutputStream stderr();

  /** Writes {@code line} and a line break to {@link #stdout()}. */
  void println(String line);

  /**
   * Sets the label under which the job is listed. The default is its command, or else the tool's
   * name.
   */
  void describe(String label);

  /**
   * Makes the host stop this job through {@code control} rather than by an interrupt. If the host
   * has already asked the job to stop, the thread may already have been interrupted; the host then
   * calls {@link JobControl#stop()} as well.
   */
  void attach(JobControl control);

  /** Hands the job off now, to run in the background. Call it once the work has really started. */
  void handOff();

  /**
   * Tells the host whether the work is blocked until it gets input. When the work becomes blocked,
   * a call that can be handed off is handed off at once. If the job is already in the background,
   * the agent gets a {@code job_needs_input} event.
   */
  void waitingForInput(boolean waiting);

  /**
   * Returns how much longer the caller will wait. Empty if the caller will wait until the job ends,
   * or if the job has been handed off.
   */
  Optional<Duration> remainingWait();

  /** Returns whether the host has asked the job to stop. */
  boolean isStopping();

  /** Sleeps on the host's clock, which a test can advance without waiting. */
  void sleep(Duration duration) throws InterruptedException;

  /**
   * Says how far the work has come. People see it in lists of jobs, and the model when it looks at
   * the job. It wakes nobody, and may be called as often as is convenient.
   *
   * @since 0.2.0
   */
  void progress(Progress progress);

  /**
   * Says that {@code done} out of {@code total} is done; see {@link #progress(Progress)}.
   *
   * @since 0.2.0
   */
  default void progress(double done, double total, String message) {
    progress(Progress.of(done, total).withMessage(message));
  }

  /**
   * Saves what the tool's {@linkplain Registry#addResumer resumer} needs to carry on with this
   * work, such as a remote build's id, in place of any earlier checkpoint. This waits up to three
   * seconds for the store to take it.
   *
   * @return whether a store has confirmed it. If one is only slow, the host keeps trying
   * @throws IllegalArgumentException if the names and values have over 65,536 characters in all, or
   *     hold a secret or the token of a callback
   * @since 0.2.0
   */
  boolean checkpoint(Map<String, String> saved);

  /**
   * Returns a new token with which another system can finish this job. The job is in the store by
   * then, so the callback counts even if it comes before {@link #park()}, or to another host.
   *
   * @throws ToolException if the store does not confirm the job within three seconds
   * @since 0.3.0
   */
  Callback callback();

  /**
   * Makes the job wait, without a thread, until its {@link #callback()} comes. Return the result of
   * this method at once: {@code return job.park();}. Timeouts and the hand-off work as ever.
   *
   * <p>The callback's body becomes the job's result. But if the job has a {@linkplain #checkpoint
   * checkpoint}, the tool's resumer runs instead, and can read the {@link #callbackBody()}. It also
   * runs when the job is stopped or times out, with {@link #isStopping()} true, so that it can
   * cancel the remote work.
   *
   * @throws IllegalStateException if the job has given out no callback
   * @since 0.3.0
   */
  ToolResult park();

  /**
   * Parks the job as {@link #park()} does, but for this long at most. The tool's {@linkplain
   * Registry#addResumer resumer} then runs, on any host, and may park the job again.
   *
   * @throws IllegalStateException if the tool has no resumer
   * @since 0.3.0
   */
  ToolResult parkFor(Duration duration);

  /**
   * Parks the job as {@link #parkFor} does, until a time on the host's clock.
   *
   * @since 0.3.0
   */
  ToolResult parkUntil(Instant time);

  /**
   * Returns, to a resumer, the body of the callback that has woken the job, if one has.
   *
   * @since 0.3.0
   */
  Optional<String> callbackBody();

  /**
   * Returns the time left until the job's kill deadline, if it has one.
   *
   * @since 0.2.0
   */
  Optional<Duration> untilKillDeadline();
}
