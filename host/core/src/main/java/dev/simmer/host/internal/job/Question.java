package dev.simmer.host.internal.job;

import static java.util.stream.Collectors.joining;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.sdk.ToolCall;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A call that waits for a person's approval. The first answer counts, be it a person's, the
 * expiry's or a stop's.
 */
public record Question(TrackedJob job, JobRecord.Question asked, CompletableFuture<Answer> answer) {
  /** What could hide or reorder text on a screen: control and format characters, and odd spaces. */
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{C}\\p{Z}&&[^ \\n]]");

  /** How the wait ended. {@code reason} is empty for an approval. */
  public record Answer(boolean approved, Optional<String> decidedBy, String reason) {
    public static Answer none(String reason) {
      return new Answer(false, Optional.empty(), reason);
    }

    static Answer of(JobRequest request) {
      return new Answer(
          request.kind() == JobRequest.Kind.APPROVE,
          Optional.of(request.by()).filter(person -> !person.isEmpty()),
          request.text());
    }
  }

  /** {@code argumentsJson} is on one line, so that no argument can pose as part of the question. */
  public static Question of(
      TrackedJob job,
      ToolCall call,
      String reason,
      String argumentsJson,
      Instant expiresAt,
      @Nullable String notBy) {
    String masked = call.context().mask(argumentsJson);
    JobRecord.Question asked =
        new JobRecord.Question(
            visible(call.context().mask(reason)),
            call.tool() + " " + visible(masked),
            // A secret is never stored, so a call that holds one cannot move to another host.
            masked.equals(argumentsJson) ? argumentsJson : null,
            expiresAt,
            notBy);
    return new Question(job, asked, new CompletableFuture<>());
  }

  private static String visible(String text) {
    return INVISIBLE
        .matcher(text)
        .replaceAll(
            found -> found.group().chars().mapToObj("\\\\u%04x"::formatted).collect(joining()));
  }
}
