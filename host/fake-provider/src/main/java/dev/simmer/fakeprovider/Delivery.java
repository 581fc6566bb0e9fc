package dev.simmer.fakeprovider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.simmer.fakeprovider.WireFormat.Events;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * How a reply travels to the client.
 *
 * @param release what the first byte waits for
 * @param length the real time over which the content is spread
 */
record Delivery(Future<?> release, Duration length, Fault fault) {
  static final Delivery AT_ONCE =
      new Delivery(CompletableFuture.completedFuture(true), Duration.ZERO, Fault.NONE);

  /** What happens between a reply's content and its ending. */
  enum Fault {
    NONE,
    CONNECTION_DROPS,
    BODY_ENDS,
    ERROR_EVENT,
    SILENCE
  }

  /** Returns into how many pieces a stream splits each text: ten for each second. */
  int pieces() {
    return (int) Math.max(1, length.toMillis() / 100);
  }

  void send(HttpExchange http, WireFormat format, Answer answer, boolean stream)
      throws IOException, InterruptedException {
    try {
      release.get();
    } catch (ExecutionException e) {
      throw new IOException(e);
    }
    ApiError error = answer.reply().error;
    if (error != null) {
      sendError(http, format, error);
    } else if (stream) {
      sendEvents(http, format, format.events(answer));
    } else if (fault == Fault.ERROR_EVENT) {
      sendError(http, format, ApiError.OVERLOADED);
    } else {
      sendDocument(http, format.document(answer).toString());
    }
  }

  static void sendError(HttpExchange http, WireFormat format, ApiError error) throws IOException {
    Duration retryAfter = error.retryAfter();
    if (retryAfter != null) {
      http.getResponseHeaders().set("Retry-After", Long.toString(retryAfter.toSeconds()));
    }
    ApiError worded = format.reword(error);
    write(begin(http, worded.status(), "application/json"), format.errorBody(worded).toString());
  }

  private void sendEvents(HttpExchange http, WireFormat format, Events events)
      throws IOException, InterruptedException {
    OutputStream body = begin(http, 200, "text/event-stream");
    for (String event : events.content()) {
      write(body, event);
      Thread.sleep(length.toMillis() / events.content().size());
    }
    failIfScripted();
    if (fault == Fault.ERROR_EVENT) {
      write(body, format.errorEvent(format.reword(ApiError.OVERLOADED)));
    } else if (fault == Fault.NONE) {
      write(body, String.join("", events.ending()));
    }
  }

  private void sendDocument(HttpExchange http, String document)
      throws IOException, InterruptedException {
    Thread.sleep(length.toMillis());
    if (fault == Fault.SILENCE) {
      failIfScripted();
    }
    OutputStream body = begin(http, 200, "application/json");
    write(body, fault == Fault.NONE ? document : document.substring(0, document.length() / 2));
    failIfScripted();
  }

  private void failIfScripted() throws IOException, InterruptedException {
    if (fault == Fault.SILENCE) {
      // Closing the provider interrupts this thread.
      Thread.sleep(Long.MAX_VALUE);
    }
    if (fault == Fault.CONNECTION_DROPS) {
      // The JDK's server drops the connection of a handler that throws.
      throw new IOException("the script drops the connection");
    }
  }

  private static OutputStream begin(HttpExchange http, int status, String type) throws IOException {
    http.getResponseHeaders().set("Content-Type", type);
    // Close each connection. On one that is kept alive, TCP's delayed acknowledgement adds 40 ms to
    // each exchange.
    http.getResponseHeaders().set("Connection", "close");
    http.sendResponseHeaders(status, 0);
    return http.getResponseBody();
  }

  private static void write(OutputStream body, String text) throws IOException {
    body.write(text.getBytes(UTF_8));
    body.flush();
  }
}
