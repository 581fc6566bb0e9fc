package dev.simmer.mcpclient;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import dev.simmer.host.Call;
import dev.simmer.testkit.TestHost;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What proxies and gateways do between Simmer and a server. */
class HttpTest {
  @RegisterExtension final Servers servers = new Servers();
  private final TestHost host = servers.host;

  @ParameterizedTest
  @EnumSource(names = {"CLASSIC_HTTP", "MODERN_HTTP"})
  void followsARedirectAndKeepsTheHeadersFromOtherOrigins(Link link) throws Exception {
    ScriptedServer first = servers.add("ci", link);
    ScriptedServer other = servers.unlisted(link);
    first.front =
        (exchange, request) ->
            exchange.getRequestURI().getPath().endsWith("/")
                ? status(exchange, 308, "Location", other.url())
                : status(exchange, 307, "Location", "/v1/mcp/");

    Call call = host.call("ci_work", Map.of());
    assertThat(servers.toolNames()).containsExactly("ci_work");
    other.nextCall().answerText("done");

    assertThat(host.await(call).text()).isEqualTo("done");
    assertThat(first.headers).allMatch(sent -> sent.containsKey("Authorization"));
    assertThat(other.headers).noneMatch(sent -> sent.containsKey("Authorization"));
  }

  @ParameterizedTest
  @CsvSource({"1, 1, done", "1, 3600, 429", "99, 0, 429"})
  void triesAgainWhenToldToButNotForEver(int refusals, String after, String outcome)
      throws Exception {
    AtomicInteger left = new AtomicInteger(refusals);
    servers.add("ci", Link.CLASSIC_HTTP).front =
        (exchange, request) ->
            isCall(request)
                && (left.getAndDecrement() > 0
                    ? status(exchange, 429, "Retry-After", after)
                    : events(exchange, done(request)));

    assertThat(host.run("ci_work", Map.of()).text()).contains(outcome);
  }

  @Test
  void sendsTheUserAndPasswordOfTheUrl() throws Exception {
    ScriptedServer server = servers.unlisted(Link.CLASSIC_HTTP);
    servers.add("ci", Map.of("url", server.url().replace("//", "//ada:p%40ss@")));

    Call call = host.call("ci_work", Map.of());
    server.nextCall().answerText("Basic YWRhOnBAc3M=");

    assertThat(server.headers)
        .allMatch(sent -> "Basic YWRhOnBAc3M=".equals(sent.getFirst("Authorization")));
    assertThat(host.await(call).text()).isEqualTo("Basic [masked]");
  }

  @ParameterizedTest
  @CsvSource({"CLASSIC_HTTP, ': hello'", "CLASSIC_HTTP, 'id: 1'", "MODERN_HTTP, ': hello'"})
  void aStreamThatEndsWithoutAReplyFailsTheCall(Link link, String event) throws Exception {
    servers.add("ci", link).front =
        (exchange, request) -> isCall(request) && events(exchange, event + "\n\n");

    assertThat(host.run("ci_work", Map.of()).text()).contains("ci failed during the call");
  }

  @Test
  void aStreamThatWasCutIsResumedFromItsLastEvent() throws Exception {
    AtomicReference<JsonNode> cut = new AtomicReference<>();
    servers.add("ci", Link.CLASSIC_HTTP).front =
        (exchange, request) -> {
          if (isCall(request)) {
            cut.set(request);
            return events(exchange, "id: 7\r\nretry: 1\r\ndata:\r\n\r\n");
          }
          return "7".equals(exchange.getRequestHeaders().getFirst("Last-Event-ID"))
              && events(exchange, done(cut.get()));
        };

    assertThat(host.run("ci_work", Map.of()).text()).isEqualTo("done");
  }

  @Test
  void aGatewayCanRouteByTheHeadersThatRepeatTheRequest() throws Exception {
    ScriptedServer server = servers.add("ci", Link.MODERN_HTTP);
    server.tools =
        List.of(
            "{'name':'work','inputSchema':{'type':'object','properties':{"
                + "'city':{'type':'string','x-mcp-header':'City'}}}}");

    host.call("ci_work", Map.of("city", "Köln"));
    server.nextCall();

    assertThat(server.headers.get(server.headers.size() - 1))
        .containsEntry("Mcp-Method", List.of("tools/call"))
        .containsEntry("Mcp-Name", List.of("work"))
        .containsEntry("Mcp-Param-City", List.of("=?base64?S8O2bG4=?="));
  }

  private static boolean isCall(JsonNode request) {
    return request.path("method").asText().equals("tools/call");
  }

  private static String done(JsonNode request) {
    return "data: {'jsonrpc':'2.0','id':%s,\ndata: 'result':{'content':[{'type':'text','text':'done'}]}}\n\n"
        .formatted(request.get("id"))
        .replace('\'', '"');
  }

  private static boolean status(HttpExchange exchange, int status, String header, String value)
      throws IOException {
    exchange.getResponseHeaders().add(header, value);
    exchange.sendResponseHeaders(status, -1);
    return true;
  }

  private static boolean events(HttpExchange exchange, String text) throws IOException {
    exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(text.getBytes(UTF_8));
    return true;
  }
}
