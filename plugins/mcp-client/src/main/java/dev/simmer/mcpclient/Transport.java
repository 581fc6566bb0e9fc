package dev.simmer.mcpclient;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Carries JSON-RPC messages to one server and back. The MCP SDK's transports would not do: they do
 * not report that a process has died or that a stream has ended without its response.
 */
interface Transport {
  int LARGEST_MESSAGE = 16 << 20;

  /** The server sent more than {@link #LARGEST_MESSAGE} bytes in one message. */
  final class TooLarge extends IOException {
    private static final long serialVersionUID = 1L;

    TooLarge() {
      super("it sent a message of more than 16 MiB");
    }
  }

  /**
   * Sends a message without blocking. The result completes with the response to a request, and as
   * soon as any other message is on its way. Cancelling it gives up the response.
   *
   * @param headers those that the protocol asks for over HTTP
   */
  CompletableFuture<JsonNode> send(JsonNode message, Map<String, String> headers);

  /** Returns false once the server is known to take no more requests on this transport. */
  boolean isOpen();

  /** Returns a remark that quotes what the server last printed, or nothing if it was silent. */
  default String lastWords() {
    return "";
  }

  /** Ends the server's process or session, within a few seconds. */
  void close();

  static boolean isRequest(JsonNode message) {
    return message.has("method") && message.hasNonNull("id");
  }

  static boolean isResponse(JsonNode message) {
    return !message.has("method") && (message.has("result") || message.hasNonNull("error"));
  }
}
