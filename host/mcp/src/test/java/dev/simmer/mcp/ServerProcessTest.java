package dev.simmer.mcp;

import static dev.simmer.mcp.Client.CLASSIC;
import static dev.simmer.mcp.Client.HANG_GUARD;
import static dev.simmer.mcp.Client.MODERN;
import static dev.simmer.mcp.Client.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerProcessTest {
  private static final int BURSTS = Boolean.getBoolean("simmer.soak") ? 100 : 2;
  private static final int CALLS = 50;

  private final List<Process> servers = new ArrayList<>();

  @TempDir Path directory;

  @AfterEach
  void stopServers() {
    servers.forEach(Process::destroyForcibly);
  }

  @ParameterizedTest
  @CsvSource({CLASSIC + ",2", CLASSIC + ",32", MODERN + ",32"})
  void burstsLoseNoReply(String version, int processors) throws Exception {
    Client client = start("-XX:ActiveProcessorCount=" + processors);
    client.open(version);

    for (int burst = 0; burst < BURSTS; burst++) {
      Map<Integer, String> expected = new HashMap<>();
      for (int i = 0; i < CALLS; i++) {
        String word = burst + "-" + i;
        int id =
            i % 2 == 0
                ? client.startCall("bash", Map.of("command", "echo " + word))
                : client.startCall("process", Map.of("action", "run", "command", "echo " + word));
        expected.put(id, word);
      }
      Map<Integer, String> received = new HashMap<>();
      for (int i = 0; i < CALLS; i++) {
        JsonNode reply = client.receive();
        received.put(reply.get("id").asInt(), text(reply.path("result")).strip());
      }
      assertThat(received).isEqualTo(expected);
    }
    client.hangUp();
    assertThat(client.unread()).isEmpty();
  }

  @Test
  void slowCallsHoldUpNeitherAQuickOneNorTheExit() throws Exception {
    Client client = start();
    client.open(CLASSIC);
    String slow = "echo $$ >> pids; exec sleep 900";
    client.call("bash", Map.of("command", slow, "run_in_background", true));
    for (int i = 0; i < CALLS; i++) {
      client.startCall("bash", Map.of("command", slow));
    }
    Path pids = directory.resolve("pids");
    await()
        .atMost(HANG_GUARD)
        .until(() -> Files.exists(pids) && Files.readAllLines(pids).size() == CALLS + 1);
    List<ProcessHandle> commands =
        Files.readAllLines(pids).stream()
            .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
            .toList();

    assertThat(text(client.call("bash", Map.of("command", "echo quick")))).contains("quick");

    client.hangUp();
    assertThat(servers.get(0).waitFor(HANG_GUARD.toSeconds(), TimeUnit.SECONDS)).isTrue();
    assertThat(servers.get(0).exitValue()).isZero();
    await().atMost(HANG_GUARD).until(() -> commands.stream().noneMatch(ProcessHandle::isAlive));
  }

  @Test
  void aTaskThatIsCancelledJustAfterItsCommandExitedIsCompleted() throws Exception {
    Client client = start();
    client.declare(Client.TASKS);
    // The host waits a moment for the straggler, which tells when bash has gone.
    String command =
        """
        until [ -e go ]; do sleep 0.01; done; rm go
        { while kill -0 $$ 2>/dev/null; do sleep 0.002; done; sleep 0.02; touch gone; sleep 900; } &
        echo built""";
    for (int round = 0; round < (BURSTS + 1) / 2; round++) {
      JsonNode created = client.call("bash", Map.of("command", command, "wait", 0.01));
      Map<String, Object> task = Map.of("taskId", created.get("taskId"));
      Files.createFile(directory.resolve("go"));
      await()
          .pollInterval(Duration.ofMillis(1))
          .atMost(HANG_GUARD)
          .until(() -> Files.deleteIfExists(directory.resolve("gone")));

      client.result("tasks/cancel", task);

      JsonNode done =
          await()
              .pollInSameThread()
              .atMost(HANG_GUARD)
              .until(() -> client.result("tasks/get", task), state -> !state.get("ttlMs").isNull());
      assertThat(done.get("status").asText()).isEqualTo("completed");
      assertThat(done.at("/result/isError").asBoolean()).isFalse();
      assertThat(text(done.get("result"))).startsWith("built");
    }
    client.hangUp();
  }

  @Test
  void theToolListIsShortAndTheSameInEveryRun() throws Exception {
    List<String> lists = new ArrayList<>();
    for (Client client : List.of(start(), start())) {
      client.send("tools/list", Map.of());
      lists.add(client.receiveLine());
      client.hangUp();
    }

    assertThat(lists.get(0)).contains("\"bash\"").hasSizeLessThanOrEqualTo(7000);
    assertThat(lists.get(1)).isEqualTo(lists.get(0));
  }

  private Client start(String... jvmFlags) throws IOException {
    Process server =
        new ProcessBuilder(ShellServer.command(directory, 600, jvmFlags))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    servers.add(server);
    return new Client(server.getInputStream(), server.getOutputStream());
  }
}
