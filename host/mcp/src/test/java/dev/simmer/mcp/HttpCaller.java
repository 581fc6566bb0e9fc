package dev.simmer.mcp;

import static dev.simmer.mcp.Client.HANG_GUARD;
import static dev.simmer.mcp.Client.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One user's client over HTTP. It is modern until it has been {@linkplain #initialize opened}. */
final class HttpCaller {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final Map<String, String> headers = new HashMap<>();
  final Map<String, Object> capabilities = new HashMap<>();
  String application = "test";

  private final URI url;
  private int lastId;

  /** A response, whose body is one message or a stream of them. */
  static final class Reply {
    final int id;
    private final CompletableFuture<HttpResponse<InputStream>> response;
    private BufferedReader body;

    Reply(int id, HttpRequest request) {
      this.id = id;
      response = HTTP.sendAsync(request, BodyHandlers.ofInputStream());
    }

    int status() {
      return response.join().statusCode();
    }

    String header(String name) {
      return response.join().headers().firstValue(name).orElse("");
    }

    /** Returns the next message, or a missing node at the end of the body. */
    JsonNode next() throws IOException {
      if (body == null) {
        body =
            new BufferedReader(
                new InputStreamReader(response.join().body(), StandardCharsets.UTF_8));
      }
      for (String line; (line = body.readLine()) != null; ) {
        if (line.startsWith("{") || line.startsWith("data: ")) {
          return JSON.readTree(line.replaceFirst("^data: ", ""));
        }
      }
      return JSON.missingNode();
    }

    JsonNode result() throws IOException {
      JsonNode message = next();
      assertThat(message.has("result")).as("a result in %s", message).isTrue();
      return message.get("result");
    }

    String text() throws IOException {
      return Client.text(result());
    }

    String refusal(int expectedStatus) throws IOException {
      assertThat(status()).isEqualTo(expectedStatus);
      return next().at("/error/message").asText();
    }

    void hangUp() throws IOException {
      response.join().body().close();
    }
  }

  HttpCaller(URI url, String user) {
    this.url = url;
    headers.put("Authorization", "Bearer " + user);
    headers.put("Content-Type", "application/json");
    headers.put("Accept", "application/json, text/event-stream");
  }

  HttpCaller declaring(Map<String, Object> more) {
    capabilities.putAll(more);
    return this;
  }

  Reply startToInitialize() throws IOException {
    Map<String, Object> params =
        Map.of(
            "protocolVersion", Client.CLASSIC, "capabilities", capabilities, "clientInfo", info());
    return post(Map.of("id", ++lastId, "method", "initialize", "params", params));
  }

  HttpCaller initialize() throws IOException {
    Reply reply = startToInitialize();
    assertThat(reply.result().get("protocolVersion").asText()).isEqualTo(Client.CLASSIC);
    headers.put("Mcp-Session-Id", reply.header("Mcp-Session-Id"));
    assertThat(post(Map.of("method", "notifications/initialized")).status()).isEqualTo(202);
    return this;
  }

  Reply call(String tool, Map<String, ?> arguments) throws IOException {
    return send("tools/call", Map.of("name", tool, "arguments", arguments));
  }

  String echo(String text) throws IOException {
    return call("echo", Map.of("text", text)).text();
  }

  String jobs() throws IOException {
    return call("jobs", Map.of("action", "list")).text();
  }

  Reply ask(String method, JsonNode task) throws IOException {
    return send(method, Map.of("taskId", task.get("taskId").asText()));
  }

  JsonNode get(JsonNode task) throws IOException {
    return ask("tasks/get", task).result();
  }

  Reply send(String method, Map<String, ?> params) throws IOException {
    Map<String, Object> all = new HashMap<>(params);
    if (!headers.containsKey("Mcp-Session-Id")) {
      all.put(
          "_meta",
          Map.of(
              "io.modelcontextprotocol/protocolVersion",
              Client.MODERN,
              "io.modelcontextprotocol/clientCapabilities",
              capabilities,
              "io.modelcontextprotocol/clientInfo",
              info()));
      headers.put("MCP-Protocol-Version", Client.MODERN);
      headers.put("Mcp-Method", method);
      headers.put("Mcp-Name", String.valueOf(all.getOrDefault("taskId", all.get("name"))));
    }
    return post(Map.of("id", ++lastId, "method", method, "params", all));
  }

  Reply post(Map<String, ?> fields) throws IOException {
    Map<String, Object> message = new HashMap<>(fields);
    message.put("jsonrpc", "2.0");
    return request("POST", JSON.writeValueAsString(message));
  }

  Reply request(String method, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .timeout(HANG_GUARD)
            .method(method, BodyPublishers.ofString(body));
    headers.forEach(request::header);
    return new Reply(lastId, request.build());
  }

  private Map<String, String> info() {
    return Map.of("name", application, "version", "1");
  }
}
