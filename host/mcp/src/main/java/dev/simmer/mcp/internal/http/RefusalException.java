package dev.simmer.mcp.internal.http;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_REQUEST;

import dev.simmer.mcp.internal.transport.Json;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse.JSONRPCError;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Ends a request with an HTTP status, and a JSON-RPC error that says why. */
final class RefusalException extends RuntimeException {
  static final int TOO_MANY_REQUESTS = 429;

  private static final long serialVersionUID = 1;

  private final int status;

  RefusalException(int status, String reason) {
    super(reason, null, false, false);
    this.status = status;
  }

  static void send(HttpServletResponse response, int status, JSONRPCResponse error)
      throws IOException {
    response.setStatus(status);
    response.setContentType("application/json");
    response.getOutputStream().write(Json.mapper().writeValueAsBytes(error));
  }

  void send(HttpServletResponse response, @Nullable Object requestId) throws IOException {
    boolean passes =
        status == TOO_MANY_REQUESTS || status == HttpServletResponse.SC_SERVICE_UNAVAILABLE;
    if (passes) {
      response.setHeader("Retry-After", "1");
    } else if (status == HttpServletResponse.SC_UNAUTHORIZED) {
      response.setHeader("WWW-Authenticate", "Bearer");
    } else if (status == HttpServletResponse.SC_METHOD_NOT_ALLOWED) {
      response.setHeader("Allow", "POST, DELETE");
    }
    JSONRPCError error = new JSONRPCError(passes ? INTERNAL_ERROR : INVALID_REQUEST, getMessage());
    send(response, status, JSONRPCResponse.error(requestId, error));
  }
}
