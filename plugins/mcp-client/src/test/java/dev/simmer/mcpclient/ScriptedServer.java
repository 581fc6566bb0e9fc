package dev.simmer.mcpclient;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * An MCP server on loopback whose calls the test answers. Over stdio the plugin starts a real
 * process, a few lines of bash that relay to this object.
 */
final class ScriptedServer implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final String RELAY =
      """
      echo 'A banner, which is not a message'
      exec 3<>"/dev/tcp/$0/$1" || exit 2
      cat <&0 >&3 & up=$!
      cat <&3 & down=$!
      wait -n
      kill $up $down 2>/dev/null
      echo "Giving up" >&2
      exit 3
      """;

  /** A message from the client, and the way back to it, which is false once it has hung up. */
  record Message(String line, JsonNode json, Predicate<String> back) {
    void answer(String result) {
      send("'id':" + json.get("id") + ",'result':" + result);
    }

    void answerText(String text) {
      answer("{'content':[{'type':'text','text':'" + text + "'}]}");
    }

    void refuse(int code, String message) {
      send("'id':" + json.get("id") + ",'error':{'code':" + code + ",'message':'" + message + "'}");
    }

    /** Returns whether the client was still there. */
    boolean progress(String fields) {
      JsonNode token = json.at("/params/_meta/progressToken");
      return send(
          "'method':'notifications/progress','params':{'progressToken':%s,%s}"
              .formatted(token, fields));
    }

    boolean send(String fields) {
      return back.test(("{'jsonrpc':'2.0'," + fields + "}").replace('\'', '"'));
    }
  }

  final List<Message> received = new CopyOnWriteArrayList<>();
  final List<Headers> headers = new CopyOnWriteArrayList<>();
  final AtomicInteger greetings = new AtomicInteger();

  /** Each is listed on a page of its own. */
  volatile List<String> tools = List.of("{'name':'work','inputSchema':{'type':'object'}}");

  /** If set, every page of tools names this as the next one. */
  volatile String stuckCursor;

  /** Sees each HTTP request first, and returns whether it has answered it. */
  volatile Front front = (exchange, request) -> false;

  interface Front {
    boolean answers(HttpExchange exchange, JsonNode request) throws IOException;
  }

  private final Link link;
  private final BlockingQueue<Message> calls = new LinkedBlockingQueue<>();
  private final List<AutoCloseable> open = new CopyOnWriteArrayList<>();
  private volatile String session = "none";
  private int port;

  ScriptedServer(Link link) throws IOException {
    this.link = link;
    start();
  }

  /** Returns this server's entry for a list of servers. */
  Map<String, Object> entry() {
    String host = LOOPBACK.getHostAddress();
    return link.isHttp()
        ? Map.of("url", url(), "headers", Map.of("Authorization", "Bearer ${TEST_PASS:-none}"))
        : Map.of("command", "bash", "args", List.of("-c", RELAY, host, port));
  }

  String url() {
    return "http://" + LOOPBACK.getHostAddress() + ":" + port + "/v1/mcp?team=a";
  }

  /** Returns the next request to call a tool, or about a task. */
  Message nextCall() throws InterruptedException {
    Message call = calls.poll(1, MINUTES);
    assertThat(call).as("a call").isNotNull();
    return call;
  }

  void forgetSession() {
    session = "none";
  }

  /** Listens, on the same port as before if it has been closed. */
  void start() throws IOException {
    forgetSession();
    if (link.isHttp()) {
      HttpServer http = HttpServer.create(new InetSocketAddress(LOOPBACK, port), 0);
      http.createContext("/v1/mcp", this::serve);
      http.start();
      port = http.getAddress().getPort();
      open.add(() -> http.stop(0));
    } else {
      ServerSocket listener = new ServerSocket(port, 0, LOOPBACK);
      port = listener.getLocalPort();
      Thread acceptor = inBackground(() -> accept(listener));
      open.add(listener);
      open.add(acceptor::join);
    }
  }

  private void accept(ServerSocket listener) throws IOException {
    while (true) {
      Socket socket = listener.accept();
      open.add(socket);
      inBackground(() -> serve(socket));
    }
  }

  private void serve(Socket socket) throws IOException {
    PrintStream out = new PrintStream(socket.getOutputStream(), true, UTF_8);
    BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      handle(new Message(line, JSON.readTree(line), reply -> print(out, reply + "\n")));
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    headers.add(exchange.getRequestHeaders());
    String line = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    JsonNode json = JSON.readTree(line);
    if (front.answers(exchange, json)) {
      exchange.close();
      return;
    }
    boolean greeting = json.path("method").asText().equals("initialize");
    if (greeting && !link.isModern()) {
      session = "session-" + greetings.get();
      exchange.getResponseHeaders().add("Mcp-Session-Id", session);
    }
    int status = status(exchange, greeting, json);
    if (status != 200) {
      received.add(new Message(line, json, reply -> false));
      exchange.sendResponseHeaders(status, -1);
      exchange.close();
      return;
    }
    exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    PrintStream out = new PrintStream(exchange.getResponseBody(), true, UTF_8);
    handle(
        new Message(
            line,
            json,
            reply -> {
              boolean sent = print(out, "event: message\ndata: " + reply + "\n\n");
              if (!reply.contains("\"method\"")) {
                exchange.close();
              }
              return sent;
            }));
  }

  private int status(HttpExchange exchange, boolean greeting, JsonNode json) {
    if (!exchange.getRequestMethod().equals("POST")) {
      return 405;
    }
    if (!"team=a".equals(exchange.getRequestURI().getQuery()) || (greeting && link.isModern())) {
      return 400;
    }
    if (!link.isModern()
        && !greeting
        && !session.equals(exchange.getRequestHeaders().getFirst("Mcp-Session-Id"))) {
      return 404;
    }
    return json.has("id") && json.has("method") ? 200 : 202;
  }

  private void handle(Message message) {
    received.add(message);
    if (!message.json().has("id") || !message.json().has("method")) {
      return;
    }
    JsonNode params = message.json().path("params");
    if (params.path("_meta").has("io.modelcontextprotocol/protocolVersion") != link.isModern()) {
      message.refuse(-32602, "Wrong protocol");
      return;
    }
    switch (message.json().get("method").asText()) {
      case "initialize" -> greet(message, "'protocolVersion':'2025-06-18'");
      case "server/discover" ->
          greet(message, "'supportedVersions':['2026-07-28'],'ttlMs':0,'cacheScope':'private'");
      case "tools/list" -> list(message, params.path("cursor").asInt());
      case "tools/call", "tasks/get", "tasks/result", "tasks/cancel" -> calls.add(message);
      default -> message.refuse(-32601, "Method not found");
    }
  }

  private void greet(Message message, String fields) {
    greetings.incrementAndGet();
    message.answer("{" + fields + ",'capabilities':{'tools':{}}}");
  }

  private void list(Message message, int page) {
    String next = stuckCursor == null && page + 1 < tools.size() ? "" + (page + 1) : stuckCursor;
    message.answer(
        "{'tools':["
            + tools.get(page)
            + "]"
            + (link.isModern() ? ",'ttlMs':0,'cacheScope':'private'" : "")
            + (next == null ? "}" : ",'nextCursor':'" + next + "'}"));
  }

  private static boolean print(PrintStream out, String text) {
    out.print(text);
    return !out.checkError();
  }

  private interface Work {
    void run() throws IOException;
  }

  private static Thread inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // That is how the thread is told to end.
              }
            });
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Dies without a word to its clients. */
  @Override
  public void close() {
    while (!open.isEmpty()) {
      try {
        open.remove(0).close();
      } catch (Exception e) {
        throw new UncheckedIOException(new IOException(e));
      }
    }
  }
}
