package dev.simmer.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.simmer.audit.AuditPlugin;
import dev.simmer.bashtimeout.BashTimeoutPlugin;
import dev.simmer.guard.GuardPlugin;
import dev.simmer.mcpclient.McpClientPlugin;
import dev.simmer.sandbox.SandboxPlugin;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolHook;
import dev.simmer.store.JdbcStore;
import dev.simmer.task.TaskPlugin;
import dev.simmer.temporal.TemporalPlugin;
import dev.simmer.terminal.TerminalPlugin;
import dev.simmer.testkit.TestHost;
import dev.simmer.waits.WaitsPlugin;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Gives the manual's settings, properties, tool calls and queries to whatever would read them. */
class DataListingsTest {
  private static final ObjectReader JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build()
          .readerFor(JsonNode.class);

  /** A listing with one of these keys is a list of MCP servers or the audit trail. */
  private static final List<String> NOT_SETTINGS = List.of("mcpServers", "servers", "event");

  private static final Pattern TOOL_CALL = Pattern.compile("(?m)^(\\w+) (\\{.*})$");

  @TempDir Path home;

  static Stream<Listing> json() {
    return Page.listingsIn("json", "jsonc");
  }

  static Stream<Listing> properties() {
    return Page.listingsIn("properties");
  }

  static Stream<Listing> queries() {
    return Page.listingsIn("sql");
  }

  @ParameterizedTest
  @MethodSource("json")
  void jsonParsesAndSettingsStartAHost(Listing listing) throws IOException {
    JsonNode first = JSON.<JsonNode>readValues(listing.text()).readAll().get(0);
    if (NOT_SETTINGS.stream().anyMatch(first::has)) {
      return;
    }
    for (String key : List.of("readable", "writable")) {
      for (JsonNode path : first.path("sandbox").path(key)) {
        Files.createDirectories(home.resolve(path.asText().replaceFirst("^~?/", "")));
      }
    }
    // The machines that a listing names are overridden, so that nothing is ever sent to them.
    try (ServerSocket temporal = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        TestHost host = withEveryPlugin()) {
      host.settingsFile(Files.writeString(home.resolve("settings.json"), listing.text()))
          .setting("terminal.remote", List.of("false"))
          .setting("temporal.target", "localhost:" + temporal.getLocalPort());

      assertThatCode(host::host).as(listing.toString()).doesNotThrowAnyException();
    }
  }

  @ParameterizedTest
  @MethodSource("properties")
  void theStarterDeclaresEachOfSimmersProperties(Listing listing) throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(listing.text()));
    List<String> declared = declaredProperties();

    assertThat(properties.stringPropertyNames())
        .filteredOn(name -> name.startsWith("simmer.") && !declared.contains(name))
        .as(listing.toString())
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("queries")
  void aQueryRunsOnANewStore(Listing listing) throws SQLException {
    String file = home.resolve("store.db").toString();
    JdbcStore.open(file).close();

    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = connection.createStatement()) {
      assertThat(statement.execute(listing.text())).as("%s gives rows", listing).isTrue();
    }
  }

  @Test
  void eachToolCallFitsItsSchema() {
    List<MatchResult> calls =
        Page.listingsIn("text").flatMap(each -> TOOL_CALL.matcher(each.text()).results()).toList();
    // The host validates arguments before any check, so this hook keeps valid calls from running.
    ToolHook refuseValidCalls =
        new ToolHook() {
          @Override
          public void check(ToolCall call) {
            throw new ToolException("The arguments are valid.");
          }
        };
    try (TestHost host = withEveryPlugin()) {
      host.plugin(registry -> registry.addHook(refuseValidCalls))
          .setting("waits.enabled", true)
          .setting("waits.hosts", "simmer.invalid");

      assertThat(calls).isNotEmpty();
      for (MatchResult call : calls) {
        assertThat(host.run(call.group(1), call.group(2)).text())
            .as(call.group())
            .contains("The arguments are valid.");
      }
    }
  }

  private TestHost withEveryPlugin() {
    return TestHost.of(
            new AuditPlugin(),
            new BashTimeoutPlugin(),
            new GuardPlugin(),
            new McpClientPlugin(),
            new SandboxPlugin(),
            new TaskPlugin(),
            new TemporalPlugin(),
            new TerminalPlugin(),
            new WaitsPlugin())
        .variable("HOME", home.toString());
  }

  private static List<String> declaredProperties() throws IOException {
    List<String> names = new ArrayList<>();
    String metadata = "META-INF/spring-configuration-metadata.json";
    for (URL url : Collections.list(ClassLoader.getSystemResources(metadata))) {
      names.addAll(JSON.readTree(url.openStream()).path("properties").findValuesAsText("name"));
    }
    return names;
  }
}
