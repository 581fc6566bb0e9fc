package dev.simmer.mcp.internal.protocol;

import com.google.common.base.Suppliers;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.mcp.internal.companion.Wakes;
import dev.simmer.mcp.internal.tasks.SessionAccess;
import dev.simmer.mcp.internal.tasks.SessionTasks;
import dev.simmer.mcp.internal.tasks.TasksFeature;
import dev.simmer.mcp.internal.transport.Json;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.McpSchema.Implementation;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Puts together the parts that serve one session, on any transport. */
public final class SessionServer {
  /**
   * What an endpoint does for its clients.
   *
   * @param remote whether they are reached over a network, where a write may stall and a proxy may
   *     cut a long request
   */
  public record Options(
      boolean fitCallLimit,
      boolean followRoots,
      boolean remote,
      List<String> experimental,
      UnaskedApprovals unasked) {}

  private final Host host;
  private final Session session;
  private final Wakes wakes;
  private final Options options;
  private final Roots roots;
  private final SessionTasks tasks;
  private final ToolCalls calls;
  private final CompletableFuture<Boolean> closing = new CompletableFuture<>();

  /** Built for the first request that needs it, so that the opening does not wait for the SDK. */
  private final Supplier<McpServer> shared = Suppliers.memoize(this::newSdkServer);

  public SessionServer(
      Host host, Session session, Wakes wakes, SessionAccess access, Options options) {
    this.host = host;
    this.session = session;
    this.wakes = wakes;
    this.options = options;
    roots = new Roots(session, host.clock(), options.followRoots());
    // A task hides the notice, and with it the job's id. A companion does the same work without.
    tasks = new SessionTasks(host, session, access, !wakes.arePromised());
    calls = new ToolCalls(session, host.clock(), tasks, roots, wakes, options.unasked());
  }

  /** Starts the SDK's server for protocol 2026-07-28, with tasks and as yet no tools. */
  public static McpServer.Builder sdkServer(TasksFeature tasks) {
    return McpServer.builder()
        .serverInfo(Implementation.builder(DualEraServer.NAME, Host.version()).build())
        .supportedVersions(List.of(DualEraServer.MODERN_VERSION))
        .jsonMapper(mapper())
        .requestStateCodec(new PlainRequestState())
        .feature(tasks)
        .subscriptions(tasks);
  }

  public static McpJsonMapper mapper() {
    return new JacksonMcpJsonMapper(Json.mapper());
  }

  public SessionTasks tasks() {
    return tasks;
  }

  /** Returns a server for one client. */
  public DualEraServer newServer() {
    return new DualEraServer(
        method -> method.equals(TasksFeature.LISTEN) ? newSdkServer() : shared.get(),
        new ClientFit(session, wakes, options),
        roots);
  }

  /** Returns a connection for one client. */
  public Connection connect() {
    return new Connection(
        newServer(),
        notification -> newTasksFeature().notified(notification),
        host.clock(),
        options.remote());
  }

  /** Ends the subscriptions, and lets calls start that were waiting for the client's roots. */
  void stopWaitingForClient() {
    roots.stopWaiting();
    closing.complete(true);
  }

  /** Aborts every call that has no result yet, and any that is only now starting. */
  public void abortCalls() {
    calls.abortAll();
  }

  private McpServer newSdkServer() {
    return sdkServer(newTasksFeature()).feature(new SessionTools(session, mapper(), calls)).build();
  }

  private TasksFeature newTasksFeature() {
    return new TasksFeature(tasks::find, closing);
  }

  /**
   * Replaces the SDK's default codec, whose cryptography slows start-up. A state here is only a
   * random key to what the session keeps, so changing it can do no more than fail the request.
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
