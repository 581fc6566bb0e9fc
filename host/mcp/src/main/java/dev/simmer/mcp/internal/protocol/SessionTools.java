package dev.simmer.mcp.internal.protocol;

import dev.simmer.host.Session;
import dev.simmer.host.ToolDefinition;
import dev.simmer.sdk.ToolSpec.Trait;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.modern.McpSchema.ListToolsResult;
import io.modelcontextprotocol.modern.McpSchema.Result;
import io.modelcontextprotocol.modern.McpSchema.ServerCapabilities;
import io.modelcontextprotocol.modern.McpSchema.Tool;
import io.modelcontextprotocol.modern.McpSchema.ToolAnnotations;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.util.Map;
import java.util.Set;
import reactor.core.publisher.Mono;

/**
 * Serves {@code tools/list} and {@code tools/call}. The SDK's own implementation is not used,
 * because it would refuse arguments that the host accepts, such as {@code "45"} for a number.
 */
final class SessionTools implements McpFeature {
  private static final String LIST = "tools/list";
  private static final String CALL = "tools/call";

  private final Session session;
  private final McpJsonMapper json;
  private final ToolCalls calls;

  SessionTools(Session session, McpJsonMapper json, ToolCalls calls) {
    this.session = session;
    this.json = json;
    this.calls = calls;
  }

  @Override
  public Set<String> methods() {
    return Set.of(LIST, CALL);
  }

  @Override
  public Set<String> inputRequiredMethods() {
    return Set.of(CALL);
  }

  @Override
  public void capabilities(ServerCapabilities.Builder builder) {
    builder.tools(false);
  }

  @Override
  public Mono<McpAsyncResponse<Result>> handle(McpRequestContext request, Object params) {
    if (request.method().equals(LIST)) {
      Result list =
          ListToolsResult.builder(session.tools().stream().map(this::describe).toList()).build();
      return Mono.just(McpAsyncResponse.result(list));
    }
    Map<?, ?> fields = (Map<?, ?>) params;
    return request.progressToken() == null
        ? calls.handle(request, fields, null).map(McpAsyncResponse::result)
        : Mono.just(
            McpAsyncResponse.streaming(notifier -> calls.handle(request, fields, notifier)));
  }

  private Tool describe(ToolDefinition tool) {
    ToolAnnotations.Builder hints =
        ToolAnnotations.builder()
            .readOnlyHint(tool.has(Trait.READ_ONLY))
            .openWorldHint(!tool.has(Trait.CLOSED_WORLD));
    // The other two hints mean nothing for a read-only tool, so leave them out to save tokens.
    if (!tool.has(Trait.READ_ONLY)) {
      hints.destructiveHint(!tool.has(Trait.NON_DESTRUCTIVE));
      if (tool.has(Trait.IDEMPOTENT)) {
        hints.idempotentHint(true);
      }
    }
    return Tool.builder(tool.name(), json, tool.inputSchema())
        .description(tool.description())
        .annotations(hints.build())
        .build();
  }
}
