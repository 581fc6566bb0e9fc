package dev.simmer.springai;

import dev.simmer.dialogue.spi.ToolSchemas;
import dev.simmer.host.Call;
import dev.simmer.host.Session;
import dev.simmer.sdk.ToolResult;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;

/** One of a session's tools. */
final class SessionToolCallback implements ToolCallback {
  private final Session session;
  private final ToolDefinition definition;

  SessionToolCallback(Session session, dev.simmer.host.ToolDefinition tool) {
    this.session = session;
    definition =
        ToolDefinition.builder()
            .name(tool.name())
            .description(tool.description())
            .inputSchema(ToolSchemas.acceptable(tool.inputSchema()))
            .build();
  }

  @Override
  public ToolDefinition getToolDefinition() {
    return definition;
  }

  @Override
  public String call(String arguments) {
    return call(arguments, null);
  }

  @Override
  public String call(String arguments, @Nullable ToolContext context) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the turn was interrupted before this call");
    }
    CallsInFlight inFlight = CallsInFlight.of(session);
    Optional<String> id = inFlight.takeId(definition.name());
    Call.Builder call = session.newCall(definition.name()).arguments(arguments);
    id.ifPresent(call::id);
    if (context != null) {
      call.attribute(ToolCallbacksPlugin.CALLERS_CONTEXT, context);
    }
    try {
      ToolResult result = call.start().await();
      id.ifPresent(known -> inFlight.attach(known, result.attachments()));
      return result.text();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the call was interrupted");
    }
  }
}
