package dev.simmer.waits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.simmer.host.Call;
import dev.simmer.host.ToolDefinition;
import dev.simmer.host.inbox.JobState;
import dev.simmer.sdk.ToolResult;
import dev.simmer.testkit.TestHost;
import dev.simmer.testkit.ToolContract;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitsPluginTest extends ToolContract {
  @RegisterExtension final TestHost host = newHost();

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private volatile int status = 503;
  private volatile String body = "starting";
  private volatile String location = "";
  private HttpServer server;

  @Override
  protected TestHost newHost() {
    return TestHost.of(new WaitsPlugin())
        .ttlSeconds(300)
        .restartable()
        .setting("waits.enabled", true)
        .setting("waits.hosts", List.of("127.0.0.1", "*.Example.invalid:8443"));
  }

  @Override
  protected Call startSlowCall(TestHost host) {
    return host.call("timer", Map.of("seconds", 1000));
  }

  private String serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        http -> {
          try (http) {
            requests.add(http.getRequestURI().getPath());
            http.getResponseHeaders().set("Location", location);
            http.sendResponseHeaders(
                http.getRequestURI().getPath().equals("/moved") ? 302 : status, 0);
            http.getResponseBody().write(body.getBytes(UTF_8));
          }
        });
    server.start();
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void awaitPark(int requestsSoFar) {
    host.awaitUntil(
        "the park",
        () ->
            requests.size() == requestsSoFar
                && host.session().jobs().get(0).state() == JobState.PARKED);
  }

  @AfterEach
  void stopServing() {
    if (server != null) {
      server.stop(0);
    }
  }

  @Test
  void offersNothingUntilItIsEnabled() {
    host.setting("waits.enabled", false);

    assertThat(host.session().tools()).extracting(ToolDefinition::name).containsExactly("jobs");
  }

  @Test
  void shortTimerIsTheCallsOwnResult() {
    Call call = host.call("timer", Map.of("seconds", 100));

    host.advance(Duration.ofSeconds(100));

    assertThat(host.await(call).text()).isEqualTo("The time has come.");
  }

  @Test
  void longTimerOutlivesItsHostAndRingsOnTime() {
    Instant tomorrow = host.host().clock().instant().plus(Duration.ofDays(1));
    host.call("timer", Map.of("until", tomorrow.toString(), "note", "check the release"));
    host.advance(Duration.ofHours(1));

    host.restart();
    host.advance(Duration.ofHours(23).minusSeconds(1));
    assertThat(host.events()).isEmpty();
    host.advance(Duration.ofSeconds(1));

    assertThat(host.awaitEvent().text()).contains("check the release", "The time has come.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          timer | {} | either seconds or until
          timer | {"seconds": -1} | 0 or more
          timer | {"seconds": 1e30} | 366 days
          timer | {"until": "2999-01-01T09:00"} | offset
          timer | {"until": "2001-01-01 09:00z"} | has passed
          wait_for_url | {"url": "file:///etc/passwd"} | Only an http
          wait_for_url | {"url": "http://127.0.0.1@other.invalid/"} | no login
          wait_for_url | {"url": "http://127.0.0.1.other.invalid/"} | not in waits.hosts
          wait_for_url | {"url": "https://notexample.invalid:8443/"} | not in waits.hosts
          wait_for_url | {"url": "https://ci.example.invalid/"} | not in waits.hosts
          """)
  void badArgumentsAreRefusedWithTheReason(String tool, String arguments, String reason) {
    ToolResult result = host.run(tool, arguments);

    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains(reason);
  }

  @Test
  void urlIsAskedUntilItAnswersAsExpectedEvenAcrossARestart() throws IOException {
    location = "/health";
    status = 200;
    host.call("wait_for_url", Map.of("url", serve() + "/moved", "contains", "ready", "every", 100));
    awaitPark(2);

    host.restart();
    body = "ready now";
    host.advance(Duration.ofSeconds(100));

    assertThat(host.awaitEvent().text()).contains("It answered 200.\nready now");
    assertThat(requests).containsExactly("/moved", "/health", "/moved", "/health");
  }

  @Test
  void redirectToAHostThatIsNotListedIsNotFollowed() throws IOException {
    String url = serve();
    location = url.replace("127.0.0.1", "localhost") + "/inner";

    ToolResult result = host.run("wait_for_url", Map.of("url", url + "/moved"));

    assertThat(result.text()).contains("localhost", "not in waits.hosts");
    assertThat(requests).containsExactly("/moved");
  }

  @Test
  void timeoutSaysWhatTheUrlLastAnswered() throws IOException {
    Call call = host.call("wait_for_url", Map.of("url", serve(), "timeout", 10));
    awaitPark(1);

    host.advance(Duration.ofSeconds(10));

    assertThat(host.await(call).text()).contains("It answered 503.", "timed out after 10 s");
  }
}
