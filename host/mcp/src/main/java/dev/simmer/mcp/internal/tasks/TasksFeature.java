package dev.simmer.mcp.internal.tasks;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.simmer.host.Approval;
import dev.simmer.host.Call;
import dev.simmer.host.Session;
import dev.simmer.host.time.HostClock;
import dev.simmer.mcp.internal.messages.Elicitation;
import dev.simmer.mcp.internal.messages.Receipts;
import dev.simmer.mcp.internal.messages.Results;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.ToolResult;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.ClientCapabilities;
import io.modelcontextprotocol.modern.McpSchema.Result;
import io.modelcontextprotocol.modern.McpSchema.ResultType;
import io.modelcontextprotocol.modern.McpSchema.ServerCapabilities;
import io.modelcontextprotocol.modern.McpSchema.SubscriptionFilter;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.feature.McpChangePublisher;
import io.modelcontextprotocol.modern.server.feature.ServerChange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The tasks extension (SEP-2663), which the SDK lacks. */
public final class TasksFeature implements McpFeature, McpChangePublisher {
  public static final String EXTENSION = "io.modelcontextprotocol/tasks";
  private static final String GET = "tasks/get";
  private static final String UPDATE = "tasks/update";
  private static final String CANCEL = "tasks/cancel";
  private static final String FINISHED = "notifications/tasks";
  private static final String TASK_IDS = "taskIds";

  private final Session session;
  private final HostClock clock;
  private final boolean offered;
  private final Map<String, Task> tasks = new ConcurrentHashMap<>();

  private record TaskResult(
      String resultType, Map<String, @Nullable Object> fields, Map<String, Object> meta)
      implements Result {
    @JsonValue
    Map<String, @Nullable Object> toJson() {
      Map<String, @Nullable Object> json = new LinkedHashMap<>(fields);
      json.put("resultType", resultType);
      json.put("_meta", meta);
      return json;
    }
  }

  private record Finished(Task task) implements ServerChange {
    @Override
    public String method() {
      return FINISHED;
    }

    @Override
    public Object params() {
      return task.state();
    }

    @Override
    public boolean isHonouredBy(SubscriptionFilter honoured) {
      return honoured.get(TASK_IDS) instanceof List<?> ids && ids.contains(task.id());
    }
  }

  public TasksFeature(Session session, HostClock clock, boolean offered) {
    this.offered = offered;
    this.session = session;
    this.clock = clock;
  }

  public boolean isUsedBy(McpRequestContext request) {
    return offered && isDeclaredBy(request);
  }

  /**
   * Returns whether open tasks stand for all of these jobs, or with no ids for all running ones.
   */
  public boolean willDeliverAll(List<?> jobIds) {
    List<String> open =
        tasks.values().stream().filter(task -> !task.finished().isDone()).map(Task::jobId).toList();
    if (open.isEmpty()) {
      return false;
    }
    return jobIds.isEmpty()
        ? session.extensionContext().jobs().stream()
            .filter(JobHandle::isAlive)
            .allMatch(job -> open.contains(job.id()))
        : jobIds.stream().map(String::valueOf).allMatch(open::contains);
  }

  private static boolean isDeclaredBy(McpRequestContext request) {
    Map<String, Map<String, Object>> extensions = request.clientCapabilities().extensions();
    return extensions != null && extensions.get(EXTENSION) != null;
  }

  /**
   * Creates a task for a handed-off call, and returns the result that is sent in place of {@code
   * notice}.
   */
  public Result create(Call call, ToolResult notice, Receipts reply) {
    return add(new Task(call, notice.text(), null), notice.details(), reply);
  }

  /** Creates a task that puts a call's question to the client's user, and then goes on as usual. */
  public Result createAsking(Call call, Approval approval, Receipts reply) {
    Task task = new Task(call, approval.jobId() + " needs a person's approval.", approval);
    reply.onTakenBack(() -> approval.dismiss("the client gave up the call."));
    return add(task, Map.of("id", approval.jobId()), reply);
  }

  private Result add(Task task, Map<String, Object> details, Receipts reply) {
    tasks.put(task.id(), task);
    // A client that never learns of the task will not fetch it.
    reply.onTakenBack(() -> drop(task));

    task.watchForPrompt(session, clock);
    var unused = task.finished().thenRun(() -> clock.schedule(Task.RETENTION, () -> drop(task)));
    return new TaskResult("task", task.working(), Map.of(Results.DETAILS, details));
  }

  /** Notes that a notification has been written, which may have carried a task's result. */
  public void notified(JSONRPCNotification notification) {
    if (notification.method().equals(FINISHED)
        && notification.params() instanceof Map<?, ?> state) {
      Optional.ofNullable(tasks.get(String.valueOf(state.get("taskId"))))
          .ifPresent(Task::delivered);
    }
  }

  private void drop(Task task) {
    tasks.remove(task.id());
    task.abandon();
  }

  /** Gives up all tasks. It is called when the client has gone. */
  public void abandon() {
    tasks.values().forEach(Task::abandon);
    tasks.clear();
  }

  @Override
  public Set<String> methods() {
    return Set.of(GET, UPDATE, CANCEL);
  }

  @Override
  public void capabilities(ServerCapabilities.Builder builder) {
    builder.extension(EXTENSION, Map.of());
  }

  @Override
  public Mono<McpAsyncResponse<Result>> handle(McpRequestContext request, Object params) {
    requireDeclared(request);
    Task task = ((Map<?, ?>) params).get("taskId") instanceof String id ? tasks.get(id) : null;
    if (task == null) {
      throw McpException.invalidParams("There is no task with this taskId, or it has expired.");
    }
    if (request.method().equals(CANCEL)) {
      task.cancel();
    } else if (request.method().equals(GET) && task.finished().isDone()) {
      // If this reply is lost, the client can ask again.
      Receipts.of(request).onAcknowledged(task::delivered);
    } else if (request.method().equals(UPDATE)) {
      task.answer(Elicitation.response((Map<?, ?>) params, Elicitation.KEY));
    }
    Map<String, @Nullable Object> fields = request.method().equals(GET) ? task.state() : Map.of();
    return Mono.just(
        McpAsyncResponse.result(new TaskResult(ResultType.COMPLETE, fields, Map.of())));
  }

  @Override
  public SubscriptionFilter honouredSubscriptions(
      McpRequestContext request, SubscriptionFilter requested) {
    if (!(requested.get(TASK_IDS) instanceof List<?> ids)) {
      return SubscriptionFilter.EMPTY;
    }
    requireDeclared(request);
    return SubscriptionFilter.of(
        Map.of(
            TASK_IDS,
            ids.stream().filter(id -> id instanceof String && tasks.containsKey(id)).toList()));
  }

  /**
   * Announces each task that exists now, when it finishes or at once if it already has. Later tasks
   * are not followed, because a subscription can name only tasks that already exist.
   */
  @Override
  public Flux<ServerChange> changes() {
    return Flux.fromIterable(tasks.values())
        .<ServerChange>flatMap(
            task -> Mono.fromFuture(task.finished().copy()).map(state -> new Finished(task)),
            Integer.MAX_VALUE)
        // The stream never completes: only the client ends a subscription.
        .concatWith(Flux.never());
  }

  private static void requireDeclared(McpRequestContext request) {
    if (!isDeclaredBy(request)) {
      throw McpException.missingClientCapability(
          ClientCapabilities.builder().extensions(Map.of(EXTENSION, Map.of())).build());
    }
  }
}
