package dev.simmer.fakeprovider.contract;

import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.fakeprovider.Reply;
import dev.simmer.fakeprovider.SettlingClock;
import dev.simmer.host.Conversation;
import dev.simmer.host.Host;
import dev.simmer.host.config.Configuration;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** An adapter's agent with the {@link Workshop}'s tools, whose host can be restarted. */
@SuppressWarnings("NullAway.Init") // Each test starts the agent.
final class Agent implements AutoCloseable {
  static final String SUMMARY = "This is what happened so far.";

  final Workshop workshop = new Workshop();
  final AgentSetup setup;

  private final FakeProvider provider;
  private final SettlingClock clock;
  private final Function<AgentSetup, Conversation> adapter;
  private Host host;
  private Conversation conversation;

  Agent(FakeProvider provider, SettlingClock clock, Function<AgentSetup, Conversation> adapter) {
    this.provider = provider;
    this.clock = clock;
    this.adapter = adapter;
    setup = new AgentSetup(provider.url());
    setup.system = "You run a workshop.";
    // This model binds its thinking to all that came before.
    setup.anthropicModel = "claude-opus-5-5";
    provider.whenAsked("Summarize this conversation", Reply.text(SUMMARY));
  }

  /** Starts a new host, with the setup and the tools as they are now. The memory stays. */
  void start() {
    close();
    Configuration settings = Configuration.builder().environment(Map.of()).build();
    host = Host.builder().clock(clock).configuration(settings).plugin(workshop).build();
    setup.session = host.newSession().id("workshop").open();
    reassemble();
  }

  /** Replaces all of the adapter's objects, while the session's jobs run on. */
  void reassemble() {
    conversation = adapter.apply(setup);
  }

  /** Plays a user's turn, with as much time as it takes, and returns what it threw. */
  Optional<Throwable> send(String message) throws InterruptedException {
    CompletableFuture<Optional<Throwable>> turn = new CompletableFuture<>();
    clock.execute(() -> turn.complete(failureOf(message)));
    clock.advanceUntil(turn);
    return turn.join();
  }

  /**
   * Plays a turn in which only a timeout can end the wait for the provider. Time moves on here
   * while a request is under way, which it does not in {@link #send}.
   */
  Optional<Throwable> sendThroughSilence(String message) throws InterruptedException {
    int before = provider.exchanges().size();
    var turn =
        CompletableFuture.supplyAsync(() -> failureOf(message), task -> new Thread(task).start());
    AgentFixture.waitUntil(() -> turn.isDone() || provider.exchanges().size() > before);
    for (int step = 0; step < 150 && !turn.isDone(); step++) {
      // Once the five minutes of silence are up, a retry must have real time to be answered.
      boolean silent = step < 5;
      Thread.sleep(silent ? 5 : 10L * step);
      clock.advance(Duration.ofSeconds(silent ? 60 : 20));
    }
    return turn.orTimeout(10, TimeUnit.SECONDS).join();
  }

  /** Plays a user's turn, and returns the reply. */
  String ask(String message) throws InterruptedException {
    send(message)
        .ifPresent(
            failure -> {
              throw new AssertionError("the turn failed", failure);
            });
    return setup.replies.get(setup.replies.size() - 1);
  }

  List<String> stored() {
    return setup.stored.get();
  }

  private Optional<Throwable> failureOf(String message) {
    try {
      conversation.send(message);
      return Optional.empty();
    } catch (RuntimeException | Error e) {
      return Optional.of(e);
    }
  }

  @Override
  public void close() {
    if (host != null) {
      host.close();
    }
  }
}
