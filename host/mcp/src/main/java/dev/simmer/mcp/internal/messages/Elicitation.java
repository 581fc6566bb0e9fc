package dev.simmer.mcp.internal.messages;

import dev.simmer.host.Approval;
import dev.simmer.mcp.internal.transport.ClientRequests;
import io.modelcontextprotocol.modern.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.modern.McpSchema.InputRequiredResult;
import io.modelcontextprotocol.modern.McpSchema.Result;
import java.util.Map;
import java.util.Optional;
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

  /** An approval that {@code person}, who is the client's user, may give. */
  public record Question(Approval approval, String person) {
    /** Asks a classic client, and withdraws the form if the wait ends first. */
    public void ask(ClientRequests client) {
      CompletableFuture<Map<?, ?>> answer = client.send(METHOD, params(approval));
      var unused = answer.thenAccept(this::apply);
      var unusedToo = approval.decision().thenRun(() -> answer.cancel(false));
    }

    /** Asks a modern client, which then repeats its request with the answer and {@code state}. */
    public Result inputRequired(String state) {
      return InputRequiredResult.builder()
          .elicit(KEY, ElicitFormRequest.builder(approval.text(), FORM).build())
          .requestState(state)
          .build();
    }

    public void apply(@Nullable Object result) {
      Map<?, ?> answer = result instanceof Map<?, ?> fields ? fields : Map.of();
      Object action = answer.get("action");
      if ("accept".equals(action)
          && answer.get("content") instanceof Map<?, ?> form
          && Boolean.TRUE.equals(form.get("approve"))) {
        approval.approve(person);
      } else if ("accept".equals(action) || "decline".equals(action)) {
        approval.refuse(person, "");
      } else {
        approval.dismiss("the client closed the question without an answer.");
      }
    }
  }

  private Elicitation() {}

  /** Returns the name under which the client's user acts, given the session's user. */
  public static String person(Optional<String> user) {
    return user.orElse("the MCP client's user");
  }

  /** Returns nothing if the call needs another approver, for whom it then goes on waiting. */
  public static Optional<Question> question(Approval approval, Optional<String> user) {
    String person = person(user);
    return approval.mayApprove(person)
        ? Optional.of(new Question(approval, person))
        : Optional.empty();
  }

  public static Map<String, Object> params(Approval approval) {
    return Map.of("message", approval.text(), "requestedSchema", FORM);
  }

  /** Returns the answer among the {@code inputResponses} of a modern request, if it has one. */
  public static @Nullable Object response(Map<?, ?> params, String key) {
    return params.get("inputResponses") instanceof Map<?, ?> responses ? responses.get(key) : null;
  }
}
