package dev.simmer.temporal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.Progress;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowServiceException;
import io.temporal.client.WorkflowStub;
import io.temporal.failure.TemporalFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * One workflow as a tool. The workflow's id and input are in the job's checkpoint before Temporal
 * hears of them, and Temporal refuses an id twice, so the workflow starts once whichever host dies.
 */
record WorkflowTool(WorkflowClient client, WorkflowSpec workflow) {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private static final String ID = "workflowId";
  private static final String INPUT = "input";
  private static final String STARTED_AT = "startedAt";

  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private static final Set<Status.Code> OUTAGES =
      Set.of(
          Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED, Status.Code.RESOURCE_EXHAUSTED);

  void addTo(Registry registry) {
    Timing timing =
        workflow.timeout().isZero()
            ? Timing.standard()
            : Timing.standard().killAfter(workflow.timeout());
    registry.addTool(
        ToolSpec.builder(workflow.tool(), workflow.description(), workflow.schemaOrStrings())
            .timing(arguments -> timing)
            .build(),
        this::call);
    registry.addResumer(workflow.tool(), this::look);
  }

  private ToolResult call(Map<String, Object> arguments, Job job) throws JsonProcessingException {
    String input = JSON.writeValueAsString(workflow.input(arguments));
    if (!job.context().mask(input).equals(input)) {
      throw new ToolException(
          "The arguments hold a secret, which Temporal would keep in its history.");
    }
    String id = "simmer-" + workflow.tool() + "-" + UUID.randomUUID();
    Map<String, String> saved = Map.of(ID, id, INPUT, input, STARTED_AT, Instant.now().toString());
    job.describe(id);
    job.checkpoint(saved);
    return look(saved, job);
  }

  private ToolResult look(Map<String, String> saved, Job job) throws JsonProcessingException {
    String id = requireNonNull(saved.get(ID));
    if (job.isStopping()) {
      var unusedInterrupt = Thread.interrupted();
      return cancel(id);
    }
    try {
      String input = saved.get(INPUT);
      if (input != null) {
        start(id, input);
        // Temporal forgets an id some time after its workflow has ended, and would start it anew.
        job.checkpoint(Map.of(ID, id, STARTED_AT, requireNonNull(saved.get(STARTED_AT))));
      }
      WorkflowStub running = client.newUntypedWorkflowStub(id);
      WorkflowExecutionStatus status = running.describe().getStatus();
      if (status != WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING) {
        return resultOf(running).withDetail(ID, id);
      }
    } catch (WorkflowServiceException | StatusRuntimeException e) {
      // An interrupt is a stop or a hand-over, which the host acts on once the job is parked.
      Status status = Status.fromThrowable(e);
      if (!Thread.interrupted() && !OUTAGES.contains(status.getCode())) {
        throw new ToolException(
            "Temporal refused %s: %s".formatted(id, status.getDescription()), e);
      }
      job.progress(Progress.of(0).withMessage("Temporal is out of reach"));
    }
    return job.parkFor(pause(Instant.parse(saved.get(STARTED_AT))));
  }

  private void start(String id, String input) throws JsonProcessingException {
    WorkflowOptions options =
        WorkflowOptions.newBuilder()
            .setWorkflowId(id)
            .setTaskQueue(workflow.taskQueue())
            .setWorkflowIdReusePolicy(
                WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
            .build();
    try {
      client
          .newUntypedWorkflowStub(workflow.type(), options)
          .start(JSON.readValue(input, Object[].class));
    } catch (WorkflowExecutionAlreadyStarted byAnEarlierHost) {
      // An earlier host started the workflow, and died before it could record that.
    }
  }

  private ToolResult cancel(String id) {
    try {
      client.newUntypedWorkflowStub(id).cancel();
      return ToolResult.of("The workflow " + id + " was told to cancel.");
    } catch (WorkflowNotFoundException endedOrNeverStarted) {
      return ToolResult.of("The workflow " + id + " was not running.");
    } catch (WorkflowServiceException e) {
      return ToolResult.error(
          "Temporal did not take the cancellation, so " + id + " may still run.");
    }
  }

  private static ToolResult resultOf(WorkflowStub ended) {
    try {
      JsonNode result = ended.getResult(JsonNode.class);
      if (result == null || result.isNull()) {
        return ToolResult.of("The workflow has completed.");
      }
      return ToolResult.of(result.isTextual() ? result.asText() : result.toString());
    } catch (WorkflowFailedException e) {
      StringJoiner reasons = new StringJoiner(": ", "The workflow did not complete: ", "");
      for (Throwable cause = e.getCause(); cause != null; cause = cause.getCause()) {
        reasons.add(
            cause instanceof TemporalFailure failure && !failure.getOriginalMessage().isEmpty()
                ? failure.getOriginalMessage()
                : cause.getClass().getSimpleName());
      }
      return ToolResult.error(reasons.toString());
    }
  }

  /** A tenth of the time so far, so that a result is never late by much more than that. */
  private static Duration pause(Instant startedAt) {
    Duration tenth = Duration.between(startedAt, Instant.now()).dividedBy(10);
    return Collections.min(List.of(Collections.max(List.of(tenth, SHORTEST_PAUSE)), LONGEST_PAUSE));
  }
}
