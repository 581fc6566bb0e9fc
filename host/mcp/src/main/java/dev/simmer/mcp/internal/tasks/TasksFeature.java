package dev.simmer.mcp.internal.tasks;

import dev.simmer.host.inbox.StoreException;
import dev.simmer.mcp.internal.messages.Elicitation;
import dev.simmer.mcp.internal.messages.Receipts;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.ClientCapabilities;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.McpSchema.Result;
import io.modelcontextprotocol.modern.McpSchema.ResultType;
import io.modelcontextprotocol.modern.McpSchema.ServerCapabilities;
import io.modelcontextprotocol.modern.McpSchema.SubscriptionFilter;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpHeader;
import io.modelcontextprotocol.modern.server.McpHeaders;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.feature.McpChangePublisher;
import io.modelcontextprotocol.modern.server.feature.ServerChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The tasks extension (SEP-2663), which the SDK lacks. The SDK does not say for which subscription
 * it wants changes, so each {@code subscriptions/listen} needs an instance of its own.
 */
public final class TasksFeature implements McpFeature, McpChangePublisher {
  public static final String EXTENSION = "io.modelcontextprotocol/tasks";
  public static final String LISTEN = "subscriptions/listen";
  private static final String GET = "tasks/get";
  private static final String UPDATE = "tasks/update";
  private static final String CANCEL = "tasks/cancel";
  private static final String FINISHED = "notifications/tasks";
  private static final String TASK_IDS = "taskIds";

  /** A task of another host's is followed by reading its row every second. */
  private static final int MOST_FOLLOWED = 256;

  private final Function<TaskId, Optional<Task>> tasks;
  private final CompletableFuture<?> closing;
  private volatile List<?> followed = List.of();

  private record Finished(TaskState state) implements ServerChange {
    @Override
    public String method() {
      return FINISHED;
    }

    @Override
    public Object params() {
      return state.fields();
    }

    @Override
    public boolean isHonouredBy(SubscriptionFilter honoured) {
      return true;
    }
  }

  /**
   * Creates the feature for one owner.
   *
   * @param tasks finds the owner's tasks, and no others
   * @param closing ends any subscription
   */
  public TasksFeature(Function<TaskId, Optional<Task>> tasks, CompletableFuture<?> closing) {
    this.tasks = tasks;
    this.closing = closing;
  }

  static boolean isDeclaredBy(McpRequestContext request) {
    Map<String, Map<String, Object>> extensions = request.clientCapabilities().extensions();
    return extensions != null && extensions.get(EXTENSION) != null;
  }

  /** Notes that a notification has been written, which may have carried a task's result. */
  public void notified(JSONRPCNotification notification) {
    if (notification.method().equals(FINISHED)
        && notification.params() instanceof Map<?, ?> state) {
      Receipts written = new Receipts();
      find(state.get("taskId")).ifPresent(task -> task.shownIn(written));
      written.acknowledge();
    }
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
    Map<?, ?> fields = (Map<?, ?>) params;
    requireNameHeader(request, fields.get("taskId"));
    try {
      Result result = new TaskResult(ResultType.COMPLETE, serve(request, fields), Map.of());
      return Mono.just(McpAsyncResponse.result(result));
    } catch (StoreException e) {
      throw new McpException(ErrorCodes.INTERNAL_ERROR, "The store does not answer. Try again.");
    }
  }

  private Map<String, @Nullable Object> serve(McpRequestContext request, Map<?, ?> params) {
    Task task =
        find(params.get("taskId"))
            .orElseThrow(
                () ->
                    McpException.invalidParams(
                        "There is no task with this taskId, or it has expired."));
    if (request.method().equals(GET)) {
      TaskState state = task.state();
      if (state.isFinal()) {
        task.shownIn(Receipts.of(request));
      }
      return state.fields();
    } else if (request.method().equals(CANCEL)) {
      task.cancel();
    } else {
      task.answer(Elicitation.response(params, Elicitation.KEY));
    }
    return Map.of();
  }

  @Override
  public SubscriptionFilter honouredSubscriptions(
      McpRequestContext request, SubscriptionFilter requested) {
    if (!(requested.get(TASK_IDS) instanceof List<?> ids)) {
      return SubscriptionFilter.EMPTY;
    }
    requireDeclared(request);
    followed =
        ids.stream().distinct().limit(MOST_FOLLOWED).filter(id -> find(id).isPresent()).toList();
    return SubscriptionFilter.of(Map.of(TASK_IDS, followed));
  }

  /** Announces each followed task when it finishes, or at once if it already has. */
  @Override
  public Flux<ServerChange> changes() {
    return Flux.fromIterable(followed)
        .<ServerChange>flatMap(id -> finalState(id).map(Finished::new), MOST_FOLLOWED)
        .concatWith(Flux.never())
        .takeUntilOther(Mono.fromFuture(closing, /* suppressCancel= */ true));
  }

  private Mono<TaskState> finalState(Object id) {
    return Mono.defer(() -> find(id).map(TasksFeature::finalStateOrPause).orElse(Mono.never()))
        .repeatWhenEmpty(again -> again);
  }

  private static Mono<TaskState> finalStateOrPause(Task task) {
    TaskState state = task.state();
    return state.isFinal()
        ? Mono.just(state)
        : Mono.fromFuture(task.mayHaveChanged()).then(Mono.empty());
  }

  private Optional<Task> find(@Nullable Object id) {
    return TaskId.parse(id).flatMap(tasks);
  }

  private static void requireDeclared(McpRequestContext request) {
    if (!isDeclaredBy(request)) {
      throw McpException.missingClientCapability(
          ClientCapabilities.builder().extensions(Map.of(EXTENSION, Map.of())).build());
    }
  }

  /** A proxy may have routed by the header. The SDK checks it only for the methods it knows. */
  private static void requireNameHeader(McpRequestContext request, @Nullable Object taskId) {
    if (taskId instanceof String id
        && request.transportContext().get(McpHeaders.TRANSPORT_CONTEXT_KEY)
            instanceof McpHeaders headers) {
      McpHeader name = headers.get("Mcp-Name");
      if (name == null || !id.equals(name.value())) {
        throw new McpException(
            ErrorCodes.HEADER_MISMATCH, "The header Mcp-Name must repeat the taskId.");
      }
    }
  }
}
