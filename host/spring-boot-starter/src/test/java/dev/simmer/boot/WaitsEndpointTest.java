package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.security.autoconfigure.actuate.web.servlet.EndpointRequest;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpHeaders;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An operator lists and stops waits over HTTP, on an instance that runs none of them. */
class WaitsEndpointTest extends ServiceFixture {
  record Nothing() {}

  private static final ToolPlugin WAITING_TOOLS =
      registry -> {
        registry.addTool(
            ToolSpec.of("ci", "Waits for a webhook.", Nothing.class),
            (nothing, job) -> {
              var unused = job.callback();
              job.handOff();
              return job.park();
            });
        registry.addTool(
            ToolSpec.of("nap", "Waits for an hour.", Nothing.class),
            (nothing, job) -> {
              job.handOff();
              return job.parkFor(Duration.ofHours(1));
            });
        registry.addTool(
            ToolSpec.of("deploy", "Needs approval.", Nothing.class),
            (nothing, job) -> ToolResult.of(""));
        registry.addResumer("nap", (saved, job) -> ToolResult.of(""));
        registry.addHook(
            new ToolHook() {
              @Override
              public Optional<String> question(ToolCall call) {
                return Optional.of("Deploy?").filter(asked -> call.tool().equals("deploy"));
              }
            });
      };

  private final HttpClient http = HttpClient.newHttpClient();
  private String url = "";

  @EnableAutoConfiguration
  static class Service {
    @Bean
    EchoModel model() {
      return new EchoModel();
    }

    @Bean
    SecurityFilterChain operators(HttpSecurity http) {
      return http.securityMatcher(EndpointRequest.to("waits"))
          .authorizeHttpRequests(requests -> requests.anyRequest().hasRole("OPERATOR"))
          .httpBasic(Customizer.withDefaults())
          .csrf(csrf -> csrf.disable())
          .build();
    }
  }

  @Test
  void exposingEveryEndpointDoesNotTurnItOn() {
    String exposed = "management.endpoints.web.exposure.include=*";
    String allowed = "management.endpoint.waits.access=READ_ONLY";

    assertThat(Stream.of(List.of(exposed), List.of(allowed), List.of(exposed, allowed)))
        .map(properties -> start(properties.toArray(String[]::new)).beansOfTheStarter())
        .map(beans -> beans.contains("simmerWaitsEndpoint"))
        .containsExactly(false, false, true);
  }

  @Test
  void itListsEachKindOfWaitPageByPageAndStopsOneInTheOperatorsName() throws Exception {
    TestService worker =
        start(context -> context.registerBean("waiting", ToolPlugin.class, () -> WAITING_TOOLS));
    Chat chat = worker.chat();
    Page page = new Page(chat);
    Instant before = Instant.now().minusSeconds(1);
    Stream.of("/ci {}", "/nap {}", Builds.inBackground("app")).forEach(m -> chat.send(m).join());
    var unused = chat.send("/deploy {}");
    page.await(ChatEvent.Approval.class);

    try (ConfigurableApplicationContext operators = startWithTheEndpoint()) {
      eventually().until(() -> get("").path("waits").size() == 4);
      JsonNode waits = get("").path("waits");
      assertThat(waits)
          .extracting(wait -> text(wait, "tool"), wait -> text(wait, "waitsFor"))
          .containsExactly(
              tuple("ci", "callback"),
              tuple("nap", "time"),
              tuple("build", "work"),
              tuple("deploy", "approval"));
      JsonNode nap = waits.get(1);
      assertThat(text(nap, "user")).isEqualTo("alice");
      assertThat(Instant.parse(text(nap, "since"))).isBetween(before, Instant.now());
      assertThat(Instant.parse(text(nap, "until"))).isAfter(before.plus(Duration.ofHours(1)));
      assertThat(nap.path("refreshCost").isNumber()).isTrue();

      Session bobs = worker.bean(Host.class).newSession().attribute(Attribute.USER, "bob").open();
      Stream.generate(() -> bobs.call("nap", Map.of()))
          .limit(100)
          .toList()
          .forEach(c -> c.result().join());
      assertThat(get("?user=alice").path("waits")).hasSize(4);
      assertThat(get("?before=" + text(get(""), "before")).path("waits")).hasSize(4);
      assertThat(send("GET", "?before=nonsense").statusCode()).isEqualTo(400);

      String path = "/" + text(nap, "sessionId") + "/" + text(nap, "jobId");
      assertThat(send("DELETE", path + "0").body()).isEqualTo("{\"stopped\":false}");
      assertThat(send("DELETE", path).body()).isEqualTo("{\"stopped\":true}");
      chat.refuse(text(waits.get(3), "jobId"), "");
      page.await(ChatEvent.Wake.class, wake -> wake.text().contains("killed by olga"));
    }
  }

  private ConfigurableApplicationContext startWithTheEndpoint() {
    ConfigurableApplicationContext context =
        WebService.start(
            Service.class,
            store(),
            "--spring.security.user.name=olga",
            "--spring.security.user.password=open",
            "--spring.security.user.roles=OPERATOR",
            "--management.endpoints.web.exposure.include=waits",
            "--management.endpoint.waits.access=unrestricted");
    url =
        context
            .getEnvironment()
            .resolvePlaceholders("http://127.0.0.1:${local.server.port}/actuator/waits");
    return context;
  }

  private JsonNode get(String query) throws Exception {
    return JsonMapper.shared().readTree(send("GET", query).body());
  }

  private HttpResponse<String> send(String method, String rest) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + rest))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .header("Authorization", "Basic " + HttpHeaders.encodeBasicAuth("olga", "open", null))
            .build();
    return http.send(request, BodyHandlers.ofString());
  }

  private static String text(JsonNode object, String field) {
    return object.path(field).asString();
  }
}
