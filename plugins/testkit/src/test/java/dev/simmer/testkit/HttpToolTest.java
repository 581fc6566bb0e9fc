package dev.simmer.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.simmer.host.Call;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A tool that calls a mock server with the JDK's client, which cannot be closed on JDK 17. */
class HttpToolTest extends ToolContract {
  record Request(String path) {}

  private HttpServer server;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/never", exchange -> {});
    server.createContext(
        "/slowly",
        exchange -> {
          LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  @Override
  protected TestHost newHost() {
    return TestHost.of(this::register).ttlSeconds(300).hangGuard(Duration.ofSeconds(30));
  }

  @Override
  protected Call startSlowCall(TestHost host) {
    return host.call("poll", Map.of("path", "/never"));
  }

  @Test
  void timeStandsStillWhileTheToolWaitsForAnAnswer() {
    try (TestHost host = newHost()) {
      host.call("poll", Map.of("path", "/slowly"));

      host.advance(Duration.ofMinutes(10));

      assertThat(host.events()).singleElement().matches(event -> event.text().contains("done"));
    }
  }

  private void register(Registry registry) {
    HttpClient client = HttpClient.newHttpClient();
    URI root = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    registry.addTool(
        ToolSpec.of("poll", "Asks twice.", Request.class),
        (request, job) -> {
          for (int i = 0; i < 2; i++) {
            client.send(
                HttpRequest.newBuilder(root.resolve(request.path())).build(),
                BodyHandlers.discarding());
            job.sleep(Duration.ofMinutes(5));
          }
          return ToolResult.of("done");
        });
  }
}
