package dev.simmer.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.time.ManualClock;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.sdk.ToolSpec.Trait;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** An endpoint in this JVM, on a manual clock, with a call limit of 50 s and a few plain tools. */
abstract class ServedSession {
  final ManualClock clock = new ManualClock();
  Session session;
  Client client;

  private final BlockingQueue<Job> started = new LinkedBlockingQueue<>();
  private Host host;
  private FutureTask<Void> server;

  record Echo(String text) {}

  record Work(int seconds) {}

  record Running(int requestId, Job job) {}

  @BeforeEach
  void serve() throws Exception {
    serve(Configuration.builder());
  }

  void serve(Configuration.Builder settings) throws Exception {
    host = newHost().clock(clock).configuration(settings.build()).plugin(this::tools).build();
    session = newSession(host).callLimit(Duration.ofSeconds(50)).open();
    Pipe requests = Pipe.open();
    Pipe replies = Pipe.open();
    client =
        new Client(
            Channels.newInputStream(replies.source()), Channels.newOutputStream(requests.sink()));
    server =
        new FutureTask<>(
            () -> {
              try (OutputStream out = Channels.newOutputStream(replies.sink())) {
                endpoint().serve(host, session, Channels.newInputStream(requests.source()), out);
              }
              return null;
            });
    new Thread(server).start();
  }

  Host.Builder newHost() {
    return Host.builder();
  }

  Session.Builder newSession(Host opener) {
    return opener.newSession();
  }

  McpEndpoint.Builder endpoint() {
    return McpEndpoint.builder();
  }

  /** Lets a test class add tools and hooks of its own. */
  void extend(Registry registry) {}

  @AfterEach
  void everyMessageWasExpected() throws Exception {
    try {
      client.hangUp();
      server.get();
      assertThat(client.unread()).isEmpty();
    } finally {
      host.close();
    }
  }

  /** Calls a tool that takes {@code seconds}, and waits until it runs. */
  Running start(String tool, int seconds) throws Exception {
    return running(client.startCall(tool, Map.of("seconds", seconds)));
  }

  Running running(int requestId) throws InterruptedException {
    Job job = started.poll(Client.HANG_GUARD.toSeconds(), TimeUnit.SECONDS);
    assertThat(job).as("a running tool").isNotNull();
    advance(0);
    return new Running(requestId, job);
  }

  void advance(long seconds) {
    clock.advance(Duration.ofSeconds(seconds));
  }

  JobStatus status(Running call) {
    return session.extensionContext().job(call.job().id()).status();
  }

  String echo(String text) throws Exception {
    return Client.text(client.call("echo", Map.of("text", text)));
  }

  private void tools(Registry registry) {
    extend(registry);
    registry.addPromptSection(context -> "Mind the gap.");
    registry.addTool(
        ToolSpec.builder("echo", "Repeats.", Echo.class)
            .traits(Trait.READ_ONLY, Trait.CLOSED_WORLD)
            .build(),
        (echo, job) -> ToolResult.of(echo.text()).withDetail("length", echo.text().length()));
    registry.addTool(ToolSpec.of("work", "Takes its time.", Work.class), this::work);
    registry.addTool(
        ToolSpec.builder("limited", "Is killed after a minute.", Work.class)
            .timing(work -> Timing.standard().killAfter(Duration.ofMinutes(1)))
            .traits(Trait.NON_DESTRUCTIVE, Trait.IDEMPOTENT)
            .build(),
        this::work);
    registry.addTool(
        ToolSpec.of("serve", "Goes to the background.", Work.class),
        (work, job) -> {
          job.handOff();
          return work(work, job);
        });
  }

  private ToolResult work(Work work, Job job) throws InterruptedException {
    job.println("BEFORE");
    started.add(job);
    job.sleep(Duration.ofSeconds(work.seconds()));
    job.println("AFTER");
    return ToolResult.of("");
  }
}
