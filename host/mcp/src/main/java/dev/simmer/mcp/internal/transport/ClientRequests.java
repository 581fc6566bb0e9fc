package dev.simmer.mcp.internal.transport;

import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The server's own requests to a classic client. Protocol 2026-07-28 has none. */
public final class ClientRequests {
  private final MessageWriter writer;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<String, CompletableFuture<Map<?, ?>>> unanswered = new ConcurrentHashMap<>();

  public ClientRequests(MessageWriter writer) {
    this.writer = writer;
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
