package dev.simmer.mcp.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.mcp.McpEndpoint;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** An MCP client that ignores the reply to a request which it has cancelled. */
final class McpFrontEnd extends FrontEnd {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration CROSSING = ofMillis(200);
  private static final Map<String, Object> META =
      Map.of(
          "io.modelcontextprotocol/protocolVersion",
          "2026-07-28",
          "io.modelcontextprotocol/clientCapabilities",
          Map.of());

  private CompletableFuture<Line> nextLine = new CompletableFuture<>();

  /** The server's input, as a chain of futures, so that the clock knows when it is waiting. */
  private record Line(String text, CompletableFuture<Line> next) {}

  McpFrontEnd(World world, Machine machine, Host host, Session session, Duration openedAt) {
    super(world, machine, session, openedAt);
    InputStream in = new Requests(nextLine);
    machine.run(
        () -> {
          try {
            McpEndpoint.serve(host, session, in, new Replies());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  @Override
  void send(int id, String tool, Map<String, ?> arguments) {
    write(
        Map.of(
            "jsonrpc",
            "2.0",
            "id",
            id,
            "method",
            "tools/call",
            "params",
            Map.of("name", tool, "arguments", arguments, "_meta", META)));
  }

  @Override
  void cancel(int id, Request request, boolean evenLate) {
    if (request.answered != null
        && !evenLate
        && machine.now().minus(request.answered).compareTo(CROSSING) > 0) {
      return;
    }
    note("cancel " + id);
    request.cancelled = true;
    if (request.text != null) {
      world.model.drop(request.text);
    }
    write(
        Map.of(
            "jsonrpc",
            "2.0",
            "method",
            "notifications/cancelled",
            "params",
            Map.of("requestId", id)));
  }

  @Override
  void hangUp() {
    nextLine.complete(null);
  }

  private void write(Map<String, ?> message) {
    CompletableFuture<Line> line = nextLine;
    nextLine = new CompletableFuture<>();
    line.complete(new Line(JSON.valueToTree(message) + "\n", nextLine));
  }

  /** The server writes under a lock, so this is no step: the task must not wait here. */
  private void receive(JsonNode reply) throws IOException {
    Request request = requests.get(reply.get("id").asInt());
    answered(reply.get("id").asInt());
    deliverOrFail(!machine.isDead());
    if (reply.at("/error/message").asText().equals("Internal error")) {
      world.history.fault("a client got an internal error: " + reply.get("id"));
    }
    if (!request.cancelled) {
      reply
          .at("/result/_meta/dev.simmer~1events")
          .forEach(event -> offered(event.at("/payload/id").asText()));
      request.text = String.join("\n", reply.at("/result/content").findValuesAsText("text"));
      world.model.read(request.text, machine);
    }
  }

  private final class Requests extends InputStream {
    private CompletableFuture<Line> next;

    Requests(CompletableFuture<Line> first) {
      next = first;
    }

    @Override
    public int read() {
      throw new UnsupportedOperationException("the server reads in blocks");
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      try {
        machine.await(next);
      } catch (InterruptedException e) {
        throw new IOException(e);
      }
      Line line = next.join();
      if (line == null) {
        return -1;
      }
      next = line.next();
      return new ByteArrayInputStream(line.text().getBytes(UTF_8)).read(into, offset, length);
    }
  }

  private final class Replies extends OutputStream {
    @Override
    public void write(int b) {
      throw new UnsupportedOperationException("the server writes whole lines");
    }

    @Override
    public void write(byte[] line, int offset, int length) throws IOException {
      receive(JSON.readTree(line, offset, length));
    }
  }
}
