package dev.simmer.mcp.internal.messages;

import dev.simmer.host.Approval;
import dev.simmer.mcp.internal.transport.ClientRequests;
import io.modelcontextprotocol.modern.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.modern.McpSchema.InputRequiredResult;
import io.modelcontextprotocol.modern.McpSchema.Result;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An approval as a form that the client shows to its user. */
public final class Elicitation {
  public static final String METHOD = "elicitation/create";
  public static final String KEY = "approval";

  /** The form has a box to tick, because some clients accept an empty form without asking. */
  static final Map<String, Object> FORM =
      Map.of(
          "type",
          "object",
          "properties",
          Map.of("approve", Map.of("type", "boolean", "title", "Run it", "default", false)));

  private static final String PERSON = "the MCP client's user";

  private Elicitation() {}

  public static Map<String, Object> params(Approval approval) {
    return Map.of("message", approval.text(), "requestedSchema", FORM);
  }

  /** Asks a classic client, and withdraws the form if the wait ends first. */
  public static void ask(ClientRequests client, Approval approval) {
    CompletableFuture<Map<?, ?>> answer = client.send(METHOD, params(approval));
    var unused = answer.thenAccept(result -> apply(result, approval));
    var unusedToo = approval.decision().thenRun(() -> answer.cancel(false));
  }

  /** Asks a modern client, which then repeats its request with the answer and {@code state}. */
  public static Result inputRequired(Approval approval, String state) {
    return InputRequiredResult.builder()
        .elicit(KEY, ElicitFormRequest.builder(approval.text(), FORM).build())
        .requestState(state)
        .build();
  }

  /** Returns the answer among the {@code inputResponses} of a modern request, if it has one. */
  public static @Nullable Object response(Map<?, ?> params, String key) {
    return params.get("inputResponses") instanceof Map<?, ?> responses ? responses.get(key) : null;
  }

  public static void apply(@Nullable Object result, Approval approval) {
    Map<?, ?> answer = result instanceof Map<?, ?> fields ? fields : Map.of();
    Object action = answer.get("action");
    if ("accept".equals(action)
        && answer.get("content") instanceof Map<?, ?> form
        && Boolean.TRUE.equals(form.get("approve"))) {
      approval.approve(PERSON);
    } else if ("accept".equals(action) || "decline".equals(action)) {
      approval.refuse(PERSON, "");
    } else {
      approval.dismiss("the client closed the question without an answer.");
    }
  }
}
