package dev.simmer.host.internal.job;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.sdk.JobStatus;
import java.util.OptionalInt;

/**
 * How a job ended.
 *
 * @param text what its tool returned, or why it failed
 * @param cause the limit that it ran into, or an empty string
 */
public record Ending(
    JobStatus status, OptionalInt exitCode, boolean failed, String text, String cause) {
  public static Ending of(JobRecord.Ending stored, String text) {
    return new Ending(stored.status(), stored.exitCode(), stored.failed(), text, "");
  }

  public Ending withoutText() {
    return new Ending(status, exitCode, failed, "", cause);
  }

  public boolean isError() {
    return failed || status != JobStatus.EXITED;
  }

  boolean isSuccess() {
    return !isError() && exitCode.orElse(0) == 0;
  }
}
