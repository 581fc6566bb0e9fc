package dev.simmer.mcp.internal.transport;

import static java.util.Objects.requireNonNull;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The server's own requests to a classic client. Protocol 2026-07-28 has none. */
public final class ClientRequests {
  private static final String KEY = ClientRequests.class.getName();

  private final MessageSink writer;
  private final AtomicLong lastId;
  private final Map<String, CompletableFuture<Map<?, ?>>> unanswered;

  /** Creates the requests of one client, which have nowhere to go until {@link #through}. */
  public ClientRequests() {
    this(message -> false, new AtomicLong(), new ConcurrentHashMap<>());
  }

  private ClientRequests(
      MessageSink writer, AtomicLong lastId, Map<String, CompletableFuture<Map<?, ?>>> unanswered) {
    this.writer = writer;
    this.lastId = lastId;
    this.unanswered = unanswered;
  }

  /** Returns the means of asking the classic client that made this request. */
  public static ClientRequests of(McpRequestContext request) {
    return (ClientRequests) requireNonNull(request.transportContext().get(KEY));
  }

  /** Returns the same client's requests, of which new ones are written to {@code sink}. */
  public ClientRequests through(MessageSink sink) {
    return new ClientRequests(sink, lastId, unanswered);
  }

  /** Returns the context through which {@link #of} finds these while a request is handled. */
  public McpTransportContext addTo(McpTransportContext context) {
    return context.putAll(Map.of(KEY, this));
  }

  /**
   * Returns the client's result, or an empty map if it answers with an error or cannot be written
   * to. Cancelling the future cancels the request.
   */
  public CompletableFuture<Map<?, ?>> send(String method, Map<String, ?> params) {
    String id = "simmer-" + lastId.incrementAndGet();
    CompletableFuture<Map<?, ?>> answer = new CompletableFuture<>();
    unanswered.put(id, answer);
    var unused =
        answer.exceptionally(
            cancelled -> {
              unanswered.remove(id);
              writer.write(
                  new JSONRPCNotification("notifications/cancelled", Map.of("requestId", id)));
              return Map.of();
            });
    if (!writer.write(new JSONRPCRequest(method, id, params))) {
      answered(id, null);
    }
    return answer;
  }

  /** An answer to no request is ignored. Refusing it could start an endless exchange of errors. */
  public void answered(@Nullable Object id, @Nullable Object result) {
    CompletableFuture<Map<?, ?>> answer = unanswered.remove(String.valueOf(id));
    if (answer != null) {
      answer.complete(result instanceof Map<?, ?> fields ? fields : Map.of());
    }
  }
}
