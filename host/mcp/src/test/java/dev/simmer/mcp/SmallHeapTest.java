package dev.simmer.mcp;

import static dev.simmer.mcp.Client.HANG_GUARD;
import static dev.simmer.mcp.Client.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real server that exits if it runs out of memory. */
class SmallHeapTest {
  private static final boolean SOAK = Boolean.getBoolean("simmer.soak");

  @TempDir Path directory;

  private Process server;

  @AfterEach
  void stopServer() {
    server.destroyForcibly().onExit().join();
  }

  @Test
  void finishedTasksWaitOutsideTheHeap() throws Exception {
    Client client = start(SOAK ? "-Xmx128m" : "-Xmx56m");
    client.declare(Client.TASKS);
    Files.writeString(directory.resolve("log"), "€".repeat(29_000) + "\nEND\n");
    Map<String, Object> slow = Map.of("wait", 0, "command", "cat log");
    List<JsonNode> tasks = new ArrayList<>();
    for (int count = 0; count < (SOAK ? 3000 : 300); ) {
      for (int i = 0; i < 20; i++, count++) {
        client.startCall("bash", slow);
      }
      for (int i = 0; i < 20; i++) {
        tasks.add(client.receive().get("result"));
      }
      awaitResult(client, tasks.get(count - 1));
    }

    assertThat(tasks).filteredOn(task -> task.has("taskId")).hasSizeGreaterThan(tasks.size() / 2);
    assertThat(text(awaitResult(client, tasks.get(1)))).contains("€€€", "END");
  }

  @Test
  void messagesThatWouldSwellAreRefused() throws Exception {
    Client client = start("-Xmx128m");

    client.sendLine(
        "{\"jsonrpc\":\"2.0\",\"method\":\"tools/call\",\"params\":{\"name\":\"bash\",\"arguments\":{\"x\":["
            + "{},".repeat(2_700_000)
            + "{}]}},\"id\":\"many\"}");
    JsonNode refusal = client.receive();
    assertThat(refusal.get("id").asText()).isEqualTo("many");
    assertThat(refusal.at("/error/message").asText()).contains("200000 JSON tokens");

    client.sendLine("[" + "{},".repeat(2_000_000) + "{}]");
    assertThat(client.receiveLine()).contains("200000 JSON tokens").hasSizeLessThan(500);
    client.sendLine("[" + "1,".repeat(100_000) + "1]");
    assertThat(client.receiveLine()).contains("1000 messages").hasSizeLessThan(500);

    JsonNode deep = client.call("bash", Map.of("command", "pwd", "cwd", "a/".repeat(2_000_000)));
    assertThat(text(deep)).contains("cwd", "4096").hasSizeLessThan(500);
    assertThat(text(client.call("bash", Map.of("command", "echo alive")))).contains("alive");
  }

  /** On a busy machine a command can end before its hand-off, and is then no task. */
  private static JsonNode awaitResult(Client client, JsonNode task) {
    return !task.has("taskId")
        ? task
        : await()
            .pollInSameThread()
            .atMost(HANG_GUARD)
            .until(
                () -> client.result("tasks/get", Map.of("taskId", task.get("taskId"))),
                state -> state.has("result"))
            .get("result");
  }

  private Client start(String heap) throws IOException {
    server =
        new ProcessBuilder(
                ShellServer.command(
                    directory,
                    600,
                    heap,
                    "-XX:+ExitOnOutOfMemoryError",
                    "-Djava.io.tmpdir=" + directory))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    return new Client(server.getInputStream(), server.getOutputStream());
  }
}
