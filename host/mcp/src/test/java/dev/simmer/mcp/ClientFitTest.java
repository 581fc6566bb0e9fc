package dev.simmer.mcp;

import static dev.simmer.mcp.Client.CLASSIC;
import static dev.simmer.mcp.Client.JSON;
import static dev.simmer.mcp.Client.MODERN;
import static dev.simmer.mcp.Client.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientFitTest extends ServedSession {
  private static final Map<String, Object> ROOTS = Map.of("roots", Map.of());

  @TempDir Path project;

  @Override
  McpEndpoint.Builder endpoint() {
    return McpEndpoint.builder().fitCallLimit(true).followRoots(true);
  }

  @ParameterizedTest
  @CsvSource({
    "claude-code, 2026-07-28, 110",
    "codex-mcp-client, 2025-06-18, 25",
    "pi, 2025-11-25, 240",
    "a stranger, 2025-11-25, 50"
  })
  void theCallLimitFollowsFromTheClient(String name, String version, int limit) throws Exception {
    client.introduceAs(name);
    client.open(version);
    Running call = start("work", 1000);

    advance(limit);

    assertThat(text(client.resultOf(call.requestId()))).contains("after " + limit + " s");
  }

  @Test
  void aClientThatCancelsEveryAnsweredCallGetsAnEndingOnce() throws Exception {
    client.introduceAs("opencode");
    client.open(CLASSIC);
    client.resultOf(start("serve", 10).requestId());
    advance(10);
    int carrier = client.startCall("echo", Map.of("text", "first"));
    assertThat(text(client.resultOf(carrier))).contains("AFTER");

    client.cancel(carrier);
    client.result("ping", Map.of());
    advance(1);

    assertThat(echo("second")).isEqualTo("second");
    assertThat(session.control().hasEvents()).isFalse();
  }

  @Test
  void theInstructionsBeginWithThePurposeAndTheDirectory() throws Exception {
    List<String> lines = client.open(MODERN).get("instructions").asText().lines().toList();

    assertThat(lines.get(0)).startsWith("Runs shell commands");
    assertThat(lines.get(1)).isEqualTo("Commands run in " + directory() + ".");
    assertThat(lines).noneMatch(line -> line.contains("task"));
  }

  @Test
  void aModelThatWaitsForATaskIsSentAwayAndGetsTheResultOnce() throws Exception {
    client.declare(Client.TASKS);
    assertThat(client.open(MODERN).get("instructions").asText()).contains("comes by itself");
    Running call = start("work", 80);
    advance(50);
    JsonNode task = client.resultOf(call.requestId());

    assertThat(text(client.call("jobs", Map.of("action", "wait")))).contains("comes by itself");
    advance(30);
    assertThat(client.result("tasks/get", Map.of("taskId", task.get("taskId"))).toString())
        .contains("AFTER");
  }

  @Test
  void aClassicClientsRootBecomesTheDirectoryAndTheModelIsToldOnce() throws Exception {
    Path root = Files.createDirectory(project.resolve("my app")).toRealPath();
    client.declare(ROOTS);
    client.open(CLASSIC);
    JsonNode question = client.receive();
    int early = client.startCall("echo", Map.of("text", "first"));

    client.answer(question, roots(project.resolve("missing"), root));

    assertThat(text(client.resultOf(early))).contains("Commands run in " + root);
    assertThat(directory()).isEqualTo(root);
    assertThat(echo("second")).isEqualTo("second");
  }

  @Test
  void aDirectoryInsideARootStays() throws Exception {
    Path before = directory();
    client.declare(ROOTS);
    client.open(CLASSIC);

    client.answer(client.receive(), roots(project, before.getParent()));

    assertThat(echo("stays")).isEqualTo("stays");
    assertThat(directory()).isEqualTo(before);
  }

  @Test
  void aClientThatNeverNamesItsRootsHoldsCallsUpOnlyBriefly() throws Exception {
    client.declare(ROOTS);
    client.open(CLASSIC);
    client.receive();
    client.result("ping", Map.of());
    int call = client.startCall("echo", Map.of("text", "anyway"));

    advance(2);

    assertThat(text(client.resultOf(call))).isEqualTo("anyway");
  }

  @Test
  void aModernClientIsAskedForItsRootsInItsFirstCall() throws Exception {
    client.declare(ROOTS);
    Map<String, Object> arguments = Map.of("text", "first");
    assertThat(client.call("echo", arguments).at("/inputRequests/roots/method").asText())
        .isEqualTo("roots/list");

    client.result(
        "tools/call",
        Map.of(
            "name",
            "echo",
            "arguments",
            arguments,
            "inputResponses",
            Map.of("roots", roots(project))));

    assertThat(directory()).isEqualTo(project.toRealPath());
    assertThat(echo("second")).isEqualTo("second");
  }

  @Test
  void theOneRevisionWithBatchesGetsOneArrayBack() throws Exception {
    client.open(CLASSIC);
    client.initialize("2025-03-26");
    client.sendLine(
        """
        [{"jsonrpc":"2.0","id":"a","method":"ping"}, 7,
         {"jsonrpc":"2.0","id":"b","method":"tools/call","params":{"name":"echo","arguments":{"text":"hi"}}},
         {"jsonrpc":"2.0","id":"c","method":"tools/call","params":{"name":"work","arguments":{"seconds":9}}},
         {"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"c"}}]
        """
            .replace("\n", ""));

    JsonNode replies = JSON.readTree(client.receiveLine());

    assertThat(replies)
        .map(
            reply ->
                reply.path("id").asText("")
                    + text(reply.path("result"))
                    + reply.at("/error/code").asText())
        .containsExactlyInAnyOrder("a", "-32600", "bhi");
  }

  private Path directory() {
    return session.extensionContext().directory();
  }

  private static Map<String, Object> roots(Path... roots) {
    return Map.of(
        "roots", Stream.of(roots).map(root -> Map.of("uri", root.toUri().toString())).toList());
  }
}
