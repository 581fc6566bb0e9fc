package dev.simmer.mcpclient;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One server, which is started whenever a request finds it not running. A request fails only with a
 * {@link ToolException}, and an interrupt cancels it.
 */
final class RemoteServer {
  private interface Request<T> {
    T on(Connection connection) throws IOException, InterruptedException;
  }

  private final ServerEntry entry;
  private final Credentials credentials;
  private final Duration startLimit;

  /** Held through a start. It is no monitor, so that a call which waits for it can be stopped. */
  private final ReentrantLock starting = new ReentrantLock();

  @GuardedBy("starting")
  private @Nullable Connection connection;

  @GuardedBy("starting")
  private boolean closed;

  RemoteServer(ServerEntry entry, Credentials credentials, Duration startLimit) {
    this.entry = entry;
    this.credentials = credentials;
    this.startLimit = startLimit;
  }

  String name() {
    return entry.name();
  }

  /** Returns the tools that the file leaves turned on, by name. */
  List<RemoteTool> tools() throws InterruptedException {
    return request(this::list).stream().filter(tool -> entry.offers().test(tool.name())).toList();
  }

  ToolResult call(RemoteTool tool, Map<String, Object> arguments, Job job)
      throws InterruptedException {
    return Results.of(request(open -> new RemoteCall(open, tool, job).run(arguments)), credentials);
  }

  private List<RemoteTool> list(Connection open) throws IOException, InterruptedException {
    StartLimit limit = new StartLimit(startLimit);
    Map<String, RemoteTool> tools = new TreeMap<>();
    Set<String> cursors = new HashSet<>();
    ObjectNode params = Json.object();
    while (true) {
      JsonNode page = open.ask("tools/list", params, limit);
      int before = tools.size();
      for (JsonNode listed : page.path("tools")) {
        RemoteTool tool = new RemoteTool(listed);
        tools.putIfAbsent(tool.name(), tool);
      }
      String cursor = page.path("nextCursor").asText("");
      if (cursor.isEmpty() || (!cursors.add(cursor) && tools.size() == before)) {
        return List.copyOf(tools.values());
      }
      params.put("cursor", cursor);
    }
  }

  private <T> T request(Request<T> request) throws InterruptedException {
    Connection open = connection();
    try {
      try {
        return request.on(open);
      } catch (ServerEndpoint.SessionExpired e) {
        // Only a request that the server is known not to have run may be sent again.
        open = connection();
        return request.on(open);
      }
    } catch (ServerError e) {
      throw problem("answered with " + e.getMessage());
    } catch (IOException e) {
      throw problem(
          "failed during the call, which may or may not have taken effect. The next call will start"
              + " it again if need be. The cause: "
              + explain(e, open));
    }
  }

  private Connection connection() throws InterruptedException {
    starting.lockInterruptibly();
    try {
      if (closed) {
        throw problem("has been shut down.");
      }
      if (connection == null || !connection.transport().isOpen()) {
        disconnect();
        connection = start();
      }
      return connection;
    } finally {
      starting.unlock();
    }
  }

  private Connection start() throws InterruptedException {
    Connection started;
    try {
      started = new Connection(entry);
    } catch (IOException | IllegalArgumentException e) {
      throw problem("did not start: " + e.getMessage());
    }
    boolean greeted = false;
    try {
      started.greet(new StartLimit(startLimit));
      greeted = true;
      return started;
    } catch (IOException e) {
      throw problem("did not start: " + explain(e, started));
    } finally {
      if (!greeted) {
        started.transport().close();
      }
    }
  }

  private static String explain(IOException failure, Connection connection) {
    return requireNonNullElse(failure.getMessage(), failure.toString())
        + connection.transport().lastWords();
  }

  private ToolException problem(String what) {
    return new ToolException("The MCP server " + name() + " " + credentials.maskAll(what));
  }

  /** Ends the server, and lets no further request start. */
  void close() {
    starting.lock();
    try {
      closed = true;
      disconnect();
    } finally {
      starting.unlock();
    }
  }

  @GuardedBy("starting")
  private void disconnect() {
    if (connection != null) {
      connection.transport().close();
      connection = null;
    }
  }
}
