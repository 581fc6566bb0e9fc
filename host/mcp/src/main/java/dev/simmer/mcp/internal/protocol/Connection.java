package dev.simmer.mcp.internal.protocol;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_REQUEST;

import dev.simmer.host.time.HostClock;
import dev.simmer.mcp.internal.messages.Receipts;
import dev.simmer.mcp.internal.transport.ClientRequests;
import dev.simmer.mcp.internal.transport.Incoming;
import dev.simmer.mcp.internal.transport.MessageReader;
import dev.simmer.mcp.internal.transport.MessageWriter;
import dev.simmer.mcp.internal.transport.ReplyLine;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse.JSONRPCError;
import io.modelcontextprotocol.modern.McpStdio;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.SignalType;
import reactor.core.scheduler.Schedulers;

/**
 * One client's requests in flight. On a pair of streams it replaces the SDK's stdio transport,
 * which answers neither an oversized line nor the requests that came just before the end of input.
 */
public final class Connection {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  /** Each request may take a thread, so a client that reads no replies must be held to a number. */
  private static final int MOST_IN_FLIGHT = 2048;

  private final DualEraServer server;
  private final ClientRequests client = new ClientRequests();
  private final Consumer<JSONRPCNotification> onNotified;
  private final HostClock clock;
  private final WrittenReplies written;
  private final boolean remote;
  private final Map<Object, Exchange> inFlight = new ConcurrentHashMap<>();

  /**
   * Creates a connection that passes each request to {@code server} in the order of arrival, and
   * subscribes to each answer on a worker. {@code onNotified} is told of each notification that has
   * been written.
   */
  Connection(
      DualEraServer server,
      Consumer<JSONRPCNotification> onNotified,
      HostClock clock,
      boolean remote) {
    this.server = server;
    this.onNotified = onNotified;
    this.clock = clock;
    written = new WrittenReplies(clock);
    this.remote = remote;
  }

  /** Reads messages until the end of input, and starts to handle each one as it arrives. */
  void serve(MessageReader reader, MessageWriter writer) throws IOException {
    for (Incoming line; (line = reader.read()) != null; ) {
      if (!(line instanceof Incoming.Batch batch)) {
        handle(line, ReplyLine.single(writer));
      } else if (server.takesBatches()) {
        ReplyLine reply = ReplyLine.batch(writer, batch.messages().size());
        batch.messages().forEach(message -> handle(message, reply));
      } else {
        writer.write(error(null, INVALID_REQUEST, "Only protocol 2025-03-26 has batches."));
      }
    }
  }

  /** Returns the result of the request with which the client opens. */
  public Map<String, Object> open(JSONRPCRequest initialize) {
    return server.open(initialize).orElseThrow();
  }

  /** Starts to handle one message. Only one thread at a time may call this. */
  public void handle(Incoming message, ReplyLine reply) {
    if (message instanceof Incoming.Request request) {
      start(request.request(), reply);
    } else if (message instanceof Incoming.Invalid invalid) {
      reply.respond(invalid.error());
    } else if (message instanceof Incoming.Answer answer) {
      client.answered(answer.id(), answer.result());
      reply.skip();
    } else if (message instanceof Incoming.Notification notice) {
      cancelIfAsked(notice.notification());
      server.notice(notice.notification(), client.through(reply.writer()));
      reply.skip();
    }
  }

