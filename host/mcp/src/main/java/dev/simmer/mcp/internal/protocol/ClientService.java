package dev.simmer.mcp.internal.protocol;

import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.mcp.internal.companion.Wakes;
import dev.simmer.mcp.internal.tasks.TasksFeature;
import dev.simmer.mcp.internal.transport.ClientRequests;
import dev.simmer.mcp.internal.transport.Json;
import dev.simmer.mcp.internal.transport.MessageReader;
import dev.simmer.mcp.internal.transport.MessageWriter;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.McpSchema.Implementation;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;

/** Puts together the parts that serve one client. */
public record ClientService(
    boolean fitCallLimit,
    boolean followRoots,
    List<String> experimental,
    UnaskedApprovals unasked) {
  /**
   * How long calls may go on after the end of input. It lets a quick call finish when a script
   * pipes in one request and closes the pipe.
   */
  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(1);

  private static final Duration TIME_TO_STOP = Duration.ofSeconds(5);

  /** Serves the client until {@code in} ends. */
  public void serve(Host host, Session session, Wakes wakes, InputStream in, OutputStream out)
      throws IOException {
    MessageWriter writer = new MessageWriter(out);
    ClientRequests client = new ClientRequests(writer);
    ClientFit fit = new ClientFit(session, fitCallLimit, wakes, experimental);
    Roots roots = new Roots(session, host.clock(), client, followRoots);
    TasksFeature tasks = new TasksFeature(session, host.clock(), fit.offersTasks());
    ToolCalls calls = new ToolCalls(session, host.clock(), tasks, client, roots, wakes, unasked);
    DualEraServer server = new DualEraServer(() -> sdkServer(session, calls, tasks), fit, roots);
    Connection connection = new Connection(server, client, tasks::notified, host.clock(), writer);
    try {
      connection.serve(new MessageReader(in, host.maxMessageBytes()));
      roots.stopWaiting();
      server.endSubscriptions();
      connection.awaitReplies(TIME_TO_FINISH);
      calls.abortAll();
      connection.awaitReplies(TIME_TO_STOP);
    } finally {
      connection.abandon();
      tasks.abandon();
    }
  }

  private static McpServer sdkServer(Session session, ToolCalls calls, TasksFeature tasks) {
    McpJsonMapper mapper = new JacksonMcpJsonMapper(Json.mapper());
    return McpServer.builder()
        .serverInfo(Implementation.builder(DualEraServer.NAME, Host.version()).build())
        .supportedVersions(List.of(DualEraServer.MODERN_VERSION))
        .jsonMapper(mapper)
        .requestStateCodec(new PlainRequestState())
        .feature(new SessionTools(session, mapper, calls))
        .feature(tasks)
        .subscriptions(tasks)
        .build();
  }

  /**
   * Replaces the SDK's default codec, whose cryptography slows start-up. A state here is only a
   * random key to what the server keeps, so changing it can do no more than fail the request.
   */
  private static final class PlainRequestState implements RequestStateCodec {
    @Override
    public String seal(McpRequestContext context, String state) {
      return state;
    }

    @Override
    public String open(McpRequestContext context, String sealed) {
      return sealed;
    }
  }
}
