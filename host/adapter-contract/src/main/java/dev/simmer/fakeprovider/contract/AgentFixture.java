package dev.simmer.fakeprovider.contract;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import dev.simmer.fakeprovider.Exchange;
import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.fakeprovider.Reply;
import dev.simmer.fakeprovider.SettlingClock;
import dev.simmer.host.Conversation;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.ttl.CacheRetention;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A real host and a framework's real client, against the fake provider on a manual clock. */
@Timeout(180)
@SuppressWarnings("NullAway.Init") // Each test begins by opening an agent.
public abstract class AgentFixture {
  /**
   * What a build prints. A template engine would fail on this text, so a test notices if output is
   * treated as a template.
   */
  static final String OUTPUT = "BUILD-OK {{missing}} {name} $1";

  static final String SECTION = "Never poll.";

  final SettlingClock clock = new SettlingClock();
  final List<String> builders = new CopyOnWriteArrayList<>();
  final Configuration.Builder settings = Configuration.builder().environment(Map.of());
  FakeProvider provider;
  Session session;
  Conversation conversation;
  List<String> replies;
  private Host host;

  /** The body of the application's slow tool. */
  public interface Build {
    /** Works for that many seconds, or throws if they are negative. */
    String run(int seconds, String sessionId) throws InterruptedException;
  }

  /** Wraps a {@code @Tool} method {@code build(int seconds)} that passes on the session's id. */
  protected abstract ToolPlugin wrap(Build build);

  /** Assembles an agent with a chat memory. */
  protected abstract Conversation assemble(AgentSetup setup);

  /** Returns whether the client is Anthropic's rather than OpenAI's. */
  protected abstract boolean isAnthropic();

  /** Returns whether the client passes on which tier of the cache was written. */
  protected boolean reportsTier() {
    return isAnthropic();
  }

  @BeforeEach
  final void startProvider() throws IOException {
    provider = FakeProvider.start(clock::now);
  }

  @AfterEach
  final void closeAll() {
    if (host != null) {
      host.close();
    }
    provider.close();
  }

  final Session.Builder newSession() {
    host =
        Host.builder()
            .clock(clock)
            .configuration(settings.build())
            .plugin(wrap(this::build))
            .plugin(registry -> registry.addPromptSection(context -> SECTION))
            .build();
    return host.newSession();
  }

  final void open(boolean keepsWarm) {
    open(newSession(), keepsWarm, CacheRetention.SHORT);
  }

  final void open(Session.Builder builder, boolean keepsWarm, CacheRetention retention) {
    session = builder.open();
    AgentSetup setup = new AgentSetup(provider.url());
    setup.session = session;
    setup.keepsWarm = keepsWarm;
    setup.retention = retention;
    replies = setup.replies;
    conversation = assemble(setup);
  }

  /** Plays a turn in which the model starts a build, which is handed off 270 s later. */
  final void handOffBuildOf(int seconds) throws Exception {
    int before = builders.size();
    provider.script(callToBuild(seconds), Reply.text("Waiting."));
    Future<?> turn = inBackground(() -> conversation.send("Build it."));
    waitUntil(() -> builders.size() > before || turn.isDone());
    pass(270);
    turn.get();
  }

  final void pass(int seconds) throws InterruptedException {
    clock.advance(Duration.ofSeconds(seconds));
  }

  final List<Long> refreshTimes() {
    return provider.exchanges().stream()
        .filter(Exchange::isRefresh)
        .map(exchange -> exchange.time().toSeconds())
        .toList();
  }

  /** Returns the messages of the last request, which is what the model finds in the memory. */
  final List<String> lastMessages() {
    List<Exchange> all = provider.exchanges();
    return all.get(all.size() - 1).messages();
  }

  static Reply callToBuild(int seconds) {
    return Reply.toolCall("build", "{\"seconds\":" + seconds + "}");
  }

  static Future<?> inBackground(Runnable work) {
    FutureTask<Boolean> task = new FutureTask<>(work, true);
    new Thread(task).start();
    return task;
  }

  static void waitUntil(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofMinutes(2)).until(condition);
  }

  private String build(int seconds, String sessionId) throws InterruptedException {
    builders.add(requireNonNull(sessionId));
    if (seconds < 0) {
      throw new IllegalArgumentException("time runs forwards");
    }
    clock.await(new CompletableFuture<>(), Duration.ofSeconds(seconds));
    return OUTPUT;
  }
}
