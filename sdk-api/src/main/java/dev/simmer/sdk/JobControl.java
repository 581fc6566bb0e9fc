package dev.simmer.sdk;

import java.io.IOException;

/**
 * How to stop and steer a job's work. Implementations must be thread-safe.
 *
 * @see Job#attach
 */
@FunctionalInterface
public interface JobControl {
  /**
   * Stops the work, so that the tool's method returns. Called at most once, on a worker thread, and
   * may block until the work is gone. If the tool has not returned five seconds later, the host
   * interrupts it and reports the job as ended without waiting any longer.
   */
  void stop();

  /**
   * Returns whether the work was over before {@link #stop()} was called. The job then counts as
   * having exited, even if it was told to stop while its tool was collecting the outcome. The host
   * asks once, when the tool has returned.
   *
   * @since 0.3.0
   */
  default boolean endedByItself() {
    return false;
  }

  /**
   * Returns whether some of the work outlives the tool's method, as a server started with {@code &}
   * does. While it does, the job's output stays open, and stopping the job or closing its session
   * calls {@link #stop()}. The host calls this method only after the tool has returned. It calls it
   * about once a second while something waits for the job's output, and never again once it has
   * returned false.
   */
  default boolean hasLeftovers() {
    return false;
  }

  /**
   * Sends input, without blocking for long.
   *
   * @return the number of bytes that the work accepted
   */
  default int write(byte[] input) throws IOException {
    throw new ToolException("This job takes no input.");
  }

  /** Changes the size of the work's terminal. */
  default void resize(int columns, int rows) throws IOException {
    throw new ToolException("This job has no terminal to resize.");
  }

  /**
   * Hears that the job has been handed off, just before that is stored and the model is told, or at
   * once if the control is attached later. Work that may outlive its host only in the background
   * saves its {@linkplain Job#checkpoint checkpoint} here. It must be quick.
   *
   * @since 0.2.0
   */
  default void handedOff() {}

  /**
   * Hears that the store has confirmed the job's row with its latest {@linkplain Job#checkpoint
   * checkpoint}, so that another host would find the work. While the store is down, that can be
   * long after the checkpoint was saved. It may be called more than once, and must be quick.
   *
   * @since 0.3.0
   */
  default void onRecorded() {}

  /**
   * Hears that the store has confirmed the job's ending, or that the job has ended without a row.
   * Until then, work that outlives its host must keep its outcome where a resumer finds it. It must
   * be quick.
   *
   * @since 0.3.0
   */
  default void onEndingRecorded() {}

  /**
   * Lets go of the work without ending it, because the host is closing and another may resume the
   * job from its {@linkplain Job#checkpoint checkpoint}. It is called instead of {@link #stop()}.
   * The host then interrupts the tool, for which {@link Job#isStopping()} stays false, and ignores
   * what it returns.
   *
   * @since 0.2.0
   */
  default void detach() {}
}
