package dev.simmer.examples.ci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;

/** A CI server on loopback. A test plays its webhooks. */
final class MockCi implements AutoCloseable {
  static final byte[] SCREENSHOT = {(byte) 0x89, 'P', 'N', 'G', 0, (byte) 0xff};

  /** Each request that changed something: its method, path, credential and body. */
  final List<String> changes = new CopyOnWriteArrayList<>();

  private final ExecutorService threads = Executors.newFixedThreadPool(16);
  private final HttpServer server;
  private int logins;
  private int builds;

  MockCi() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // A leak test would count threads that start later.
    ((ThreadPoolExecutor) threads).prestartAllCoreThreads();
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Returns the URL that the latest build is to call. */
  String webhook() {
    String order =
        changes.stream()
            .filter(change -> change.startsWith("POST /builds"))
            .reduce((a, b) -> b)
            .orElseThrow();
    return order.replaceFirst(".*webhook:([^,}]+).*", "$1");
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange http) throws IOException {
    try (http) {
      String credential = http.getRequestHeaders().getFirst("Authorization").replace("Bearer ", "");
      String request = http.getRequestMethod() + " " + http.getRequestURI();
      String body = new String(http.getRequestBody().readAllBytes(), UTF_8).replace("\"", "");
      if (!request.startsWith("GET")) {
        changes.add((request + " " + credential + " " + body).strip());
      }
      boolean expired = credential.startsWith("expired");
      byte[] answer =
          request.endsWith("/screenshot")
              ? SCREENSHOT
              : (expired ? credential + " is no longer valid" : answer(request)).getBytes(UTF_8);
      http.getResponseHeaders().set("Connection", "close");
      http.sendResponseHeaders(expired ? 401 : 200, answer.length);
      http.getResponseBody().write(answer);
    }
  }

  private synchronized String answer(String request) {
    if (request.equals("POST /login")) {
      return "{\"ticket\": \"ticket" + ++logins + "\"}";
    } else if (request.equals("POST /builds")) {
      return "{\"number\": " + ++builds + "}";
    }
    return "{}";
  }
}
