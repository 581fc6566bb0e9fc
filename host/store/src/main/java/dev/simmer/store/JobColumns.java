package dev.simmer.store;

import com.fasterxml.jackson.core.type.TypeReference;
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
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Progress;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a job's record into the columns of its row, and back. */
final class JobColumns {
  private static final TypeReference<Map<String, String>> CHECKPOINT = new TypeReference<>() {};
  private static final TypeReference<List<Watch>> WATCHES = new TypeReference<>() {};
  private static final TypeReference<Set<String>> HASHES = new TypeReference<>() {};

  private JobColumns() {}

  static String nameOf(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  static <E extends Enum<E>> E valueOf(Class<E> type, String name) throws SQLException {
    try {
      return Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw Row.unreadable(e);
    }
  }

  /**
   * Returns the columns that a job's host writes, by name.
   *
   * @param now becomes the time of the ending, if the job has one
   */
  static Map<String, @Nullable Object> of(JobRecord job, long hostId, Instant now) {
    Map<String, @Nullable Object> columns = new LinkedHashMap<>();
    columns.put("session_id", job.ref().sessionId());
    columns.put("id", job.ref().jobId());
    columns.put("state", nameOf(job.state()));
    columns.put("ended_at", job.state() == JobState.ENDED ? now : null);
    columns.put(
        "needs_host_at", job.state() == JobState.RUNNING ? Instant.EPOCH : job.park().dueAt());
    put(columns, job.origin());
    put(columns, job.claim(), hostId);
    put(columns, job.display());
    put(columns, job.continuation());
    put(columns, job.park());
    putQuestion(columns, Optional.ofNullable(job.question()));
    putEnding(columns, Optional.ofNullable(job.ending()));
    return columns;
  }

  /** Reads a row as if its host were alive, and it had no requests. */
  static JobRecord read(Row row) throws SQLException {
    try {
      return new JobRecord(
          new JobRef(row.text("session_id"), row.text("id")),
          valueOf(JobState.class, row.text("state")),
          origin(row),
          new Claim(row.number("epoch"), row.number("version"), row.text("host_name"), false),
          display(row),
          continuation(row),
          park(row),
          question(row),
          ending(row),
          List.of());
    } catch (IllegalArgumentException e) {
      throw Row.unreadable(e);
    }
  }

  /** Returns nothing for a path of another system or locale, whose log this machine cannot read. */
  static Optional<Path> path(String text) {
    try {
      return text.isEmpty() ? Optional.empty() : Optional.of(Path.of(text));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  private static void put(Map<String, @Nullable Object> columns, Origin origin) {
    columns.put("tool", origin.tool());
    columns.put("ending_type", origin.endingType());
    columns.put("started_at", origin.startedAt());
    columns.put("user_name", origin.user());
    columns.put("call_id", origin.callId());
  }

  private static Origin origin(Row row) throws SQLException {
    return new Origin(
        row.text("tool"),
        row.text("ending_type"),
        row.time("started_at"),
        row.optionalText("user_name").orElse(null),
        row.optionalText("call_id").orElse(null));
  }

  private static void put(Map<String, @Nullable Object> columns, Claim claim, long hostId) {
    columns.put("host_id", claim.vacant() ? Identity.NO_HOST : hostId);
    columns.put("host_name", claim.host());
    columns.put("epoch", claim.epoch());
    columns.put("epoch_host_id", hostId);
    columns.put("version", claim.version());
  }

  private static void put(Map<String, @Nullable Object> columns, Display display) {
    Optional<Progress> progress = Optional.ofNullable(display.progress());
    Optional<Path> log = Optional.ofNullable(display.log());
    columns.put("label", display.label());
    columns.put("in_background", display.inBackground());
    columns.put("waiting_for_input", display.waitingForInput());
    columns.put("progress_done", progress.map(Progress::done));
    columns.put("progress_total", progress.flatMap(it -> it.total().stream().boxed().findAny()));
    columns.put("progress_message", progress.map(Progress::message));
    columns.put("log", log.map(Path::toString));
    columns.put("log_name", log.map(Path::getFileName).map(Path::toString));
    columns.put("output_tail", display.outputTail());
    columns.put("output_chars", display.outputChars());
    columns.put("refresh_cost", display.refreshCost());
  }

  private static Display display(Row row) throws SQLException {
    Optional<Double> total = row.optionalReal("progress_total");
    String message = row.text("progress_message");
    return new Display(
        row.text("label"),
        row.flag("in_background"),
        row.flag("waiting_for_input"),
        row.optionalReal("progress_done")
            .map(done -> total.map(all -> Progress.of(done, all)).orElse(Progress.of(done)))
            .map(progress -> progress.withMessage(message))
            .orElse(null),
        path(row.text("log")).orElse(null),
        row.text("output_tail"),
        row.number("output_chars"),
        row.optionalReal("refresh_cost").orElse(0.0));
  }

  private static void put(Map<String, @Nullable Object> columns, Continuation next) {
    columns.put("checkpoint", Optional.ofNullable(next.checkpoint()).map(Json::write));
    columns.put("kill_at", next.killAt());
    columns.put("timeout_millis", Optional.ofNullable(next.timeout()).map(Duration::toMillis));
    columns.put("silence_millis", Optional.ofNullable(next.silenceLimit()).map(Duration::toMillis));
    columns.put("watches", jsonUnlessEmpty(next.watches()));
  }

  private static Continuation continuation(Row row) throws SQLException {
    return new Continuation(
        json(row, "checkpoint", CHECKPOINT).orElse(null),
        row.optionalTime("kill_at").orElse(null),
        row.optionalNumber("timeout_millis").map(Duration::ofMillis).orElse(null),
        row.optionalNumber("silence_millis").map(Duration::ofMillis).orElse(null),
        json(row, "watches", WATCHES).orElse(List.of()));
  }

  private static void put(Map<String, @Nullable Object> columns, Park park) {
    columns.put("token_hashes", jsonUnlessEmpty(park.tokenHashes()));
    columns.put("parked_until", park.until());
    columns.put("due_at", park.dueAt());
    columns.put("requests_handled", park.requestsHandled());
  }

  private static Park park(Row row) throws SQLException {
    return new Park(
        json(row, "token_hashes", HASHES).orElse(Set.of()),
        row.optionalTime("parked_until").orElse(null),
        row.optionalTime("due_at").orElse(null),
        (int) row.number("requests_handled"));
  }

  private static void putQuestion(
      Map<String, @Nullable Object> columns, Optional<Question> question) {
    columns.put("approval_reason", question.map(Question::reason));
    columns.put("approval_call", question.map(Question::call));
    columns.put("approval_arguments", question.map(Question::arguments));
    columns.put("approval_expires_at", question.map(Question::expiresAt));
    columns.put("approval_not_by", question.map(Question::notBy));
  }

  private static @Nullable Question question(Row row) throws SQLException {
    return row.optionalText("approval_call").isEmpty()
        ? null
        : new Question(
            row.text("approval_reason"),
            row.text("approval_call"),
            row.optionalText("approval_arguments").orElse(null),
            row.time("approval_expires_at"),
            row.optionalText("approval_not_by").orElse(null));
  }

  private static void putEnding(Map<String, @Nullable Object> columns, Optional<Ending> ending) {
    columns.put("status", ending.map(it -> it.status().toString()));
    columns.put("exit_code", ending.flatMap(it -> it.exitCode().stream().boxed().findAny()));
    columns.put("failed", ending.map(Ending::failed));
    columns.put("result_text", ending.map(Ending::resultText));
    columns.put("output", ending.map(Ending::output));
  }

  private static @Nullable Ending ending(Row row) throws SQLException {
    return row.optionalText("status").isEmpty()
        ? null
        : new Ending(
            JobStatus.of(row.text("status")),
            row.optionalNumber("exit_code")
                .map(code -> OptionalInt.of(code.intValue()))
                .orElse(OptionalInt.empty()),
            row.flag("failed"),
            row.text("result_text"),
            row.text("output"));
  }

  private static @Nullable String jsonUnlessEmpty(Collection<?> items) {
    return items.isEmpty() ? null : Json.write(items);
  }

  private static <T> Optional<T> json(Row row, String column, TypeReference<T> type)
      throws SQLException {
    Optional<String> text = row.optionalText(column);
    return text.isEmpty() ? Optional.empty() : Optional.of(Json.read(text.get(), type));
  }
}
