package dev.simmer.host.inbox;

/**
 * What a job is doing. To a model, its status is {@code running} in every state but the last.
 *
 * @since 0.3.0
 */
public enum JobState {
  /** Nothing has run yet, because a person must approve the call. */
  AWAITING_APPROVAL,
  /** Its tool is at work. */
  RUNNING,
  /** It waits for a callback or for a time, and holds no thread. */
  PARKED,
  /** It has its one ending. */
  ENDED
}
