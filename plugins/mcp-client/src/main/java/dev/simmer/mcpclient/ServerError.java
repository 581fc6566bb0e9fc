package dev.simmer.mcpclient;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/**
 * A server's JSON-RPC error. The message has its data too, such as a page for the user to visit.
 */
final class ServerError extends IOException {
  static final int METHOD_NOT_FOUND = -32601;

  private static final long serialVersionUID = 1L;

  private final transient JsonNode data;

  ServerError(JsonNode error) {
    super(
        "error "
            + error.path("code").asText()
            + ": "
            + error.path("message").asText(error.toString())
            + (error.hasNonNull("data") ? "\n" + error.get("data") : ""));
    data = error.path("data");
  }

  /** Returns whether the server ran nothing, because the request did not declare this extension. */
  boolean requires(String extension) {
    return data.at("/requiredCapabilities/extensions").has(extension);
  }
}
