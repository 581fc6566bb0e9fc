package dev.simmer.store;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.Keep;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRecord.Claim;
import dev.simmer.host.inbox.JobRecord.Continuation;
import dev.simmer.host.inbox.JobRecord.Display;
import dev.simmer.host.inbox.JobRecord.Ending;
import dev.simmer.host.inbox.JobRecord.Origin;
import dev.simmer.host.inbox.JobRecord.Park;
import dev.simmer.host.inbox.JobRecord.Question;
import dev.simmer.host.inbox.JobRecord.Watch;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Progress;
import dev.simmer.store.ConversationStore.Conversation;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of version 1, whose names have JSON's escapes, and whose bodies are JSON. */
final class Version1Rows {
  private static final TypeReference<String> TEXT = new TypeReference<>() {};
  private static final TypeReference<JobBody> JOB = new TypeReference<>() {};
  private static final TypeReference<EventBody> EVENT = new TypeReference<>() {};

  private record JobBody(
      String tool,
      String label,
      String endingType,
      String host,
      long startedAt,
      String status,
      @Nullable Integer exitCode,
      String endingText,
      boolean failed,
      String resultText,
      @Nullable Map<String, String> checkpoint) {
    @Keep
    JobBody {
      Stream.of(tool, label, endingType, host, status, endingText, resultText)
          .forEach(Objects::requireNonNull);
    }
  }

  private record EventBody(
      String type,
      String text,
      Map<String, Object> payload,
      @Nullable List<AttachmentBody> attachments) {
    EventBody {
      Stream.of(type, text, payload).forEach(Objects::requireNonNull);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Jackson reads the array from Base64.
  private record AttachmentBody(String name, String mediaType, byte[] bytes) {}

  private Version1Rows() {}

  static String name(Row row, String column) throws SQLException {
    return Json.read('"' + row.text(column) + '"', TEXT);
  }

  static Conversation conversation(Row row) throws SQLException {
    return new Conversation(
        row.text("session_id"),
        Json.read(row.text("owner"), TEXT),
        Json.read(row.text("name"), TEXT),
        Json.read(row.text("title"), TEXT),
        row.time("active_at"),
        row.text("state"));
  }

  /** Returns the job as one that its host has let go of. An open approval is due at once. */
  static JobRecord job(Row row, @Nullable String user) throws SQLException {
    JobBody body = Json.read(row.text("body"), JOB);
    boolean ended = row.optionalNumber("ended_at").isPresent();
    Checkpoint checkpoint = new Checkpoint(requireNonNullElse(body.checkpoint(), Map.of()));
    Question question = ended ? null : checkpoint.question();
    return new JobRecord(
        new JobRef(name(row, "session_id"), name(row, "id")),
        ended ? JobState.ENDED : question != null ? JobState.AWAITING_APPROVAL : JobState.RUNNING,
        new Origin(
            body.tool(), body.endingType(), Instant.ofEpochMilli(body.startedAt()), user, null),
        new Claim(1, 0, body.host(), true),
        new Display(
            body.label(),
            true,
            false,
            checkpoint.progress(),
            JobColumns.path(name(row, "log")).orElse(null),
            "",
            0,
            0),
        checkpoint.continuation(),
        question == null ? Park.NONE : new Park(Set.of(), null, Instant.EPOCH, 0),
        question,
        ended ? ending(body) : null,
        List.of());
  }

  /** Returns an event with no content if the row is that of an acknowledged one. */
  static Event event(Row row) throws SQLException {
    EventBody body =
        row.optionalNumber("acknowledged_at").isPresent()
            ? new EventBody("", "", Map.of(), null)
            : Json.read(row.text("body"), EVENT);
    List<AttachmentBody> attachments = requireNonNullElse(body.attachments(), List.of());
    return Event.of(
            name(row, "id"),
            name(row, "session_id"),
            name(row, "job_id"),
            body.type(),
            body.text(),
            body.payload())
        .withAttachments(
            attachments.stream()
                .map(each -> Attachment.of(each.name(), each.mediaType(), each.bytes()))
                .toList());
  }

  private static Ending ending(JobBody body) throws SQLException {
    Integer exitCode = body.exitCode();
    try {
      return new Ending(
          JobStatus.of(body.status()),
          exitCode == null ? OptionalInt.empty() : OptionalInt.of(exitCode),
          body.failed(),
          body.resultText(),
          body.endingText());
    } catch (IllegalArgumentException e) {
      throw Row.unreadable(e);
    }
  }

  /** The named texts in which release 0.2.0 kept all that it knew of a running job. */
  private record Checkpoint(Map<String, String> fields) {
    Continuation continuation() {
      List<Watch> watches = new ArrayList<>();
      under("watchAny.").forEach((id, pattern) -> watches.add(new Watch(id, pattern, false)));
      under("watchAll.").forEach((id, pattern) -> watches.add(new Watch(id, pattern, true)));
      return new Continuation(
          fields.containsKey("saved") ? under("saved.") : null,
          number("killAt").map(Instant::ofEpochMilli).orElse(null),
          number("timeoutMillis").map(Duration::ofMillis).orElse(null),
          number("silenceMillis").map(Duration::ofMillis).orElse(null),
          watches);
    }

    /** The empty call tells the next host that these arguments have not been through the hooks. */
    @Nullable Question question() {
      String arguments = fields.get("approval.arguments");
      return arguments == null
          ? null
          : new Question(
              "This call was waiting for approval on another host.",
              "",
              arguments,
              Instant.ofEpochMilli(number("approval.expiresAt").orElse(0L)),
              null);
    }

    @Nullable Progress progress() {
      Optional<Double> total = amount("progress.total");
      return amount("progress.done")
          .map(done -> total.map(all -> Progress.of(done, all)).orElse(Progress.of(done)))
          .map(progress -> progress.withMessage(fields.getOrDefault("progress.message", "")))
          .orElse(null);
    }

    private Map<String, String> under(String prefix) {
      Map<String, String> found = new TreeMap<>();
      fields.forEach(
          (name, value) -> {
            if (name.startsWith(prefix)) {
              found.put(name.substring(prefix.length()), value);
            }
          });
      return found;
    }

    private Optional<Long> number(String name) {
      return Optional.ofNullable(fields.get(name)).map(Longs::tryParse);
    }

    private Optional<Double> amount(String name) {
      return Optional.ofNullable(fields.get(name)).map(Doubles::tryParse);
    }
  }
}
