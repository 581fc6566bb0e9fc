package dev.simmer.mcp.internal.transport;

import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a line from the client holds. */
public sealed interface Incoming {
  record Request(JSONRPCRequest request) implements Incoming {}

  record Notification(JSONRPCNotification notification) implements Incoming {}

  /** The answer to a request of the server's. An error has no result. */
  record Answer(@Nullable Object id, @Nullable Object result) implements Incoming {}

  record Batch(List<Incoming> messages) implements Incoming {}

  /** No valid message, and the error to send back for it. */
  record Invalid(JSONRPCResponse error) implements Incoming {}
}
