package dev.simmer.mcpclient;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a server's process, or one session with its endpoint. It hides whether the server
 * speaks protocol 2026-07-28, which is called modern here, or an earlier one.
 */
final class Connection {
  static final String CAPABILITIES = "io.modelcontextprotocol/clientCapabilities";

  private static final String MODERN_VERSION = "2026-07-28";
  private static final String LATEST_CLASSIC_VERSION = "2025-11-25";
  private static final Duration NO_LIMIT = Duration.ofNanos(Long.MAX_VALUE);
  private static final JsonNode SIMMER =
      Json.object()
          .put("name", "simmer")
          .put(
              "version",
              requireNonNullElse(Connection.class.getPackage().getImplementationVersion(), "0"));

  private final Transport transport;
  private final AtomicLong ids = new AtomicLong();
  private final Map<Long, Consumer<JsonNode>> progressListeners = new ConcurrentHashMap<>();

  /** The version that was agreed, or that is being tried; null during the classic greeting. */
  private volatile @Nullable String version;

  /** Starts the server's process, if it has one. */
  Connection(ServerEntry entry) throws IOException {
    if (entry.address() instanceof ServerEntry.Unusable unusable) {
      throw new IOException(unusable.mistake());
    }
    transport =
        entry.address() instanceof ServerEntry.Http endpoint
            ? new ServerEndpoint(entry.name(), endpoint, this::receive)
            : new ServerProcess(entry.name(), (ServerEntry.Stdio) entry.address(), this::receive);
  }

  Transport transport() {
    return transport;
  }

  boolean isModern() {
    return MODERN_VERSION.equals(version);
  }

  /**
   * Finds out which protocol the server speaks. The old greeting goes first, because a newer server
   * is sure to answer it with an error. An older server need not answer the new one at all.
   */
  void greet(StartLimit limit) throws IOException, InterruptedException {
    ObjectNode greeting = Json.object().put("protocolVersion", LATEST_CLASSIC_VERSION);
    greeting.set("clientInfo", SIMMER);
    greeting.putObject("capabilities");
    try {
      version =
          ask("initialize", greeting, limit).path("protocolVersion").asText(LATEST_CLASSIC_VERSION);
    } catch (IOException refusal) {
      version = MODERN_VERSION;
      try {
        ask("server/discover", Json.object(), limit);
        return;
      } catch (IOException alsoRefused) {
        throw refusal;
      }
    }
    await(send(message("notifications/initialized", Json.object()), Map.of()), limit);
  }

  /** Returns the result of a request that the server must answer while it starts. */
  JsonNode ask(String method, ObjectNode params, StartLimit limit)
      throws IOException, InterruptedException {
    return resultOf(await(request(ids.incrementAndGet(), method, params, Map.of()), limit));
  }

  /**
   * Returns the result of a request, however long it takes. An interrupt cancels the request.
   *
   * @param mirrored the arguments that a modern server wants repeated in headers, by header
   */
  JsonNode call(
      String method, ObjectNode params, Map<String, String> mirrored, Consumer<JsonNode> onProgress)
      throws IOException, InterruptedException {
    long id = ids.incrementAndGet();
    ObjectNode tracked = params.deepCopy();
    tracked.withObjectProperty("_meta").put("progressToken", id);
    progressListeners.put(id, onProgress);
    try {
      return resultOf(await(request(id, method, tracked, mirrored), new StartLimit(NO_LIMIT)));
    } catch (InterruptedException stopped) {
      // Over modern HTTP, closing the request's stream was the cancellation.
      if (!isModern() || transport instanceof ServerProcess) {
        var unused =
            send(message("notifications/cancelled", Json.object().put("requestId", id)), Map.of());
      }
      throw stopped;
    } finally {
      progressListeners.remove(id);
    }
  }

  /** Sends a request whose answer does not matter. */
  void tell(String method, ObjectNode params) {
    var unused = request(ids.incrementAndGet(), method, params, Map.of());
  }

  private CompletableFuture<JsonNode> request(
      long id, String method, ObjectNode params, Map<String, String> mirrored) {
    ObjectNode sent = params.deepCopy();
    if (!isModern()) {
      return send(message(method, sent).put("id", id), Map.of());
    }
    ObjectNode meta = sent.withObjectProperty("_meta");
    meta.put("io.modelcontextprotocol/protocolVersion", MODERN_VERSION);
    meta.set("io.modelcontextprotocol/clientInfo", SIMMER);
    meta.withObjectProperty(CAPABILITIES);
    return send(message(method, sent).put("id", id), RoutingHeaders.of(method, sent, mirrored));
  }

  private CompletableFuture<JsonNode> send(JsonNode message, Map<String, String> routing) {
    Map<String, String> headers = new HashMap<>(routing);
    headers.put("MCP-Protocol-Version", requireNonNullElse(version, LATEST_CLASSIC_VERSION));
    return transport.send(message, headers);
  }

  private static ObjectNode message(String method, ObjectNode params) {
    return Json.object().put("jsonrpc", "2.0").put("method", method).set("params", params);
  }

  private static JsonNode await(CompletableFuture<JsonNode> response, StartLimit limit)
      throws IOException, InterruptedException {
    try {
      return response.get(limit.nanosLeft(), NANOSECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException known ? known : new IOException(e.getCause());
    } catch (TimeoutException e) {
      throw limit.exceeded();
    } finally {
      response.cancel(true);
    }
  }

  private static JsonNode resultOf(JsonNode response) throws ServerError {
    if (response.hasNonNull("error")) {
      throw new ServerError(response.path("error"));
    }
    return response.path("result");
  }

  private void receive(JsonNode message) {
    String method = message.path("method").asText();
    if (Transport.isRequest(message)) {
      ObjectNode response = Json.object().put("jsonrpc", "2.0").set("id", message.get("id"));
      if (method.equals("ping")) {
        response.putObject("result");
      } else {
        response
            .putObject("error")
            .put("code", ServerError.METHOD_NOT_FOUND)
            .put("message", "Method not found");
      }
      var unused = send(response, Map.of());
    } else if (method.equals("notifications/progress")) {
      progressListeners
          .getOrDefault(message.at("/params/progressToken").asLong(), late -> {})
          .accept(message.path("params"));
    }
  }
}