  /** Waits, in real time, until every request is answered or {@code limit} has passed. */
  void awaitReplies(Duration limit) {
    List<Exchange> waiting = List.copyOf(inFlight.values());
    CountDownLatch answered = new CountDownLatch(waiting.size());
    waiting.forEach(
        exchange -> {
          var unused = exchange.over.thenRun(answered::countDown);
        });
    try {
      answered.await(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Cancels the requests that are still unanswered. */
  public void abandon() {
    inFlight.values().stream().filter(exchange -> !exchange.sent).forEach(Exchange::giveUp);
    written.acknowledgeAll();
  }

  private void start(JSONRPCRequest request, ReplyLine reply) {
    Optional<Map<String, Object>> opening = server.open(request);
    if (opening.isPresent()) {
      reply.respond(
          Map.of("jsonrpc", JsonRpc.JSONRPC_VERSION, "id", request.id(), "result", opening.get()));
      return;
    }
    Exchange exchange = new Exchange(McpStdio.idKey(request.id()), reply);
    Exchange earlier = inFlight.get(exchange.id);
    if (earlier != null && !earlier.answered.get()) {
      // The error carries no id. If it did, the client would take it for the answer to the earlier
      // request.
      reply.respond(error(null, INVALID_REQUEST, "A request with this id is still in flight."));
      return;
    }
    if (inFlight.size() >= MOST_IN_FLIGHT) {
      reply.respond(
          error(
              request.id(),
              INTERNAL_ERROR,
              MOST_IN_FLIGHT + " requests are unanswered, which is the limit."));
      return;
    }
    written.remove(exchange.id);
    inFlight.put(exchange.id, exchange);
    McpTransportContext context =
        client.through(reply.writer()).addTo(exchange.receipts.addTo(McpTransportContext.EMPTY));
    Flux<JSONRPCMessage> produced = server.handle(request, context);
    // Progress comes on the host's timers, which must not wait for a network.
    Flux<JSONRPCMessage> messages =
        remote ? produced.publishOn(Schedulers.fromExecutor(clock)) : produced;
    Runnable answer =
        () -> {
          if (!exchange.isDisposed()) {
            messages.subscribe(exchange);
          }
        };
    try {
      clock.execute(answer);
    } catch (OutOfMemoryError | RejectedExecutionException noThread) {
      // A timer runs even then, and the request may be the one that stops the runaway command.
      clock.schedule(Duration.ZERO, answer);
    }
  }

  private void cancelIfAsked(JSONRPCNotification notification) {
    if (notification.method().equals("notifications/cancelled")
        && notification.params() instanceof Map<?, ?> params
        && params.get("requestId") != null) {
      Object id = McpStdio.idKey(params.get("requestId"));
      Exchange exchange = inFlight.get(id);
      boolean evenIfAnswered = server.heedsLateCancellation();
      if (exchange != null && (evenIfAnswered || !exchange.answered.get())) {
        exchange.giveUp();
      }
      if (evenIfAnswered) {
        written.remove(id).ifPresent(Receipts::takeBack);
      }
    }
  }

  private static JSONRPCResponse error(@Nullable Object id, int code, String message) {
    return JSONRPCResponse.error(id, new JSONRPCError(code, message));
  }

  /** One request: any notifications about it, and then its response. */
  private final class Exchange extends BaseSubscriber<JSONRPCMessage> {
    final Object id;
    final CompletableFuture<Boolean> over = new CompletableFuture<>();
    final Receipts receipts = new Receipts();
    final ReplyLine reply;
    final AtomicBoolean answered = new AtomicBoolean();
    volatile boolean sent;

    Exchange(Object id, ReplyLine reply) {
      this.id = id;
      this.reply = reply;
    }

    void giveUp() {
      dispose();
      receipts.takeBack();
      skipUnlessAnswered();
    }

    @Override
    protected void hookOnNext(JSONRPCMessage message) {
      // A progress tick can race with the result, and must not follow it.
      if (answered.get() || isDisposed()) {
        return;
      }
      if (message instanceof JSONRPCResponse response) {
        respond(response);
      } else if (message instanceof JSONRPCNotification notification
          && reply.writer().write(message)) {
        onNotified.accept(notification);
      }
    }

    @Override
    protected void hookOnError(Throwable failure) {
      LOG.error("MCP request {} failed", id, failure);
      respond(error(id, INTERNAL_ERROR, "Internal error"));
    }

    @Override
    protected void hookFinally(SignalType signal) {
      skipUnlessAnswered();
    }

    private void respond(JSONRPCResponse response) {
      if (!answered.getAndSet(true)) {
        reply.respond(response, arrived -> finish(arrived && response.error() == null));
      }
    }

    private void skipUnlessAnswered() {
      if (!answered.getAndSet(true)) {
        reply.skip();
        finish(false);
      }
    }

    private void finish(boolean resultArrived) {
      if (resultArrived) {
        written.add(id, receipts);
        sent = true;
      } else {
        receipts.takeBack();
      }
      inFlight.remove(id, this);
      over.complete(true);
    }
  }
}
