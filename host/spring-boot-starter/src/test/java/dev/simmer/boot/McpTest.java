package dev.simmer.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.simmer.host.Session;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;

/** The MCP endpoint behind Spring Security, on a service that restarts. */
class McpTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Attribute<String> TEAM = Attribute.of("team", String.class);
  private static final Map<String, Object> META =
      Map.of(
          "io.modelcontextprotocol/protocolVersion",
          "2026-07-28",
          "io.modelcontextprotocol/clientCapabilities",
          Map.of("extensions", Map.of("io.modelcontextprotocol/tasks", Map.of())));

  private final HttpClient http = HttpClient.newHttpClient();
  private URI url;

  @TempDir Path directory;

  record Nothing() {}

  @EnableAutoConfiguration
  static class Service {
    @Bean
    EchoModel model() {
      return new EchoModel();
    }

    /** It lets anybody through, so a refusal of a stranger is the endpoint's own. */
    @Bean
    SecurityFilterChain security(HttpSecurity security) {
      return security
          .securityMatcher("/mcp")
          .csrf(csrf -> csrf.disable())
          .httpBasic(Customizer.withDefaults())
          .build();
    }

    @Bean
    UserDetailsService users() {
      return name -> User.withUsername(name).password("{noop}secret").build();
    }

    @Bean
    ChatCustomizer teams() {
      return new ChatCustomizer() {
        @Override
        public void session(Chat chat, Session.Builder session) {
          session.attribute(TEAM, "team of " + chat.user() + " in " + chat.id());
        }
      };
    }

    @Bean
    ToolPlugin builds() {
      return registry -> {
        registry.addTool(
            ToolSpec.of("build", "Builds.", Nothing.class),
            (nothing, job) -> {
              job.checkpoint(Map.of());
              job.sleep(Duration.ofDays(1));
              return ToolResult.of("never");
            });
        registry.addResumer(
            "build", (saved, job) -> ToolResult.of(job.context().attribute(TEAM).orElseThrow()));
      };
    }
  }

  @Test
  void eachUserHasTheirOwnTasksWhichOutliveTheInstance() throws Exception {
    Map<String, Object> list = Map.of("name", "jobs", "arguments", Map.of("action", "list"));
    Map<String, Object> task;
    try (ConfigurableApplicationContext first = start()) {
      assertThat(post("", "tools/call", list).statusCode()).isEqualTo(401);
      assertThat(post("alice:wrong", "tools/call", list).statusCode()).isEqualTo(401);
      JsonNode created = result("alice", "tools/call", Map.of("name", "build"));
      task = Map.of("taskId", created.required("taskId").asText());

      assertThat(result("alice", "tools/call", list).toString()).contains("build_1");
      assertThat(result("bob", "tools/call", list).toString()).doesNotContain("build_1");
      assertThat(post("bob:secret", "tasks/cancel", task).body()).contains("no task");
      assertThat(initialize()).contains("2025-06-18");
    }

    try (ConfigurableApplicationContext next = start()) {
      assertThat(post("bob:secret", "tasks/get", task).body()).contains("no task");
      JsonNode done =
          TestService.eventually()
              .pollInterval(Duration.ofMillis(100))
              .until(() -> result("alice", "tasks/get", task), state -> state.has("result"));
      assertThat(done.at("/result/content/0/text").asText()).isEqualTo("team of alice in mcp");

      next.getBean(Conversations.class).erase("alice");
      assertThat(post("alice:secret", "tasks/get", task).body()).contains("no task");
      assertThat(result("alice", "tools/call", list).toString()).doesNotContain("build_1");
    }
  }

  private ConfigurableApplicationContext start() {
    ConfigurableApplicationContext service =
        WebService.start(
            Service.class,
            directory.resolve("store.db"),
            "--simmer.mcp.enabled=true",
            "--simmer.mcp.call-limit=2");
    url =
        URI.create(
            "http://127.0.0.1:"
                + service.getEnvironment().getProperty("local.server.port")
                + "/mcp");
    return service;
  }

  /** Opens as a classic client, and returns the handshake once a request has followed it. */
  private String initialize() throws Exception {
    String opening =
        """
        {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",
        "capabilities":{},"clientInfo":{"name":"test","version":"1"}}}""";
    HttpResponse<String> opened = send("alice:secret", opening);
    String id = opened.headers().firstValue("Mcp-Session-Id").orElseThrow();
    String listing = "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"tools/list\"}";
    assertThat(send("alice:secret", listing, "Mcp-Session-Id", id).body()).contains("Builds.");
    assertThat(send("bob:secret", listing, "Mcp-Session-Id", id).statusCode()).isEqualTo(404);
    return opened.body();
  }

  private JsonNode result(String user, String method, Map<String, Object> params) throws Exception {
    String body = post(user + ":secret", method, params).body();
    return JSON.readTree(body.substring(body.indexOf('{'))).required("result");
  }

  private HttpResponse<String> post(String login, String method, Map<String, Object> params)
      throws Exception {
    Map<String, Object> withMeta = new HashMap<>(params);
    withMeta.put("_meta", META);
    return send(
        login,
        JSON.writeValueAsString(
            Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", withMeta)),
        "MCP-Protocol-Version",
        "2026-07-28",
        "Mcp-Method",
        method,
        "Mcp-Name",
        String.valueOf(params.getOrDefault("taskId", params.get("name"))));
  }

  private HttpResponse<String> send(String login, String body, String... headers) throws Exception {
    Stream<String> usual =
        Stream.of(
            "Content-Type", "application/json", "Accept", "application/json, text/event-stream");
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .headers(Stream.concat(usual, Stream.of(headers)).toArray(String[]::new))
            .POST(BodyPublishers.ofString(body));
    if (!login.isEmpty()) {
      request.header(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }
    return http.send(request.build(), BodyHandlers.ofString());
  }
}
