package dev.simmer.host;

import static com.google.common.base.Preconditions.checkState;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.simmer.host.config.Configuration;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.time.ManualClock;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ConversationTest {
  private static final String ANSWER = "(answer)";

  record Echo(String text, int seconds) {}

  private final ManualClock clock = new ManualClock();
  private final List<String> messages = new CopyOnWriteArrayList<>();
  private final Host host =
      Host.builder()
          .clock(clock)
          .configuration(Configuration.builder().environment(Map.of()).build())
          .plugin(
              registry ->
                  registry.addTool(
                      ToolSpec.of("echo", "Answers later.", Echo.class),
                      (echo, job) -> {
                        job.handOff();
                        job.sleep(ofSeconds(echo.seconds()));
                        return ToolResult.of(echo.text());
                      }))
          .build();
  private final Session session = host.newSession().open();
  private volatile Predicate<Event> inherited = event -> false;
  private volatile boolean memoryIsDown;
  private volatile Consumer<String> agent = this::answer;
  private final Conversation conversation =
      Conversation.start(session, new ListMemory(), text -> agent.accept(text));

  @AfterEach
  void close() {
    host.close();
  }

  @Test
  void anEventThatJoinsDuringAnOutageDoesNotRepeatTheEarlierOne() throws Exception {
    agent =
        text -> {
          messages.add("The user says: " + text);
          throw new IllegalStateException("down");
        };
    startEcho("first-news", 1);
    startEcho("second-news", 5);
    clock.advance(ofSeconds(10));

    agent = this::answer;
    clock.advance(ofMinutes(10));

    assertThat(messages).hasSize(3).endsWith(ANSWER);
    assertThat(String.join("\n", messages))
        .containsOnlyOnce("first-news")
        .containsOnlyOnce("second-news");
  }

  @Test
  void newsThatTheMemoryLostInAFailoverIsAddedAgain() throws Exception {
    agent =
        text -> {
          messages.clear();
          memoryIsDown = true;
          throw new IllegalStateException("down");
        };
    startEcho("first-news", 1);
    clock.advance(ofSeconds(1));

    memoryIsDown = false;
    agent = this::answer;
    clock.advance(ofMinutes(10));

    assertThat(String.join("\n", messages)).containsOnlyOnce("first-news").endsWith(ANSWER);
  }

  @Test
  void anEventThatAnEarlierHostPutInTheMemoryWakesTheAgentButIsNotAddedAgain() throws Exception {
    inherited = event -> event.text().contains("old-news");
    startEcho("old-news", 1);
    clock.advance(ofSeconds(2));

    assertThat(messages).endsWith(ANSWER).noneMatch(text -> text.contains("old-news"));
    assertThat(session.control().owedJobs()).isEmpty();
  }

  @Test
  void outputThatQuotesThePromptToResumeIsNotTakenForIt() throws Exception {
    startEcho("first-news", 1);
    clock.advance(ofSeconds(1));
    String resume = messages.get(1);
    messages.clear();

    agent = ConversationTest::refuse;
    startEcho("second-news " + resume, 1);
    clock.advance(ofSeconds(3));
    agent = this::answer;
    clock.advance(ofMinutes(10));

    assertThat(messages).hasSize(3).first().asString().contains("second-news");
  }

  @Test
  void anEventThatRodeOnAFailedTurnStillWakesTheAgent() throws Exception {
    Turn holdWakes = session.beginTurn();
    startEcho("news", 1);
    clock.advance(ofSeconds(1));

    assertThatThrownBy(() -> conversation.turn(() -> refuse("Hello"))).hasMessage("refused Hello");
    holdWakes.close();
    clock.advance(ofSeconds(1));

    assertThat(messages).hasSize(3).endsWith(ANSWER);
  }

  @Test
  void newsThatTheProviderRefusesFailsNoMessageOfTheUsersAndComesWithoutItsOutput()
      throws Exception {
    agent = this::refusePoison;
    startEcho("poison", 1);
    clock.advance(ofSeconds(5));
    conversation.send("Hello");
    clock.advance(ofMinutes(10));
    assertThat(messages).hasSize(5).startsWith("Hello", ANSWER).endsWith(ANSWER);
    assertThat(messages.get(2)).contains("echo_1: exited", "could not be delivered");
    assertThat(session.extensionContext().job("echo_1").readAll(null).text()).contains("poison");
  }

  @Test
  void refusedNewsThatRodeOnAUsersMessageLeavesTheMemoryAndTheMessageStays() throws Exception {
    agent = this::refusePoison;
    try (Turn holdWakes = session.beginTurn()) {
      startEcho("poison", 1);
      clock.advance(ofSeconds(1));
      assertThatThrownBy(() -> conversation.send("Hello")).hasMessage("400");
      conversation.send("Hello again");
      assertThat(messages).containsExactly("Hello", "Hello again", ANSWER);
    }
  }

  @Test
  void newsThatWasSetAsideInALongOutageWakesTheAgentOnceATurnSucceeds() throws Exception {
    agent = ConversationTest::refuse;
    startEcho("news", 1);
    clock.advance(ofMinutes(60));
    assertThat(session.eventsSetAside()).hasSize(1);
    assertThat(messages).isEmpty();
    agent = this::answer;
    conversation.send("Hello");
    clock.advance(ofSeconds(1));
    assertThat(String.join("\n", messages)).containsOnlyOnce("echo_1: exited");
    assertThat(session.eventsSetAside()).isEmpty();
  }

  @Test
  void anOutageInUsersTurnsSetsNoNewsAside() throws Exception {
    agent =
        text -> {
          throw new TryLaterException("529");
        };
    try (Turn holdWakes = session.beginTurn()) {
      startEcho("news", 1);
      clock.advance(ofSeconds(1));
      for (int i = 0; i < 10; i++) {
        assertThatThrownBy(() -> conversation.send("Hello")).hasMessage("529");
      }
      agent = this::answer;
    }
    clock.advance(ofSeconds(1));
    assertThat(String.join("\n", messages))
        .containsOnlyOnce("echo_1 (echo) finished.")
        .doesNotContain("could not be delivered");
  }

  @Test
  void aUsersTurnWaitsForAWakeThatIsUnderWay() throws Exception {
    CompletableFuture<Boolean> mayAnswer = new CompletableFuture<>();
    agent =
        text -> {
          messages.add(text);
          mayAnswer.join();
          messages.add(ANSWER);
        };
    startEcho("news", 1);
    clock.advance(ofSeconds(1));
    await().forever().until(() -> messages.size() == 2);

    Thread user = new Thread(() -> conversation.send("Hello"));
    user.start();
    await().forever().until(() -> user.getState() == Thread.State.WAITING);
    mayAnswer.complete(true);
    user.join();

    assertThat(messages).hasSize(5).endsWith(ANSWER, "Hello", ANSWER);
  }

  private void startEcho(String text, int seconds) throws InterruptedException {
    session.call("echo", Map.of("text", text, "seconds", seconds)).await();
  }

  private void answer(String text) {
    messages.addAll(List.of(text, ANSWER));
  }

  private void refusePoison(String text) {
    messages.add(text);
    checkState(messages.stream().noneMatch(message -> message.contains("poison")), "400");
    messages.add(ANSWER);
  }

  private static String refuse(String text) {
    throw new IllegalStateException("refused " + text);
  }

  private final class ListMemory implements Conversation.Memory {
    @Override
    public boolean holds(Event event) {
      return inherited.test(event);
    }

    @Override
    public void add(String text) {
      messages.add(text);
    }

    @Override
    public Optional<String> unanswered() {
      if (memoryIsDown) {
        throw new IllegalStateException("down");
      }
      return messages.stream()
          .reduce((earlier, later) -> later)
          .filter(last -> !last.equals(ANSWER));
    }

    @Override
    public void removeLast() {
      messages.remove(messages.size() - 1);
    }

    @Override
    public void closeOpenCalls(String result) {}
  }
}
