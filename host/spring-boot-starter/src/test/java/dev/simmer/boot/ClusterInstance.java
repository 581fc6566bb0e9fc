package dev.simmer.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import tools.jackson.databind.json.JsonMapper;

/**
 * The service that {@link ClusterTest} runs in several JVMs. It prints its port, and then answers
 * {@code POST /OPERATION/USER} until its input ends.
 */
final class ClusterInstance {
  static final JsonMapper JSON = JsonMapper.shared();

  record Work(String name, int millis, boolean ask, boolean checkpoint) {}

  record ListedJob(String id, String status, String question) {}

  /** Notes each start in {@code starts}, which no failover touches. */
  record WorkPlugin(Path starts) implements ToolPlugin, ToolHook {
    @Override
    public void register(Registry registry) {
      registry.addTool(ToolSpec.of("work", "Works in the background.", Work.class), this::start);
      registry.addResumer("work", (saved, job) -> finished(saved.get("name")));
      registry.addHook(this);
    }

    @Override
    public Optional<String> question(ToolCall call) {
      return Optional.of("May it?")
          .filter(text -> Boolean.TRUE.equals(call.arguments().get("ask")));
    }

    private ToolResult start(Work work, Job job) throws IOException, InterruptedException {
      Files.writeString(starts, work.name() + "\n", CREATE, APPEND);
      if (work.checkpoint() && job.checkpoint(Map.of("name", work.name()))) {
        Files.writeString(starts, "saved " + work.name() + "\n", APPEND);
      }
      job.handOff();
      job.sleep(Duration.ofMillis(work.millis()));
      return finished(work.name());
    }

    private static ToolResult finished(String name) {
      return ToolResult.of("finished <" + name + ">");
    }
  }

  private ClusterInstance() {}

  public static void main(String[] arguments) throws IOException {
    EchoModel model = new EchoModel();
    // A reply takes a while, so that signals find turns under way and messages waiting.
    model.beforeAnswer =
        prompt -> {
          model.prompts.clear();
          if (prompt.getUserMessage().getText().contains("talker")) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(150));
          }
        };
    ReplyListener noting =
        reply ->
            Files.writeString(
                Path.of(arguments[2]),
                reply.key().orElse("wake") + " " + reply.id() + "\n",
                APPEND);
    TestService service =
        new TestService(
            arguments[0],
            context -> {
              context.registerBean(EchoModel.class, () -> model);
              context.registerBean(ReplyListener.class, () -> noting);
              context.registerBean(WorkPlugin.class, () -> new WorkPlugin(Path.of(arguments[1])));
              context.registerShutdownHook();
            },
            "simmer.chat.drain-timeout=2s",
            "simmer.chat.idle-timeout=2s");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> serve(service.conversations(), exchange));
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    System.out.println(server.getAddress().getPort());
    var unused = System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }

  private static void serve(Conversations conversations, HttpExchange exchange) throws IOException {
    try (exchange) {
      String[] path = exchange.getRequestURI().getPath().split("/", -1);
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      String answer;
      int status = 200;
      try {
        answer = JSON.writeValueAsString(act(conversations.get(path[2], "main"), path[1], body));
      } catch (RuntimeException e) {
        status = 503;
        answer = e.toString();
      }
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(answer.getBytes(UTF_8));
    }
  }

  private static Object act(Chat chat, String operation, String argument) {
    return switch (operation) {
      case "send" -> chat.send(argument).join();
      case "tell" -> {
        String[] keyAndText = argument.split(" ", 2);
        yield chat.send(keyAndText[1], keyAndText[0]).isDone();
      }
      case "approve" -> chat.approve(argument);
      case "background" -> chat.background(argument);
      case "history" -> chat.history();
      default ->
          chat.jobs().stream()
              .map(
                  job ->
                      new ListedJob(
                          job.id(),
                          job.status().toString(),
                          job.approval().map(approval -> approval.text()).orElse("")))
              .toList();
    };
  }
}
