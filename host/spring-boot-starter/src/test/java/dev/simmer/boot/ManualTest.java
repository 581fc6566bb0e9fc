package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.fakeprovider.Exchange;
import dev.simmer.fakeprovider.FakeProvider;
import java.io.File;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The service in docs/spring-boot.md, as a process of its own with Anthropic's real client. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ManualTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final String KEY = "sk-not-a-real-key";
  private static final String DEFAULT_STORE = ".local/state/simmer/service-agent.db";
  private static final String COMMAND =
      """
      {"command": "rm -f old; echo $((6 * 7)) tests passed, key [$ANTHROPIC_API_KEY]"}
      """;

  @TempDir Path directory;
  private final HttpClient http =
      HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
  private Process service;
  private String address;

  @AfterEach
  void stop() {
    if (service != null) {
      service.destroyForcibly().onExit().join();
    }
  }

  @Test
  void theServiceFitsInFortyLinesWithItsImports() throws IOException {
    assertThat(listing("java").lines())
        .hasSizeLessThanOrEqualTo(40)
        .contains("@RestController")
        .allMatch(line -> line.length() <= 100);
  }

  @Test
  void itRunsOnSqliteByDefault() throws Exception {
    aCallIsHandedOffApprovedAndWakesTheAgentOnAWarmCache("");

    assertThat(directory.resolve(DEFAULT_STORE)).exists();
  }

  @Test
  void itRunsOnPostgresByOneProperty() throws Exception {
    try (Postgres postgres = new Postgres()) {
      aCallIsHandedOffApprovedAndWakesTheAgentOnAWarmCache("simmer.store.url=" + postgres.url());
    }

    assertThat(directory.resolve(DEFAULT_STORE)).doesNotExist();
  }

  private void aCallIsHandedOffApprovedAndWakesTheAgentOnAWarmCache(String property)
      throws Exception {
    try (FakeProvider provider = FakeProvider.start(() -> Duration.ZERO)) {
      provider.script(toolCall("bash", COMMAND), text("Waiting."), text("All passed."));
      compileAndStart(provider, property);
      Iterator<String> events =
          http.send(request("/chats/first").build(), BodyHandlers.ofLines()).body().iterator();

      assertThat(post("/chats/first", " ", 400)).isEqualTo("The message is blank.");
      post("/chats/first", "Run the tests.", 200);
      readUntil(events, "\"type\":\"approval\"", "bash_1", "rm -f old");
      eventually().until(() -> provider.exchanges().size() == 2);
      assertThat(post("/chats/first/jobs/bash_1/approve", "", 200)).isEqualTo("true");
      readUntil(events, "\"type\":\"wake\"", "42 tests passed, key []");
      readUntil(events, "\"type\":\"reply\"", "All passed.");

      List<Exchange> requests = provider.exchanges();
      assertThat(requests).hasSize(3).noneMatch(Exchange::isMiss);
      assertThat(requests.get(2).cacheReadTokens()).isEqualTo(requests.get(1).inputTokens());

      service.destroy();
      events.forEachRemaining(line -> {});
      service.waitFor();
      assertThat(log())
          .contains("Graceful shutdown complete")
          .doesNotContain("ERROR", KEY, "password=");
    }
  }

  private void compileAndStart(FakeProvider provider, String property) throws IOException {
    Path source = Files.writeString(directory.resolve("AgentService.java"), listing("java"));
    Files.writeString(
        directory.resolve("application.properties"), listing("properties") + property);
    String classes = directory.resolve("classes").toString();
    String[] javac = {"-parameters", "-proc:none", "-cp", CLASS_PATH, "-d", classes, "" + source};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac)).isZero();
    ProcessBuilder java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                classes + File.pathSeparator + CLASS_PATH,
                "example.AgentService",
                "--server.port=0",
                "--spring.security.user.password=secret",
                "--spring.ai.anthropic.base-url=" + provider.url())
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("log").toFile());
    java.environment().keySet().retainAll(List.of("PATH"));
    java.environment().put("HOME", directory.toString());
    java.environment().put("ANTHROPIC_API_KEY", KEY);
    java.environment().put("SIMMER_WAIT_POLICY", "fixed");
    java.environment().put("SIMMER_WAIT_SECONDS", "1");
    if (!ShellTest.canConfine()) {
      java.environment().put("SIMMER_SANDBOX_ENABLED", "false");
    }
    service = java.start();
    eventually()
        .atMost(Duration.ofMinutes(3))
        .until(() -> !service.isAlive() || log().contains("Started AgentService"));
    Matcher port = Pattern.compile("started on port (\\d+)").matcher(log());
    assertThat(port.find() && service.isAlive()).as(log()).isTrue();
    address = "http://127.0.0.1:" + port.group(1);
  }

  private String post(String path, String body, int status)
      throws IOException, InterruptedException {
    String token = http.send(request("/csrf").build(), BodyHandlers.ofString()).body();
    var post = request(path).headers("X-CSRF-TOKEN", token, "Content-Type", "text/plain");
    var response =
        http.send(post.POST(BodyPublishers.ofString(body)).build(), BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    return response.body();
  }

  private HttpRequest.Builder request(String path) {
    String login = Base64.getEncoder().encodeToString("user:secret".getBytes(UTF_8));
    return HttpRequest.newBuilder(URI.create(address + path))
        .header("Authorization", "Basic " + login);
  }

  private void readUntil(Iterator<String> events, String type, String... parts) throws IOException {
    String event = "";
    while (!event.contains(type)) {
      event = events.next();
      assertThat(event).as(log()).doesNotContain("\"type\":\"failure\"");
    }
    assertThat(event).contains(parts);
  }

  private String log() throws IOException {
    return Files.readString(directory.resolve("log"));
  }

  /** Returns the page's first listing in this language. */
  private static String listing(String language) throws IOException {
    Path page = Path.of(System.getProperty("simmer.root"), "docs", "spring-boot.md");
    Matcher block =
        Pattern.compile("(?s)```" + language + "\\R(.*?)```").matcher(Files.readString(page));
    assertThat(block.find()).isTrue();
    return block.group(1);
  }
}
