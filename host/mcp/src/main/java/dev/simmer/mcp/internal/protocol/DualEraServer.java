package dev.simmer.mcp.internal.protocol;

import dev.simmer.host.Host;
import dev.simmer.mcp.internal.tasks.TasksFeature;
import dev.simmer.mcp.internal.transport.ClientRequests;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Lets the SDK's server for protocol 2026-07-28 serve clients that open with {@code initialize}
 * too. Those are called classic clients here. For tools, the two kinds of protocol differ only in
 * the handshake and in a few fields of the envelope. One thread calls it, with the messages in the
 * order of their arrival.
 */
public final class DualEraServer {
  static final String NAME = "simmer";
  static final String MODERN_VERSION = "2026-07-28";

  /** Newest first. */
  private static final List<String> CLASSIC_VERSIONS =
      List.of(
          ProtocolVersions.MCP_2025_11_25,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2024_11_05);

  private static final List<String> ROOTS_MAY_BE_NEW =
      List.of("notifications/initialized", "notifications/roots/list_changed");

  private static final List<String> MODERN_RESULT_FIELDS =
      List.of("resultType", "ttlMs", "cacheScope");

  /** Marks a request that was translated from a classic client's. */
  private static final String CLASSIC = "dev.simmer/classic";

  private final Function<String, McpServer> serverForMethod;
  private final ClientFit fit;
  private final Roots roots;

  private @Nullable String classicVersion;
  private Map<String, Object> classicCapabilities = Map.of();

  DualEraServer(Function<String, McpServer> serverForMethod, ClientFit fit, Roots roots) {
    this.serverForMethod = serverForMethod;
    this.fit = fit;
    this.roots = roots;
  }

  static boolean isClassic(McpRequestContext request) {
    return request.meta().containsKey(CLASSIC);
  }

  /**
   * Returns the result of a request with which a client opens, or nothing for any other request.
   */
  public Optional<Map<String, Object>> open(JSONRPCRequest request) {
    Map<String, Object> params = copy(request.params());
    Map<String, Object> meta = copy(params.get("_meta"));
    if (request.method().equals("initialize") && !meta.containsKey(MetaKeys.PROTOCOL_VERSION)) {
      fit.meet(params.get("clientInfo"));
      return Optional.of(handshake(params));
    }
    fit.meet(meta.get(MetaKeys.CLIENT_INFO));
    return request.method().equals("server/discover")
            && MODERN_VERSION.equals(meta.get(MetaKeys.PROTOCOL_VERSION))
            && meta.get(MetaKeys.CLIENT_CAPABILITIES) instanceof Map<?, ?> capabilities
        ? Optional.of(discovery(capabilities))
        : Optional.empty();
  }

  /**
   * Returns the messages that answer any other request. The work starts when the caller subscribes.
   */
  Flux<JSONRPCMessage> handle(JSONRPCRequest request, McpTransportContext context) {
    Map<String, Object> params = copy(request.params());
    Map<String, Object> meta = copy(params.get("_meta"));
    if (meta.containsKey(MetaKeys.PROTOCOL_VERSION)) {
      return serve(request, context);
    }
    if (request.method().equals("ping")) {
      return Flux.just(JSONRPCResponse.result(request.id(), Map.of()));
    }
    if (classicVersion == null) {
      return serve(request, context);
    }
    meta.put(MetaKeys.PROTOCOL_VERSION, MODERN_VERSION);
    meta.put(CLASSIC, true);
    // The tasks extension is not defined for classic clients, whatever they declare.
    meta.put(
        MetaKeys.CLIENT_CAPABILITIES,
        showsForms() ? Map.of("elicitation", Map.of("form", Map.of())) : Map.of());
    params.put("_meta", meta);
    return serve(new JSONRPCRequest(request.method(), request.id(), params), context)
        .map(this::toClassic);
  }

  void notice(JSONRPCNotification notification, ClientRequests client) {
    if (classicCapabilities.get("roots") != null
        && ROOTS_MAY_BE_NEW.contains(notification.method())) {
      roots.askClassicClient(client);
    }
  }

