package dev.simmer.langchain4j;

import static java.util.Objects.requireNonNullElse;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.service.tool.ToolExecutionResult;
import dev.langchain4j.service.tool.ToolExecutor;
import dev.langchain4j.service.tool.ToolProvider;
import dev.langchain4j.service.tool.ToolProviderRequest;
import dev.langchain4j.service.tool.ToolProviderResult;
import dev.simmer.host.Call;
import dev.simmer.host.Session;
import dev.simmer.sdk.ToolResult;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lists a session's tools and calls them. */
final class SessionToolProvider implements ToolProvider, ToolExecutor {
  private final Session session;

  SessionToolProvider(Session session) {
    this.session = session;
  }

  @Override
  public ToolProviderResult provideTools(ToolProviderRequest request) {
    ToolProviderResult.Builder tools = ToolProviderResult.builder();
    session.tools().forEach(tool -> tools.add(ToolJson.specificationOf(tool), this));
    return tools.build();
  }

  @Override
  public String execute(ToolExecutionRequest request, @Nullable Object memoryId) {
    return await(start(request, null)).text();
  }

  @Override
  public ToolExecutionResult executeWithContext(
      ToolExecutionRequest request, @Nullable InvocationContext context) {
    return convert(await(start(request, context)));
  }

  @Override
  public CompletableFuture<ToolExecutionResult> executeAsync(
      ToolExecutionRequest request, @Nullable InvocationContext context) {
    Call call = start(request, context);
    CompletableFuture<ToolExecutionResult> result =
        call.result().thenApply(SessionToolProvider::convert);
    var unused =
        result.whenComplete(
            (value, failure) -> {
              if (result.isCancelled()) {
                call.cancel();
              }
            });
    return result;
  }

  private Call start(ToolExecutionRequest request, @Nullable InvocationContext context) {
    Call.Builder call =
        session.newCall(request.name()).arguments(requireNonNullElse(request.arguments(), ""));
    Optional.ofNullable(request.id()).ifPresent(call::id);
    Optional.ofNullable(context)
        .map(InvocationContext::invocationParameters)
        .ifPresent(parameters -> call.attribute(ToolMethodsPlugin.PARAMETERS, parameters));
    return call.start();
  }

  private static ToolResult await(Call call) {
    try {
      return call.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the call was interrupted");
    }
  }

  private static ToolExecutionResult convert(ToolResult result) {
    return ToolExecutionResult.builder()
        .result(result)
        .resultText(result.text())
        .attributes(Entries.attributesWith(result.attachments()))
        .isError(result.isError())
        .build();
  }
}
