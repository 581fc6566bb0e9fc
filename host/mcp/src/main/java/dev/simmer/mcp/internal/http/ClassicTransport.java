package dev.simmer.mcp.internal.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.simmer.mcp.internal.protocol.Connection;
import dev.simmer.mcp.internal.transport.Incoming;
import dev.simmer.mcp.internal.transport.Json;
import dev.simmer.mcp.internal.transport.MessageSink;
import dev.simmer.mcp.internal.transport.ReplyLine;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.server.McpRequestHandler;
import io.modelcontextprotocol.server.transport.HttpServletStreamableServerTransportProvider;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStreamableServerSession;
import io.modelcontextprotocol.spec.McpStreamableServerTransport;
import jakarta.servlet.http.HttpServlet;
import java.time.Duration;
import java.util.Map;
import reactor.core.publisher.Mono;

/**
 * Joins the SDK's servlet for classic clients to one client's {@link Connection}. The SDK's own
 * session is bypassed, because it tells a handler no request's id and so cannot cancel, and because
 * it forgets an open approval when the call that asked is handed off.
 */
final class ClassicTransport extends McpStreamableServerSession {
  /** The attribute of a request that holds its {@link Incoming} message. */
  static final String MESSAGE = Incoming.class.getName();

  /** The servlet would write its errors as whole exceptions, with their stack traces. */
  private static final ObjectMapper MAPPER =
      Json.mapper()
          .copy()
          .registerModule(
              new SimpleModule()
                  .addSerializer(McpError.class, new StdDelegatingSerializer(new AsResponse())));

  private final Connection connection;

  private static final class AsResponse extends StdConverter<McpError, Map<String, Object>> {
    @Override
    public Map<String, Object> convert(McpError error) {
      return Map.of("jsonrpc", JsonRpc.JSONRPC_VERSION, "error", error.getJsonRpcError());
    }
  }

  private ClassicTransport(String id, Connection connection) {
    super(id, null, null, Duration.ZERO, Map.of(), Map.of());
    this.connection = connection;
  }

  /** Returns a servlet for one client alone, so that nothing of the client outlives its session. */
  static HttpServlet servlet(String id, Connection connection, Map<String, Object> handshake) {
    var servlet =
        HttpServletStreamableServerTransportProvider.builder()
            .jsonMapper(new JacksonMcpJsonMapper(MAPPER))
            .maxRequestSize(Integer.MAX_VALUE)
            .keepAliveInterval(null)
            .sessionSweepInterval(null)
            .contextExtractor(
                request ->
                    request.getAttribute(MESSAGE) instanceof Incoming message
                        ? McpTransportContext.create(Map.of(MESSAGE, message))
                        : McpTransportContext.EMPTY)
            .build();
    var result = Mono.just(MAPPER.convertValue(handshake, McpSchema.InitializeResult.class));
    servlet.setSessionFactory(
        opening ->
            new McpStreamableServerSessionInit(new ClassicTransport(id, connection), result));
    return servlet;
  }

  @Override
  public Mono<Void> accept(McpSchema.JSONRPCNotification notification) {
    return passOn(message -> false);
  }

  @Override
  public Mono<Void> accept(McpSchema.JSONRPCResponse answer) {
    return passOn(message -> false);
  }

  /** The connection writes the response itself, so the handler only keeps the stream open. */
  @Override
  public McpStreamableServerSessionStream responseStream(McpStreamableServerTransport stream) {
    McpRequestHandler<Void> handler = (exchange, params) -> passOn(each -> write(stream, each));
    Map<String, McpRequestHandler<?>> handlers =
        Map.of("ping", handler, "tools/list", handler, "tools/call", handler);
    return new McpStreamableServerSession(getId(), null, null, Duration.ZERO, handlers, Map.of())
        .responseStream(stream);
  }

  private Mono<Void> passOn(MessageSink sink) {
    return Mono.deferContextual(
        view -> {
          McpTransportContext context = view.get(McpTransportContext.KEY);
          ReplyLine reply = ReplyLine.single(sink);
          synchronized (this) {
            connection.handle((Incoming) requireNonNull(context.get(MESSAGE)), reply);
          }
          return Mono.fromFuture(reply.settled()).then();
        });
  }

  private static boolean write(McpStreamableServerTransport stream, Object message) {
    Class<? extends McpSchema.JSONRPCMessage> type =
        message instanceof JsonRpc.JSONRPCRequest
            ? McpSchema.JSONRPCRequest.class
            : message instanceof JsonRpc.JSONRPCNotification
                ? McpSchema.JSONRPCNotification.class
                : McpSchema.JSONRPCResponse.class;
    // The write is synchronous. Blocking on it would still be refused on a thread of Reactor's.
    return !stream
        .sendMessage(MAPPER.convertValue(message, type))
        .toFuture()
        .isCompletedExceptionally();
  }
}