  boolean takesBatches() {
    return ProtocolVersions.MCP_2025_03_26.equals(classicVersion);
  }

  boolean heedsLateCancellation() {
    return !fit.cancelsAnsweredCalls();
  }

  /** A client that names no mode of elicitation has forms. */
  private boolean showsForms() {
    return classicCapabilities.get("elicitation") instanceof Map<?, ?> modes
        && (modes.containsKey("form") || !modes.containsKey("url"));
  }

  private Map<String, Object> handshake(Map<String, Object> params) {
    classicVersion =
        params.get("protocolVersion") instanceof String version
                && CLASSIC_VERSIONS.contains(version)
            ? version
            : CLASSIC_VERSIONS.get(0);
    classicCapabilities = copy(params.get("capabilities"));
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("protocolVersion", classicVersion);
    result.put("capabilities", fit.capabilities());
    result.put("serverInfo", identity());
    result.put("instructions", fit.instructions(false));
    return result;
  }

  private Map<String, Object> discovery(Map<?, ?> clientCapabilities) {
    List<String> versions = new ArrayList<>(CLASSIC_VERSIONS);
    versions.add(0, MODERN_VERSION);
    Map<String, Object> capabilities = fit.capabilities();
    if (fit.offersTasks()) {
      capabilities.put("extensions", Map.of(TasksFeature.EXTENSION, Map.of()));
    }
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("resultType", "complete");
    result.put("supportedVersions", versions);
    result.put("capabilities", capabilities);
    result.put(
        "instructions",
        fit.instructions(
            copy(clientCapabilities.get("extensions")).containsKey(TasksFeature.EXTENSION)));
    result.put("ttlMs", 0);
    result.put("cacheScope", "private");
    result.put("_meta", Map.of(MetaKeys.SERVER_INFO, identity()));
    return result;
  }

  private static Map<String, Object> identity() {
    return Map.of("name", NAME, "version", Host.version());
  }

  private Flux<JSONRPCMessage> serve(JSONRPCRequest request, McpTransportContext context) {
    return respond(request, context).flatMapMany(DualEraServer::messages);
  }

  /** Returns the SDK's response to a modern request that does not {@linkplain #open open}. */
  public Mono<McpTransportResponse> respond(JSONRPCRequest request, McpTransportContext context) {
    return serverForMethod.apply(request.method()).handle(context, request);
  }

  public static Flux<JSONRPCMessage> messages(McpTransportResponse response) {
    if (response instanceof McpTransportResponse.Streaming streaming) {
      return streaming.messages();
    }
    return Flux.just(
        response instanceof McpTransportResponse.Result result
            ? result.response()
            : ((McpTransportResponse.Error) response).response());
  }

  private JSONRPCMessage toClassic(JSONRPCMessage message) {
    if (!(message instanceof JSONRPCResponse response) || response.error() != null) {
      return message;
    }
    Map<String, Object> result = copy(response.result());
    MODERN_RESULT_FIELDS.forEach(result::remove);
    Map<String, Object> meta = copy(result.remove("_meta"));
    meta.remove(MetaKeys.SERVER_INFO);
    if (!meta.isEmpty()) {
      result.put("_meta", meta);
    }
    if (ProtocolVersions.MCP_2024_11_05.equals(classicVersion)
        && result.get("content") instanceof List<?> content) {
      result.put("content", content.stream().map(DualEraServer::withoutAudio).toList());
    }
    return JSONRPCResponse.result(response.id(), result);
  }

  /** The oldest protocol has no audio, so it gets the same bytes as a resource. */
  private static Object withoutAudio(Object block) {
    Map<String, Object> fields = copy(block);
    if (!"audio".equals(fields.remove("type"))) {
      return block;
    }
    fields.put("uri", "attachment:///audio");
    fields.put("blob", fields.remove("data"));
    return Map.of("type", "resource", "resource", fields);
  }

  private static Map<String, Object> copy(@Nullable Object object) {
    Map<String, Object> copy = new LinkedHashMap<>();
    if (object instanceof Map<?, ?> fields) {
      fields.forEach((name, value) -> copy.put((String) name, value));
    }
    return copy;
  }
}
