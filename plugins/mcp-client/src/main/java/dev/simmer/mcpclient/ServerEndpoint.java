package dev.simmer.mcpclient;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session with a server that speaks Streamable HTTP. Each exchange has a thread of its own. */
final class ServerEndpoint implements Transport {
  private static final String SESSION = "Mcp-Session-Id";
  private static final int CLOSE_SECONDS = 3;

  /** How often in a row a resumed stream may end without an event. */
  private static final int MOST_IDLE_RESUMPTIONS = 3;

  /** The server refused a request because it has forgotten our session. Nothing was run. */
  static final class SessionExpired extends IOException {
    private static final long serialVersionUID = 1L;

    SessionExpired(String message) {
      super(message);
    }
  }

  private final String name;
  private final HttpSender sender;
  private final Consumer<JsonNode> news;
  private final CompletableFuture<JsonNode> listening = new CompletableFuture<>();
  private volatile @Nullable String session;
  private volatile boolean open = true;

  /** {@code news} is given the server's own requests and notifications. */
  ServerEndpoint(String name, ServerEntry.Http endpoint, Consumer<JsonNode> news) {
    this.name = name;
    this.sender = new HttpSender(endpoint);
    this.news = news;
  }

  @Override
  public CompletableFuture<JsonNode> send(JsonNode message, Map<String, String> headers) {
    if (message.path("method").asText().equals("notifications/initialized")) {
      // Before 2026-07-28, a server may send progress on a stream that belongs to no request.
      var unused = new Exchange(listening, headers).start(Exchange::listen);
    }
    return new Exchange(new CompletableFuture<>(), headers).start(it -> it.post(message));
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  /**
   * Requests that are under way go on, since a session that seems expired may still answer them.
   */
  @Override
  public void close() {
    listening.cancel(true);
    if (open && session != null) {
      var unused =
          new Exchange(new CompletableFuture<>(), Map.of())
              .start(Exchange::endSession)
              .orTimeout(CLOSE_SECONDS, TimeUnit.SECONDS)
              .handle((ended, failure) -> true)
              .join();
    }
    open = false;
  }

  private interface Step {
    JsonNode run(Exchange exchange) throws IOException, InterruptedException;
  }

  /**
   * One request and the streams that carry its answer, which close when {@code outcome} is done.
   */
  private final class Exchange {
    private final CompletableFuture<JsonNode> outcome;
    private final Map<String, String> headers;

    Exchange(CompletableFuture<JsonNode> outcome, Map<String, String> headers) {
      this.outcome = outcome;
      this.headers = new HashMap<>(headers);
      this.headers.put("Accept", "application/json, text/event-stream");
      Optional.ofNullable(session).ifPresent(id -> this.headers.put(SESSION, id));
    }

    CompletableFuture<JsonNode> start(Step step) {
      Thread thread =
          Threads.start(
              name,
              "http",
              () -> {
                try {
                  outcome.complete(step.run(this));
                } catch (IOException | InterruptedException | RuntimeException | Error e) {
                  outcome.completeExceptionally(e);
                }
              });
      var unused = outcome.whenComplete((done, failure) -> thread.interrupt());
      return outcome;
    }

    JsonNode post(JsonNode message) throws IOException, InterruptedException {
      headers.put("Content-Type", "application/json");
      HttpResponse<InputStream> response = send("POST", Json.write(message));
      response.headers().firstValue(SESSION).ifPresent(id -> session = id);
      if (isStream(response) && Transport.isRequest(message)) {
        return awaitResponse(response.body());
      }
      int status = response.statusCode();
      JsonNode body = isStream(response) ? Json.object() : Json.read(response.body());
      if ((status == 400 || status == 404) && headers.containsKey(SESSION)) {
        open = false;
        throw new SessionExpired(refusal(status, body));
      }
      if (status == 401 || status == 403) {
        throw new IOException("it refused its credentials, with HTTP status " + status);
      }
      if (Transport.isRequest(message) ? !isAnswer(body) : status >= 300) {
        throw new IOException(refusal(status, body));
      }
      return body;
    }

    /** Reads a stream, and picks it up again after its last event if the server numbers them. */
    private JsonNode awaitResponse(InputStream first) throws IOException, InterruptedException {
      EventStream events = new EventStream(news);
      Optional<JsonNode> response = events.readUntilResponse(first);
      for (int idle = 0; response.isEmpty(); ) {
        String last = events.lastId();
        if (last.isEmpty() || idle == MOST_IDLE_RESUMPTIONS) {
          throw unanswered();
        }
        Thread.sleep(events.retryMillis());
        headers.put("Last-Event-ID", last);
        long start = System.nanoTime();
        HttpResponse<InputStream> resumed = send("GET", "");
        if (!isStream(resumed)) {
          throw unanswered();
        }
        response = events.readUntilResponse(resumed.body());
        // A proxy cuts a quiet stream after a while, whereas a server with nothing to say ends it.
        boolean atOnce = System.nanoTime() - start < TimeUnit.SECONDS.toNanos(1);
        idle = atOnce && events.lastId().equals(last) ? idle + 1 : 0;
      }
      return response.get();
    }

    JsonNode listen() throws IOException, InterruptedException {
      HttpResponse<InputStream> response = send("GET", "");
      return isStream(response)
          ? new EventStream(news).readUntilResponse(response.body()).orElseGet(Json::object)
          : Json.object();
    }

    JsonNode endSession() throws IOException, InterruptedException {
      return Json.read(send("DELETE", "").body());
    }

    private HttpResponse<InputStream> send(String method, String body)
        throws IOException, InterruptedException {
      HttpResponse<InputStream> response = sender.send(method, body, headers);
      // On JDK 17 an interrupt does not end a read of the body, but closing it does.
      var unused =
          outcome.whenComplete((done, failure) -> HttpSender.closeQuietly(response.body()));
      return response;
    }
  }

  /** A gateway's own error may be JSON too, but it has no code. */
  private static boolean isAnswer(JsonNode body) {
    return body.has("result") || body.at("/error/code").isNumber();
  }

  private static boolean isStream(HttpResponse<?> response) {
    return response.statusCode() == 200
        && response.headers().firstValue("Content-Type").orElse("").contains("text/event-stream");
  }

  private static String refusal(int status, JsonNode body) {
    return status < 300
        ? "it answered with HTTP status " + status + ", but with no reply"
        : "it answered with HTTP status " + status + (body.isEmpty() ? "" : " and " + body);
  }

  private static IOException unanswered() {
    return new IOException("its stream ended without a reply");
  }
}
