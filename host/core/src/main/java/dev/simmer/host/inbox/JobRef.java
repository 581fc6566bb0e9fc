package dev.simmer.host.inbox;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;

/**
 * Names one job among those of all sessions.
 *
 * @param jobId the id that the model knows, such as {@code bash_1}
 * @since 0.3.0
 */
public record JobRef(String sessionId, String jobId) {
  /** Returns the number at the end of the job's id, or 0 if there is none. */
  public long number() {
    return requireNonNullElse(Longs.tryParse(jobId.substring(jobId.lastIndexOf('_') + 1)), 0L);
  }
}
