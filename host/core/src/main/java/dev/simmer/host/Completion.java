package dev.simmer.host;

/**
 * What came of a callback; see {@link Jobs#complete}.
 *
 * @since 0.3.0
 */
public enum Completion {
  /** It was the job's first, and the store has it. */
  ACCEPTED,
  /** The job had had one already, which stands. */
  REPEATED,
  /** The job had timed out, been stopped or ended otherwise. */
  TOO_LATE,
  /** No job on record has given out this token. */
  UNKNOWN
}
