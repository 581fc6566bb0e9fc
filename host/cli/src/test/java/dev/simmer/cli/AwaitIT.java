package dev.simmer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.simmer.cli.Simmer.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** {@code simmer await} and a real server. This JVM, or a script, stands in for the application. */
class AwaitIT extends EndToEnd {
  private static final String BUILD = GATE + "; echo RESULT_$((6*7))";

  @Test
  void itBlocksUntilTheEndingAndPrintsItOnce() throws Exception {
    simmer.with("JAVA_TOOL_OPTIONS", "-Dannounced=true");
    try (McpServerProcess server = startServer()) {
      assertThat(server.bash(BUILD)).contains("You will be woken");
      // Applications run a hook through a shell.
      Run hook = simmer.startScript("\"$LAUNCHER\" await; exit $?");
      awaitWaiter(hook);
      openGate();

      assertThat(hook.finish().assertExit(2).err())
          .startsWith("News of background jobs")
          .contains("<tool-output", "RESULT_42");
      assertThat(simmer.run("await").assertExit(0).err()).isEmpty();
      assertThat(server.call("jobs", Map.of("action", "list"))).doesNotContain("RESULT_42\n");
      assertThat(simmer.run("stats").out()).containsPattern("Wakes +1 +1 +1\n");
    }
  }

  @Test
  void aDevelopmentServerHoldsOnlyAWaiterThatHoldsNobodyUp() throws Exception {
    assertReturnsWithoutAJvm("");
    try (McpServerProcess server = startServer()) {
      server.call("bash", Map.of("command", BUILD, "run_in_background", true));
      assertReturnsWithoutAJvm("--app claude");

      simmer.with("CLAUDE_CODE_SESSION_ATTENDED", "1");
      Run earlier = simmer.start("await", "--app", "claude");
      awaitWaiter(earlier);
      Run later = simmer.start("await", "--all");
      await()
          .atMost(Simmer.HANG_GUARD)
          .until(() -> !earlier.process().isAlive() || !later.process().isAlive());
      openGate();

      assertThat(earlier.finish().err() + later.finish().err()).containsOnlyOnce("RESULT_42");
    }
  }

  @Test
  void anotherApplicationInTheSameDirectoryGetsNothing() throws Exception {
    try (McpServerProcess server = startServer()) {
      server.bash(BUILD);

      // One has a server of its own. The other has none, and is no shell.
      Run other =
          simmer.startScript(
              """
              exec 3> >(exec "$LAUNCHER" mcp)
              until ls .local/state/simmer/servers | grep -qF ".$$."; do sleep 0.05; done
              "$LAUNCHER" await && find . -prune -exec "$LAUNCHER" await ';'
              """);

      assertThat(other.finish().assertExit(0).err()).isEmpty();
      openGate();
      assertThat(simmer.run("await").assertExit(2).err()).contains("RESULT_42");
    }
  }

  @Test
  void codexGetsTheEndingOfItsOwnConversationThroughItsQueue() throws Exception {
    Path bin = Files.createDirectory(home.resolve("bin"));
    script(bin.resolve("codex"), "printf '%s\\n' \"$@\" >~/draft; mv ~/draft ~/queued");
    script(bin.resolve("ps"), "echo /opt/codex app-server --listen unix://");
    simmer.with("PATH", bin + ":" + System.getenv("PATH"));
    Run server =
        simmer
            .start("mcp", "--companion", "--call-limit", "0.2")
            .type(
                """
                {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
                {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"bash","arguments":{"command":"%s"},"_meta":{"threadId":"mine"}}}
                """
                    .formatted(BUILD))
            .awaitOutput("auto_detached");

    simmer.start("await").type("{\"session_id\":\"theirs\"}").finish().assertExit(0);
    simmer
        .start("await", "--app", "codex")
        .type("{\"session_id\":\"mine\"}")
        .finish()
        .assertExit(0);
    openGate();

    await().atMost(Simmer.HANG_GUARD).until(() -> Files.exists(home.resolve("queued")));
    assertThat(home.resolve("queued"))
        .content()
        .startsWith("queue\n--thread\nmine\n--message\nNews of")
        .contains("RESULT_42");
    server.finish();
  }

  @Test
  void interactiveClaudeIsHeldAtItsStartUntilItsServerIsUp() throws Exception {
    String hook = "bash -x \"$LAUNCHER\" await --app claude --at-start";
    assertThat(simmer.startScript(hook).finish().assertExit(0).err()).doesNotContain("sleep");

    simmer.with("CLAUDE_CODE_SESSION_ATTENDED", "1");
    assertThat(simmer.startScript(hook).finish().assertExit(0).err()).contains("sleep 0.1");
    try (McpServerProcess server = startServer()) {
      server.bash("true");
      assertThat(simmer.startScript(hook).finish().assertExit(0).err()).doesNotContain("sleep 0.1");
    }
  }

  @Test
  void escapeInGeminiKillsTheCommand() throws Exception {
    Path transcript = Files.createFile(home.resolve("chat.jsonl"));
    try (McpServerProcess server = simmer.startMcp("--companion", "--call-limit", "600")) {
      server.bash("true");
      simmer
          .startScript(
              """
              echo '{"transcript_path":"%s"}' | "$LAUNCHER" await --app gemini --before-call
              """
                  .formatted(transcript))
          .finish()
          .assertExit(0);
      var reply = server.start("bash", Map.of("command", "echo $$ >pid; " + GATE));
      ProcessHandle command = awaitProcessIn("pid");

      Files.writeString(
          transcript,
          """
          {"toolCalls":[{"name":"mcp_simmer_bash","status":"cancelled","timestamp":"%s"}]}
          """
              .formatted(Instant.now()));

      awaitGone(command);
      assertThat(reply.get()).isEqualTo("Cancelled.");
    }
  }

  @Test
  void aKilledServerReleasesItsWaiterAndHoldsNoLaterOne() throws Exception {
    Run hook;
    try (McpServerProcess server = startServer()) {
      server.bash(BUILD);
      hook = simmer.start("await");
      awaitWaiter(hook);
    }

    assertThat(hook.finish().assertExit(0).err()).isEmpty();
    assertReturnsWithoutAJvm("");
  }

  @Test
  void aMistakeInTheHookDoesNotWakeTheModel() throws Exception {
    assertThat(simmer.run("await", "--al").assertExit(1).err()).hasLineCount(1).contains("--al");
  }

  private McpServerProcess startServer() throws IOException {
    simmer.with("TMPDIR", home.toString());
    return simmer.startMcp("--companion", "--call-limit", "0.2");
  }

  private void assertReturnsWithoutAJvm(String options) throws Exception {
    Run traced = simmer.startScript("bash -x \"$LAUNCHER\" await " + options).finish();

    assertThat(traced.assertExit(0).err()).contains("await.sh").doesNotContain("find_java");
  }

  private static void awaitWaiter(Run hook) {
    ProcessHandle top = hook.process().toHandle();
    await()
        .atMost(Simmer.HANG_GUARD)
        .until(() -> isJava(top) || top.descendants().anyMatch(AwaitIT::isJava));
  }

  private static boolean isJava(ProcessHandle process) {
    return process.info().command().orElse("").endsWith("/java");
  }
}
