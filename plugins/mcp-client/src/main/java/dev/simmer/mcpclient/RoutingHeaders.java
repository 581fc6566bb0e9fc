package dev.simmer.mcpclient;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/**
 * The headers in which protocol 2026-07-28 repeats parts of a request, for gateways to route by.
 */
final class RoutingHeaders {
  private RoutingHeaders() {}

  static Map<String, String> of(String method, JsonNode params, Map<String, String> mirrored) {
    Map<String, String> headers = new HashMap<>(Map.of("Mcp-Method", method));
    String name = params.path("name").asText(params.path("taskId").asText());
    if (!name.isEmpty()) {
      headers.put("Mcp-Name", encode(name));
    }
    mirrored.forEach((header, value) -> headers.put("Mcp-Param-" + header, encode(value)));
    return headers;
  }

  /** Returns the arguments that a tool's schema marks with {@code x-mcp-header}, by that mark. */
  static Map<String, String> mirrored(JsonNode schema, JsonNode value) {
    Map<String, String> found = new HashMap<>();
    if (schema.hasNonNull("x-mcp-header") && value.isValueNode() && !value.isNull()) {
      found.put(schema.path("x-mcp-header").asText(), value.asText());
    }
    for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
      found.putAll(mirrored(property.getValue(), value.path(property.getKey())));
    }
    return found;
  }

  private static String encode(String value) {
    return value.matches("[!-~]([ -~]*[!-~])?") && !value.startsWith("=?base64?")
        ? value
        : "=?base64?" + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + "?=";
  }
}
