package dev.simmer.mcp.internal.protocol;

import dev.simmer.host.Approval;
import dev.simmer.mcp.internal.messages.Elicitation;
import dev.simmer.mcp.internal.transport.ClientRequests;
import io.modelcontextprotocol.modern.McpSchema.Result;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Approvals that no call of this client is waiting for, because they came back with a stored
 * session. They are put to the client's user at the model's next call.
 */
public final class UnaskedApprovals implements Consumer<Approval> {
  private final Queue<Approval> waiting = new ArrayDeque<>();

  /** What a modern client has been asked, by request state. */
  private final Map<String, Elicitation.Question> asked = new HashMap<>();

  private boolean clientLacksForms;
  private Optional<String> user = Optional.empty();

  @Override
  public synchronized void accept(Approval approval) {
    if (!clientLacksForms) {
      waiting.add(approval);
    } else if (Elicitation.question(approval, user).isPresent()) {
      approval.dismiss("the client cannot ask its user.");
    }
  }

  /**
   * Asks what waits. A modern client is asked by the returned result, and then repeats its call.
   */
  synchronized Optional<Result> ask(McpRequestContext context, Optional<String> caller) {
    user = caller;
    clientLacksForms = !context.clientCapabilities().supportsElicitationForm();
    waiting.removeIf(approval -> approval.decision().isDone());
    while (!waiting.isEmpty()) {
      Approval approval = waiting.remove();
      Elicitation.Question question = Elicitation.question(approval, user).orElse(null);
      if (question == null) {
        continue;
      }
      if (clientLacksForms) {
        accept(approval);
      } else if (DualEraServer.isClassic(context)) {
        question.ask(ClientRequests.of(context));
      } else {
        String state = UUID.randomUUID().toString();
        asked.put(state, question);
        return Optional.of(question.inputRequired(state));
      }
    }
    return Optional.empty();
  }

  /** Returns false if {@code state} belongs to none of these questions. */
  synchronized boolean answer(String state, @Nullable Object answer) {
    Elicitation.Question question = asked.remove(state);
    if (question != null) {
      question.apply(answer);
    }
    return question != null;
  }
}
