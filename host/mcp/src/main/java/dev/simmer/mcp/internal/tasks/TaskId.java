package dev.simmer.mcp.internal.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.host.inbox.JobRef;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A task's id names its job, so that any host finds it. The id of the job's call is random and is
 * kept in the job's row, so that nobody can guess a task's id.
 */
public record TaskId(String callId, JobRef job) {
  private static final Pattern FORM =
      Pattern.compile("([0-9a-f-]{36})\\.([\\w-]{1,1100})\\.([\\w.-]{1,200})");

  public static String newCallId() {
    return UUID.randomUUID().toString();
  }

  static Optional<TaskId> parse(@Nullable Object text) {
    Matcher parts = FORM.matcher(text instanceof String id ? id : "");
    try {
      return parts.matches()
          ? Optional.of(
              new TaskId(parts.group(1), new JobRef(decode(parts.group(2)), parts.group(3))))
          : Optional.empty();
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  /** It is ASCII, because a client repeats it in an HTTP header. */
  @Override
  public String toString() {
    byte[] session = job.sessionId().getBytes(UTF_8);
    return String.join(
        ".", callId, Base64.getUrlEncoder().withoutPadding().encodeToString(session), job.jobId());
  }

  private static String decode(String base64) {
    return new String(Base64.getUrlDecoder().decode(base64), UTF_8);
  }
}
