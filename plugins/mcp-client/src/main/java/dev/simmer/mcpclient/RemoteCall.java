package dev.simmer.mcpclient;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.Progress;
import java.io.IOException;
import java.util.Map;

/** One call of a server's tool, through all the requests that it takes to get the result. */
record RemoteCall(Connection connection, RemoteTool tool, Job job) {
  private static final String TASKS = "io.modelcontextprotocol/tasks";
  private static final int MOST_ROUNDS = 100;
  private static final long SHORTEST_PAUSE_MILLIS = 100;
  private static final long USUAL_PAUSE_MILLIS = 1000;

  /** Returns the tool's result, without a time limit. An interrupt cancels the call. */
  JsonNode run(Map<String, Object> arguments) throws IOException, InterruptedException {
    ObjectNode params = Json.object().put("name", tool.name()).putPOJO("arguments", arguments);
    Map<String, String> mirrored =
        connection.isModern()
            ? RoutingHeaders.mirrored(tool.schema(), Json.read(Json.write(arguments)))
            : Map.of();
    if (tool.requiresTask() && !connection.isModern()) {
      params.putObject("task");
    }
    for (int round = 0; round < MOST_ROUNDS; round++) {
      JsonNode result = start(params, mirrored);
      if (result.has("taskId") || result.path("task").has("taskId")) {
        return follow(result.has("taskId") ? result : result.path("task"));
      }
      if (!result.path("resultType").asText().equals("input_required")) {
        return result;
      }
      if (!result.path("inputRequests").isEmpty()) {
        return needsInput(result);
      }
      params.set("requestState", result.get("requestState"));
      Thread.sleep(SHORTEST_PAUSE_MILLIS);
    }
    throw new IOException("it had no result after " + MOST_ROUNDS + " requests");
  }

  /**
   * A task gives no progress and has to be polled, so only a server that insists is offered one.
   */
  private JsonNode start(ObjectNode params, Map<String, String> mirrored)
      throws IOException, InterruptedException {
    try {
      return connection.call("tools/call", params, mirrored, this::report);
    } catch (ServerError refusal) {
      if (!refusal.requires(TASKS)) {
        throw refusal;
      }
      return connection.call("tools/call", withTasks(params), mirrored, this::report);
    }
  }

  private JsonNode follow(JsonNode created) throws IOException, InterruptedException {
    ObjectNode id = withTasks(Json.object().set("taskId", created.get("taskId")));
    boolean ended = false;
    try {
      JsonNode task = created;
      // The answer that made a task says how it stands, but never holds its outcome.
      do {
        if (task.hasNonNull("statusMessage")) {
          job.progress(Progress.of(0).withMessage(task.path("statusMessage").asText()));
        }
        long pause =
            task.path("pollIntervalMs")
                .asLong(task.path("pollInterval").asLong(USUAL_PAUSE_MILLIS));
        Thread.sleep(Math.max(SHORTEST_PAUSE_MILLIS, pause));
        task = ask("tasks/get", id);
      } while (task.path("status").asText().equals("working"));
      JsonNode result = outcome(task, id);
      ended = !task.path("status").asText().equals("input_required");
      return result;
    } catch (ServerEndpoint.SessionExpired e) {
      // The tool has started, so the call must not be sent again as if nothing had run.
      throw new IOException("it has forgotten the task", e);
    } finally {
      if (!ended) {
        connection.tell("tasks/cancel", id);
      }
    }
  }

  private JsonNode outcome(JsonNode task, ObjectNode id) throws IOException, InterruptedException {
    String status = task.path("status").asText();
    if (!connection.isModern() && !status.equals("cancelled")) {
      return ask("tasks/result", id);
    } else if (task.hasNonNull("result")) {
      return task.path("result");
    } else if (task.hasNonNull("error")) {
      throw new ServerError(task.path("error"));
    }
    return status.equals("input_required")
        ? needsInput(task)
        : failure("The server's task is " + status + ". " + task.path("statusMessage").asText(""));
  }

  private JsonNode ask(String method, ObjectNode params) throws IOException, InterruptedException {
    return connection.call(method, params, Map.of(), this::report);
  }

  private ObjectNode withTasks(ObjectNode params) {
    if (connection.isModern()) {
      params
          .withObjectProperty("_meta")
          .withObjectProperty(Connection.CAPABILITIES)
          .withObjectProperty("extensions")
          .putObject(TASKS);
    }
    return params;
  }

  private static JsonNode needsInput(JsonNode result) {
    return failure(
        "The server asks the user for something, which Simmer cannot pass on. Tell the user:\n"
            + result.path("inputRequests"));
  }

  private static JsonNode failure(String text) {
    ObjectNode result = Json.object().put("isError", true);
    result.putArray("content").addObject().put("type", "text").put("text", text);
    return result;
  }

  private void report(JsonNode news) {
    double done = Math.max(0, news.path("progress").asDouble());
    double total = news.path("total").asDouble();
    if (Double.isFinite(done) && Double.isFinite(total)) {
      Progress progress = total <= 0 ? Progress.of(done) : Progress.of(done, total);
      job.progress(progress.withMessage(news.path("message").asText("")));
    }
  }
}
