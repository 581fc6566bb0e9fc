package dev.simmer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.simmer.cli.Simmer.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code simmer mcp} adds to the endpoint. */
class McpIT extends EndToEnd {
  private static final String WAIT =
      """
      {"jsonrpc":"2.0","id":"%s","method":"tools/call","params":{"name":"jobs","arguments":{"action":"wait"}}}
      """;

  private static final String CLASSIC_CALL =
"""
{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{}}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"bash","arguments":{"command":"%s"}}}
""";
  private static final String BACKGROUND_CALL =
      CLASSIC_CALL.replace("\"command\"", "\"run_in_background\":true,\"command\"");

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void withAStoreAPendingApprovalIsAskedAgainByTheNextServer(boolean endOfInput) throws Exception {
    simmer.with("SIMMER_GUARD_ASK", "[\"touch *\"]");
    Run first =
        startStored()
            .type(CLASSIC_CALL.formatted("touch marker"))
            .awaitOutput("elicitation/create")
            .awaitOutput("auto_detached");
    end(first, endOfInput);

    Run next = startStored().type(CLASSIC_CALL.formatted("true")).awaitOutput("touch marker");
    assertThat(home.resolve("marker")).doesNotExist();
    next.type(
"""
{"jsonrpc":"2.0","id":"simmer-1","result":{"action":"accept","content":{"approve":true}}}
""");

    await().atMost(Simmer.HANG_GUARD).until(() -> Files.exists(home.resolve("marker")));
    next.finish().assertExit(0);
  }

  @Test
  void progressAfterAHandOffIsQuiet() throws Exception {
    TeaPlugin.pack(home.resolve("tea.jar"), "tea", "1.0.0", "brew");
    Simmer.Run server =
        simmer
            .start("mcp", "--call-limit", "0.3", "--plugins", "tea.jar")
            .type(
                """
                {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
                {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"brew","arguments":{"steps":8},"_meta":{"progressToken":1}}}
                """)
            .awaitOutput("brew_1");

    await()
        .atMost(Simmer.HANG_GUARD)
        .pollInterval(Duration.ofMillis(400))
        .until(
            () -> server.type(WAIT.formatted(System.nanoTime())).out().contains("version 1.0.0"));

    assertThat(server.finish().err()).isEmpty();
  }

  @Test
  void withAStoreAnOrdinaryCommandStillEndsWithTheServer() throws Exception {
    Run server =
        startStored()
            .type(CLASSIC_CALL.formatted("echo $$ >shell; sleep 600"))
            .awaitOutput("auto_detached");
    ProcessHandle shell = awaitProcessIn("shell");

    server.finish().assertExit(0);

    awaitGone(shell);
    assertThat(simmer.run("jobs", "--store", "s.db").out()).containsPattern("bash_1 +killed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @EnabledOnOs(OS.LINUX)
  void aCommandThatMaySurviveIsAdoptedByTheNextServer(boolean endOfInput) throws Exception {
    simmer.with("SIMMER_TERMINAL_SURVIVE_SECONDS", "120");
    String build = "echo $$ >shell; " + GATE + "; echo RESULT_$?; exit 7";
    Run first =
        simmer
            .start("mcp", "--store", "s.db")
            .type(BACKGROUND_CALL.formatted(build))
            .awaitOutput("bash_1");
    ProcessHandle shell = awaitProcessIn("shell");
    end(first, endOfInput);
    assertThat(shell.info().command()).isPresent();

    try (McpServerProcess next = simmer.startMcp("--store", "s.db")) {
      assertThat(next.call("jobs", Map.of("action", "list"))).contains("bash_1", "still running");
      openGate();

      assertThat(next.call("jobs", Map.of("action", "wait", "ids", "bash_1")))
          .contains("exited with code 7", "RESULT_0");
    }
  }

  @Test
  void commandsRunInTheGivenDirectory() throws Exception {
    Path project = Files.createDirectory(home.resolve("my project")).toRealPath();
    try (McpServerProcess server = simmer.startMcp("--directory", "~/my project")) {
      assertThat(server.bash("pwd")).isEqualTo(project + "\n");
    }
  }

  /** Ends the server as clients do: by closing its input, or with SIGTERM. */
  private static void end(Run server, boolean endOfInput) throws Exception {
    if (!endOfInput) {
      server.process().toHandle().destroy();
      server.process().waitFor();
    }
    server.finish();
  }

  private Run startStored() throws IOException {
    return simmer.start("mcp", "--store", "s.db", "--call-limit", "0.2");
  }
}
