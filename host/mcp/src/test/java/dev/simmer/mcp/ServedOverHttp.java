package dev.simmer.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.simmer.host.Host;
import dev.simmer.host.time.ManualClock;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.Principal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.eclipse.jetty.ee11.servlet.FilterHolder;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Servlets on loopback, on a manual clock. A request's bearer token is its user's name. */
@Timeout(180)
abstract class ServedOverHttp {
  static final Map<String, Object> FORMS = Map.of("elicitation", Map.of());
  static final Map<String, Object> YES =
      Map.of("action", "accept", "content", Map.of("approve", true));

  final ManualClock clock = new ManualClock();

  private final BlockingQueue<Job> started = new LinkedBlockingQueue<>();
  private final List<Replica> replicas = new ArrayList<>();

  record Text(String text) {}

  record Work(int seconds) {}

  record Running(HttpCaller.Reply reply, Job job) {}

  /** {@code serving} counts the requests that the servlet has yet to return from. */
  record Replica(Host host, McpServlet servlet, Server server, AtomicInteger serving) {
    HttpCaller as(String user) {
      return as(user, "");
    }

    HttpCaller as(String user, String query) {
      return new HttpCaller(URI.create(origin() + "/mcp" + query), user);
    }

    String origin() {
      return "http://127.0.0.1:" + server.getURI().getPort();
    }

    void stop() throws Exception {
      servlet.close();
      server.stop();
      host.close();
    }
  }

  Replica serve(McpServlet.Builder options) throws Exception {
    return serve(Host.builder(), options);
  }

  Replica serve(Host.Builder builder, McpServlet.Builder options) throws Exception {
    Host host = builder.clock(clock).plugin(this::tools).build();
    McpServlet servlet = options.build(host);
    AtomicInteger serving = new AtomicInteger();
    Filter users =
        (request, response, chain) -> {
          serving.incrementAndGet();
          try {
            chain.doFilter(withUser((HttpServletRequest) request), response);
          } finally {
            serving.decrementAndGet();
          }
        };
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(new ServletHolder(servlet), "/mcp");
    context.addFilter(new FilterHolder(users), "/*", EnumSet.of(DispatcherType.REQUEST));
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.setHandler(context);
    server.start();
    replicas.add(new Replica(host, servlet, server, serving));
    return replicas.get(replicas.size() - 1);
  }

  @AfterEach
  void stopReplicas() throws Exception {
    for (Replica replica : replicas) {
      replica.stop();
    }
  }

  /** Calls a tool that takes {@code seconds}, and waits until it runs. */
  Running start(HttpCaller caller, String tool, int seconds) throws Exception {
    HttpCaller.Reply reply = caller.call(tool, Map.of("seconds", seconds));
    Job job = started.poll(Client.HANG_GUARD.toSeconds(), TimeUnit.SECONDS);
    assertThat(job).as("a running tool").isNotNull();
    clock.advance(Duration.ZERO);
    return new Running(reply, job);
  }

  JsonNode handOff(Running call) throws Exception {
    clock.advance(Duration.ofSeconds(50));
    return call.reply().result();
  }

  /** A client has its reply a moment before the servlet has finished with the request. */
  void advanceAfterReplies(long seconds) {
    Awaitility.await()
        .pollInterval(Duration.ofMillis(2))
        .atMost(Client.HANG_GUARD)
        .until(() -> replicas.stream().allMatch(replica -> replica.serving().get() == 0));
    clock.advance(Duration.ofSeconds(seconds));
  }

  private static HttpServletRequest withUser(HttpServletRequest request) {
    String header = request.getHeader("Authorization");
    return new HttpServletRequestWrapper(request) {
      @Override
      public Principal getUserPrincipal() {
        return header == null ? null : () -> header.substring("Bearer ".length());
      }
    };
  }

  private void tools(Registry registry) {
    registry.addTool(
        ToolSpec.of("echo", "Repeats.", Text.class), (echo, job) -> ToolResult.of(echo.text()));
    registry.addTool(
        ToolSpec.of("deploy", "Needs approval.", Text.class),
        (target, job) -> ToolResult.of("deployed " + target.text()));
    registry.addTool(ToolSpec.of("work", "Takes its time.", Work.class), this::work);
    registry.addTool(
        ToolSpec.of("movable", "Can be resumed.", Work.class),
        (work, job) -> {
          job.checkpoint(Map.of("step", "2"));
          return work(work, job);
        });
    registry.addResumer(
        "movable", (saved, job) -> ToolResult.of("resumed at " + saved.get("step")));
    registry.addHook(
        new ToolHook() {
          @Override
          public Optional<String> question(ToolCall call) {
            return Optional.of("Really?").filter(asked -> call.tool().equals("deploy"));
          }

          @Override
          public boolean needsAnotherApprover(ToolCall call) {
            return "prod".equals(call.arguments().get("text"));
          }
        });
  }

  private ToolResult work(Work work, Job job) throws InterruptedException {
    job.println("BEFORE");
    started.add(job);
    job.sleep(Duration.ofSeconds(work.seconds()));
    job.println("AFTER");
    return ToolResult.of("").withAttachment("report.csv", "text/csv", new byte[] {49});
  }
}
