package dev.simmer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ObjectArrays;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class McpOverHttpIT extends EndToEnd {
  private static final String TOKEN = "a-token-made-up-for-this-test";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<String, Object> META =
      Map.of(
          "io.modelcontextprotocol/protocolVersion",
          "2026-07-28",
          "io.modelcontextprotocol/clientCapabilities",
          Map.of("extensions", Map.of("io.modelcontextprotocol/tasks", Map.of())));

  private final HttpClient http = HttpClient.newHttpClient();
  private URI url;

  @Test
  void itDoesNotStartWithoutASoundToken() throws Exception {
    assertThat(
            simmer.run("mcp", "--http", "0", "--store", "jobs.db").assertExit(ExitCode.USAGE).err())
        .contains("mcp.token");
    assertThat(home.resolve("jobs.db")).doesNotExist();

    simmer.with("SIMMER_MCP_TOKEN", "too-short");
    assertThat(simmer.run("mcp", "--http=0").assertExit(ExitCode.USAGE).err())
        .contains("16 or more")
        .doesNotContain("too-short");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void onlyTheTokenReachesATaskWhichOutlivesItsServer() throws Exception {
    simmer.with("SIMMER_MCP_TOKEN", TOKEN).with("SIMMER_TERMINAL_SURVIVE_SECONDS", "120");
    Simmer.Run first = serve("--store", "jobs.db", "--call-limit", "1");
    assertThat(url.getHost()).isEqualTo("127.0.0.1");
    String command = "echo \"[$SIMMER_MCP_TOKEN]\" " + TOKEN + "; " + GATE + "; echo built; exit 3";
    Map<String, Object> call = Map.of("name", "bash", "arguments", Map.of("command", command));
    for (String wrong : List.of("", TOKEN, "Basic " + TOKEN, "Bearer " + TOKEN + "x")) {
      assertThat(post(wrong, "tools/call", call).statusCode()).as(wrong).isEqualTo(401);
    }

    Map<String, Object> task = Map.of("taskId", result("tools/call", call).get("taskId").asText());
    first.process().destroy();
    assertThat(first.finish().err()).hasLineCount(1);
    serve("--store", "jobs.db");
    assertThat(result("tasks/get", task).get("status").asText()).isEqualTo("working");
    openGate();

    JsonNode done =
        await()
            .atMost(Simmer.HANG_GUARD)
            .until(() -> result("tasks/get", task), state -> !state.get("ttlMs").isNull());
    assertThat(done.get("status").asText()).isEqualTo("completed");
    assertThat(done.at("/result/content/0/text").asText())
        .contains("[]", "built", "exited with code 3")
        .doesNotContain(TOKEN);
  }

  private Simmer.Run serve(String... options) throws Exception {
    Simmer.Run server =
        simmer.start(
            ObjectArrays.concat(new String[] {"mcp", "--http", "0"}, options, String.class));
    await().atMost(Simmer.HANG_GUARD).until(() -> server.err().endsWith("\n"));
    Matcher announced = Pattern.compile("http://\\S+/mcp").matcher(server.err());
    assertThat(announced.find()).as(server.err()).isTrue();
    url = URI.create(announced.group());
    return server;
  }

  private JsonNode result(String method, Map<String, Object> params) throws Exception {
    String body = post("bearer " + TOKEN, method, params).body();
    return JSON.readTree(body.substring(body.indexOf('{'))).required("result");
  }

  private HttpResponse<String> post(String authorization, String method, Map<String, Object> params)
      throws Exception {
    Map<String, Object> withMeta = new HashMap<>(params);
    withMeta.put("_meta", META);
    Map<String, Object> message =
        Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", withMeta);
    HttpRequest request =
        HttpRequest.newBuilder(url)
            .timeout(Simmer.HANG_GUARD)
            .header("Authorization", authorization)
            .header("Content-Type", "application/json")
            .header("MCP-Protocol-Version", "2026-07-28")
            .header("Mcp-Method", method)
            .header("Mcp-Name", String.valueOf(params.getOrDefault("taskId", params.get("name"))))
            .POST(BodyPublishers.ofString(JSON.writeValueAsString(message)))
            .build();
    return http.send(request, BodyHandlers.ofString());
  }
}
