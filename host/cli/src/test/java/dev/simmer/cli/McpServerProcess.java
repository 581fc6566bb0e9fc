package dev.simmer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A real {@code simmer mcp}, and a client that may have several calls in flight. */
final class McpServerProcess implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<String, Object> META =
      Map.of(
          "io.modelcontextprotocol/protocolVersion",
          "2026-07-28",
          "io.modelcontextprotocol/clientCapabilities",
          Map.of());

  /** The text of each reply that arrived before its request was cancelled. */
  final List<String> received = new CopyOnWriteArrayList<>();

  final Process process;
  private final List<CompletableFuture<String>> replies = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final Thread reader = new Thread(this::read);

  McpServerProcess(ProcessBuilder command) throws IOException {
    process = command.start();
    reader.start();
  }

  /** Cancelling the future cancels the request. */
  synchronized CompletableFuture<String> start(String tool, Map<String, ?> arguments) {
    int id = replies.size();
    CompletableFuture<String> reply = new CompletableFuture<>();
    replies.add(reply);
    send(
        Map.of(
            "id",
            id,
            "method",
            "tools/call",
            "params",
            Map.of("name", tool, "arguments", arguments, "_meta", META)));
    var unused =
        reply.exceptionally(
            cancelled -> {
              send(Map.of("method", "notifications/cancelled", "params", Map.of("requestId", id)));
              return "";
            });
    return reply;
  }

  String call(String tool, Map<String, ?> arguments) throws Exception {
    CompletableFuture<String> reply = start(tool, arguments);
    CompletableFuture.anyOf(reply, ended).get(Simmer.HANG_GUARD.toSeconds(), TimeUnit.SECONDS);
    assertThat(reply).as("the reply of a server that has exited").isDone();
    return reply.join();
  }

  String bash(String command) throws Exception {
    return call("bash", Map.of("command", command));
  }

  void signal(String name) throws Exception {
    assertThat(
            new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid())
                .start()
                .waitFor())
        .isZero();
  }

  /** Sends SIGKILL, and reads what the server had written by then. */
  @Override
  public void close() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
    Uninterruptibles.joinUninterruptibly(reader, Simmer.HANG_GUARD);
  }

  private synchronized void send(Map<String, Object> fields) {
    try {
      String line = JSON.<ObjectNode>valueToTree(fields).put("jsonrpc", "2.0") + "\n";
      process.outputWriter(UTF_8).append(line).flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void read() {
    try (MappingIterator<JsonNode> messages =
        JSON.readerFor(JsonNode.class).readValues(process.getInputStream())) {
      while (messages.hasNextValue()) {
        JsonNode reply = messages.nextValue();
        String text = String.join("\n", reply.at("/result/content").findValuesAsText("text"));
        received.add(text);
        if (!replies.get(reply.get("id").asInt()).complete(text)) {
          received.remove(received.size() - 1);
        }
      }
    } catch (IOException cutShortByTheKill) {
      // A reply that was only partly written reached no model.
    } finally {
      ended.complete(null);
    }
  }
}
