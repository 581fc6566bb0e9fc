package dev.simmer.mcp.internal.tasks;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static java.time.temporal.ChronoUnit.MILLIS;

import dev.simmer.host.Approval;
import dev.simmer.mcp.internal.messages.Elicitation;
import dev.simmer.mcp.internal.messages.Results;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolResult;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A task as the client is shown it. Every host derives it from the job in the same way. */
public record TaskState(Map<String, @Nullable Object> fields) {
  private static final String CREATED_AT = "createdAt";
  private static final String STATUS = "status";
  private static final String MESSAGE = "statusMessage";

  /** {@code ttlMs} counts from the task's creation, and null means without limit. */
  static TaskState working(TaskId id, Instant createdAt, String message) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("taskId", id.toString());
    fields.put(STATUS, "working");
    fields.put(MESSAGE, message);
    fields.put(CREATED_AT, createdAt.truncatedTo(MILLIS).toString());
    fields.put("lastUpdatedAt", fields.get(CREATED_AT));
    fields.put("ttlMs", null);
    fields.put("pollIntervalMs", Task.POLL_INTERVAL.toMillis());
    return new TaskState(fields);
  }

  /** Returns the result with which a task ends early, when its job stands at a prompt. */
  static ToolResult promptNotice(String jobId) {
    return ToolResult.of("[" + jobId + " is waiting for input. Answer it or stop it.]")
        .withDetail("id", jobId)
        .withDetail("status", JobStatus.RUNNING.toString())
        .withDetail("waiting_for_input", true);
  }

  /** Returns whether a job that ended so has a task whose final state holds its result. */
  static boolean showsResultOf(JobStatus status) {
    return status != JobStatus.KILLED && status != JobStatus.LOST;
  }

  boolean isFinal() {
    return fields.get("ttlMs") != null;
  }

  TaskState asking(Approval approval) {
    Map<String, Object> request =
        Map.of("method", Elicitation.METHOD, "params", Elicitation.params(approval));
    return with(STATUS, "input_required").with("inputRequests", Map.of(Elicitation.KEY, request));
  }

  TaskState ended(JobStatus status, ToolResult result, Instant now) {
    if (showsResultOf(status)) {
      return completed(new Results(result), now);
    } else if (status == JobStatus.KILLED) {
      return finished("cancelled", now).with(MESSAGE, result.text());
    }
    return finished("failed", now)
        .with("error", Map.of("code", INTERNAL_ERROR, "message", result.text()));
  }

  TaskState completed(Results result, Instant now) {
    return finished("completed", now).with("result", result.build());
  }

  private TaskState finished(String status, Instant now) {
    Instant createdAt = Instant.parse(String.valueOf(fields.get(CREATED_AT)));
    // The clock of the host that started the job may be ahead of this one's.
    Instant updatedAt = now.isBefore(createdAt) ? createdAt : now.truncatedTo(MILLIS);
    TaskState next =
        with(STATUS, status)
            .with("lastUpdatedAt", updatedAt.toString())
            .with("ttlMs", Duration.between(createdAt, updatedAt).plus(Task.RETENTION).toMillis());
    next.fields.remove(MESSAGE);
    return next;
  }

  private TaskState with(String name, Object value) {
    Map<String, @Nullable Object> next = new LinkedHashMap<>(fields);
    next.put(name, value);
    return new TaskState(next);
  }
}
