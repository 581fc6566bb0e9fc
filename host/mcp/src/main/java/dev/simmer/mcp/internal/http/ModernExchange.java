package dev.simmer.mcp.internal.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.simmer.host.time.HostClock;
import dev.simmer.mcp.internal.messages.Receipts;
import dev.simmer.mcp.internal.protocol.DualEraServer;
import dev.simmer.mcp.internal.protocol.SessionServer;
import dev.simmer.mcp.internal.tasks.TasksFeature;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import io.modelcontextprotocol.server.transport.ServerHttpHeaderValidator;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Serves one request of protocol 2026-07-28 through the SDK's servlet. */
final class ModernExchange implements McpRequestManager {
  /**
   * A client cancels a call by closing its connection, which only a write can discover. So a call
   * that takes longer than this becomes a stream, on which something is written this often.
   */
  private static final Duration PULSE = Duration.ofSeconds(1);

  private final Visit visit;
  private final Supplier<HostedSession> session;
  private final TasksFeature tasks;
  private final HostClock clock;
  private final Receipts receipts = new Receipts();
  private volatile boolean hasResult;

  ModernExchange(
      Visit visit, Supplier<HostedSession> session, CompletableFuture<?> closing, HostClock clock) {
    this.visit = visit;
    this.session = session;
    this.clock = clock;
    tasks = new TasksFeature(visit.sessions::task, closing);
  }

  void serve(ReadRequest request) throws IOException, ServletException {
    boolean arrived = false;
    try {
      HttpServletMcpTransport.builder(this)
          .jsonMapper(SessionServer.mapper())
          .httpHeaderValidator(ServerHttpHeaderValidator.NOOP)
          .maxRequestSize(Integer.MAX_VALUE)
          .keepAliveInterval(PULSE)
          .build()
          .service(request, visit.response);
      arrived = !request.isAsyncStarted() && hasResult && !visit.response.getWriter().checkError();
    } finally {
      if (arrived) {
        receipts.acknowledge();
      } else {
        receipts.takeBack();
      }
    }
  }

  /** Serves {@code subscriptions/listen}, whose stream outlives the request's thread. */
  @Override
  public Mono<McpTransportResponse> handle(McpTransportContext context, JSONRPCRequest request) {
    return withoutSession(context, request)
        .map(
            response ->
                response instanceof McpTransportResponse.Streaming stream
                    ? listen(stream.messages())
                    : response);
  }

  /** Serves every other request. */
  @Override
  public Mono<McpTransportResponse> handleBlocking(
      McpTransportContext context, JSONRPCRequest request) {
    CompletableFuture<McpTransportResponse> response =
        respond(receipts.addTo(context), request).toFuture();
    McpTransportResponse slow =
        McpTransportResponse.streaming(
            Mono.fromFuture(response).flatMapMany(DualEraServer::messages));
    return Mono.just(
        watched(response.copy().completeOnTimeout(slow, PULSE.toMillis(), MILLISECONDS).join()));
  }

  @Override
  public Mono<Void> handleNotification(McpTransportContext context, JSONRPCNotification notice) {
    return Mono.empty();
  }

  private Mono<McpTransportResponse> respond(McpTransportContext context, JSONRPCRequest request) {
    boolean isCall = request.method().equals("tools/call");
    if (isCall) {
      visit.countAsCall();
    } else if (!request.method().matches("tools/list|server/discover")) {
      return withoutSession(context, request);
    }
    DualEraServer server = session.get().use(visit, isCall).newServer();
    Optional<Map<String, Object>> opening = server.open(request);
    return opening.isPresent()
        ? Mono.just(
            McpTransportResponse.result(JSONRPCResponse.result(request.id(), opening.get())))
        : server.respond(request, context);
  }

  private Mono<McpTransportResponse> withoutSession(
      McpTransportContext context, JSONRPCRequest request) {
    return SessionServer.sdkServer(tasks).build().handle(context, request);
  }

  private McpTransportResponse listen(Flux<JSONRPCMessage> messages) {
    visit.allowance.beginCall();
    Runnable uncount = once(visit.allowance::endCall);
    visit.atEnd(
        () -> {
          if (!visit.request.isAsyncStarted()) {
            uncount.run();
          }
        });
    return McpTransportResponse.streaming(
        messages
            .publishOn(Schedulers.fromExecutor(clock))
            .doOnNext(
                message -> {
                  if (message instanceof JSONRPCNotification notification) {
                    tasks.notified(notification);
                  }
                })
            .doFinally(signal -> uncount.run()));
  }

  private static Runnable once(Runnable action) {
    CompletableFuture<Boolean> ran = new CompletableFuture<>();
    var unused = ran.thenRun(action);
    return () -> ran.complete(true);
  }

  private McpTransportResponse watched(McpTransportResponse response) {
    if (response instanceof McpTransportResponse.Streaming stream) {
      // Progress comes on the host's timers, which must not wait for a network.
      return McpTransportResponse.streaming(
          stream.messages().publishOn(Schedulers.fromExecutor(clock)).doOnNext(this::note));
    }
    hasResult = response instanceof McpTransportResponse.Result;
    return response;
  }

  private void note(JSONRPCMessage message) {
    if (message instanceof JSONRPCResponse response && response.error() == null) {
      hasResult = true;
    }
  }
}
