package dev.simmer.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.simmer.host.Host;
import dev.simmer.host.config.Configuration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HttpGuardsTest extends ServedOverHttp {
  private static final Map<String, String> HI = Map.of("text", "hi");

  @Test
  void aRequestWithoutAUserOrFromAForeignPageOpensNothing() throws Exception {
    Replica server = serve(McpServlet.builder().origins(List.of(" HTTPS://App.Example:443/")));
    HttpCaller nobody = server.as("");
    nobody.headers.remove("Authorization");
    HttpCaller.Reply refused = nobody.call("echo", HI);
    assertThat(refused.refusal(401)).contains("Authorization");
    assertThat(refused.header("WWW-Authenticate")).isEqualTo("Bearer");
    assertThat(nobody.startToInitialize().status()).isEqualTo(401);

    HttpCaller page = server.as("alice");
    for (String origin : List.of("https://other.example", "null", "http://127.0.0.1:1")) {
      page.headers.put("Origin", origin);
      assertThat(page.call("echo", HI).refusal(403)).contains("Origin");
      assertThat(page.startToInitialize().status()).isEqualTo(403);
    }
    assertThat(server.host().counts().sessions()).isZero();

    for (String origin : List.of("https://app.example", server.origin())) {
      page.headers.put("Origin", origin);
      assertThat(page.echo("hi")).isEqualTo("hi");
    }
  }

  @Test
  void anOriginThatNoBrowserSendsIsAMistake() {
    for (String origin : List.of("*", "app.example", "https://app.example/mcp")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> McpServlet.builder().origins(List.of(origin)))
          .withMessageContaining("is not an origin");
    }
  }

  @Test
  void aBadRequestIsToldWhy() throws Exception {
    Configuration small = Configuration.builder().set("limits.messageBytes", 700_000).build();
    Replica server = serve(Host.builder().configuration(small), McpServlet.builder());
    HttpCaller alice = server.as("alice");
    String ping = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";

    assertThat(alice.request("POST", "{\"id\":").refusal(400)).contains("JSON");
    assertThat(alice.request("POST", "").refusal(400)).contains("one JSON-RPC message");
    assertThat(alice.request("POST", "[" + ping + "]").refusal(400)).contains("one JSON-RPC");
    assertThat(alice.request("POST", ping).refusal(400)).contains("initialize first");
    assertThat(alice.request("POST", "[" + "{},".repeat(200_000) + "1]").refusal(400))
        .contains("200000 JSON tokens");
    assertThat(alice.request("POST", " ".repeat(700_001)).refusal(413)).contains("700000 bytes");
    assertThat(alice.request("GET", "").refusal(405)).contains("Post");
    assertThat(alice.initialize().request("POST", "\uFEFF" + ping).result()).isEmpty();
    alice.headers.put("Accept", "*/*");
    assertThat(alice.request("POST", ping).next().toString())
        .contains("text/event-stream")
        .doesNotContain("stackTrace");
    alice.headers.put("Content-Type", "text/plain");
    assertThat(alice.request("POST", ping).refusal(415)).contains("application/json");
  }

  @Test
  void eachUserIsHeldToARate() throws Exception {
    Replica server = serve(McpServlet.builder().requestsPerSecond(2));
    HttpCaller alice = server.as("alice");
    alice.echo("1");
    alice.echo("2");

    HttpCaller.Reply third = alice.call("echo", HI);
    assertThat(third.refusal(429)).contains("2 requests a second");
    assertThat(third.header("Retry-After")).isEqualTo("1");
    assertThat(server.as("bob").echo("hi")).isEqualTo("hi");
    advanceAfterReplies(1);
    assertThat(alice.echo("hi")).isEqualTo("hi");
  }

  @Test
  void aCallCanBeCancelledAtTheLimitOnCalls() throws Exception {
    Replica server = serve(McpServlet.builder().calls(2));
    HttpCaller alice = server.as("alice").initialize();
    advanceAfterReplies(0);
    Running first = start(alice, "work", 80);
    Running second = start(alice, "work", 80);
    assertThat(alice.call("echo", HI).refusal(429)).contains("2 open calls");
    assertThat(server.as("bob").echo("hi")).isEqualTo("hi");

    for (Running call : List.of(first, second)) {
      alice
          .post(
              Map.of(
                  "method",
                  "notifications/cancelled",
                  "params",
                  Map.of("requestId", call.reply().id)))
          .status();
      assertThat(call.reply().next().isMissingNode()).isTrue();
    }
    advanceAfterReplies(0);

    assertThat(List.of(first, second)).allMatch(call -> call.job().isStopping());
    assertThat(alice.echo("hi")).isEqualTo("hi");
  }

  @Test
  void aQuietSessionMakesRoomAndABusyOneDoesNot() throws Exception {
    Replica server = serve(McpServlet.builder().sessions(2));
    HttpCaller busy = server.as("alice").initialize();
    handOff(start(busy, "work", 9999));
    HttpCaller quiet = server.as("alice").initialize();
    assertThat(server.as("alice").startToInitialize().refusal(429)).contains("2 sessions");
    assertThat(server.as("bob").echo("hi")).isEqualTo("hi");

    advanceAfterReplies(61);

    assertThat(server.as("alice").initialize().echo("hi")).isEqualTo("hi");
    assertThat(quiet.call("echo", HI).refusal(404)).contains("initialize again");
    assertThat(busy.jobs()).contains("work_1");
  }

  @Test
  void aSessionEndsAfterAQuietHourOrADayWithoutARequest() throws Exception {
    Replica server = serve(McpServlet.builder());
    Running endless = start(server.as("alice").initialize(), "work", 999_999);
    handOff(endless);
    server.as("bob").initialize();

    advanceAfterReplies(3600);
    assertThat(server.host().counts().sessions()).isEqualTo(2);
    advanceAfterReplies(240);
    assertThat(server.host().counts().sessions()).isEqualTo(1);
    advanceAfterReplies(24 * 3600);

    assertThat(server.host().counts().sessions()).isZero();
    assertThat(endless.job().isStopping()).isTrue();
  }
}
