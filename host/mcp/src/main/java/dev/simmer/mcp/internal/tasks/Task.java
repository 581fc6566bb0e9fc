package dev.simmer.mcp.internal.tasks;

import dev.simmer.host.Approval;
import dev.simmer.host.Call;
import dev.simmer.host.Session;
import dev.simmer.host.time.HostClock;
import dev.simmer.mcp.internal.messages.Elicitation;
import dev.simmer.mcp.internal.messages.Receipts;
import dev.simmer.mcp.internal.messages.Results;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolResult;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A call whose result the client will fetch. Once it has finished, its state never changes. */
public final class Task {
  /** How long a finished task can still be fetched. */
  public static final Duration RETENTION = Duration.ofHours(1);

  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

  private final String id = UUID.randomUUID().toString();
  private final Instant createdAt = now();
  private final JobHandle job;
  private final @Nullable Approval approval;
  private final CompletableFuture<ToolResult> claim;
  private final Map<String, @Nullable Object> working;
  private final CompletableFuture<Map<String, @Nullable Object>> finished =
      new CompletableFuture<>();

  /** What the final state shows the model. It is acknowledged once a client has been sent that. */
  private final Receipts receipts = new Receipts();

  private volatile boolean cancelled;
  private volatile boolean delivered;

  Task(Call call, String notice, @Nullable Approval approval) {
    job = call.job().orElseThrow();
    this.approval = approval;
    receipts.add(call);
    claim = call.claimEnding();
    working = fields("working", createdAt, null);
    working.put("statusMessage", notice);
    var unused = claim.thenAccept(this::end);
    var unusedToo = call.result().thenAccept(result -> finishIfSentToBackground(call, result));
  }

  public String jobId() {
    return job.id();
  }

  public String id() {
    return id;
  }

  /** Returns the task's JSON fields as they are while its status is {@code working}. */
  Map<String, @Nullable Object> working() {
    return working;
  }

  Map<String, @Nullable Object> state() {
    if (approval == null || approval.decision().isDone()) {
      return finished.getNow(working);
    }
    Map<String, @Nullable Object> asking = new LinkedHashMap<>(working);
    asking.put("status", "input_required");
    asking.put(
        "inputRequests",
        Map.of(
            Elicitation.KEY,
            Map.of("method", Elicitation.METHOD, "params", Elicitation.params(approval))));
    return asking;
  }

  public void answer(@Nullable Object response) {
    if (approval != null && response != null) {
      Elicitation.apply(response, approval);
    }
  }

  CompletableFuture<Map<String, @Nullable Object>> finished() {
    return finished;
  }

  public void cancel() {
    // If the task finished early at a prompt, the job still runs and the model is in charge of it,
    // so do not stop it.
    if (!claim.isDone()) {
      cancelled = true;
      job.stop();
    }
  }

  /** Notes that a client has been sent the final state. */
  void delivered() {
    delivered = true;
    receipts.acknowledge();
  }

  /** Gives up this task. Unless a client has had its ending, that comes as an ordinary event. */
  void abandon() {
    claim.cancel(false);
    if (!delivered) {
      receipts.takeBack();
    }
  }

  /**
   * Finishes early if the job blocks on a prompt. The model cannot answer while its client waits
   * for the task, and the job would never end.
   */
  void watchForPrompt(Session session, HostClock clock) {
    if (claim.isDone()) {
      return;
    }
    if (!job.isWaitingForInput() || cancelled) {
      clock.schedule(POLL_INTERVAL, () -> watchForPrompt(session, clock));
    } else if (claim.cancel(false)) {
      // The claim held back the job's events. It has just been cancelled, so the event that shows
      // the prompt is among the unseen events that are added below.
      ToolResult notice =
          ToolResult.of("[" + job.id() + " is waiting for input. Answer it or stop it.]")
              .withDetail("id", job.id())
              .withDetail("status", JobStatus.RUNNING.toString())
              .withDetail("waiting_for_input", true);
      complete(new Results(notice).addUnseenEvents(session, receipts).build());
    }
  }

  /** An approved call may go to the background by its own choice. It may then never end. */
  private void finishIfSentToBackground(Call call, ToolResult notice) {
    if (call.wasHandedOff() && !call.wasAutoDetached() && claim.cancel(false)) {
      complete(new Results(notice).build());
    }
  }

  private void end(ToolResult ending) {
    if (cancelled && job.status() == JobStatus.KILLED) {
      finished.complete(finalFields("cancelled"));
    } else {
      complete(new Results(ending).build());
    }
  }

  private void complete(CallToolResult result) {
    Map<String, @Nullable Object> fields = finalFields("completed");
    fields.put("result", result);
    finished.complete(fields);
  }

  private Map<String, @Nullable Object> finalFields(String status) {
    Instant now = now();
    return fields(status, now, Duration.between(createdAt, now).plus(RETENTION).toMillis());
  }

  /** {@code ttlMs} counts from the task's creation, and null means without limit. */
  private Map<String, @Nullable Object> fields(
      String status, Instant updatedAt, @Nullable Long ttlMs) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("taskId", id);
    fields.put("status", status);
    fields.put("createdAt", createdAt.toString());
    fields.put("lastUpdatedAt", updatedAt.toString());
    fields.put("ttlMs", ttlMs);
    fields.put("pollIntervalMs", POLL_INTERVAL.toMillis());
    return fields;
  }

  private static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.MILLIS);
  }
}
