package dev.simmer.dialogue.spi;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.dialogue.Notice;
import dev.simmer.dialogue.Notice.Kind;
import dev.simmer.dialogue.RequestRefusedException;
import dev.simmer.dialogue.spi.Client.Failure;
import dev.simmer.dialogue.spi.Client.Purpose;
import dev.simmer.dialogue.spi.Client.Request;
import dev.simmer.dialogue.spi.Entry.Call;
import dev.simmer.dialogue.spi.Entry.Role;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.TryLaterException;
import dev.simmer.host.time.ManualClock;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.ttl.Model;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The decisions that the adapters' contract does not reach with its real clients. */
@Timeout(60)
class DialogueTest {
  private static final int WINDOW = 100_000;

  record Nothing() {}

  private final ManualClock clock = new ManualClock();
  private final Host host =
      Host.builder()
          .clock(clock)
          .plugin(
              registry ->
                  registry.addTool(
                      ToolSpec.of("build", "Builds.", Nothing.class),
                      (nothing, job) -> {
                        job.handOff();
                        job.sleep(Duration.ofHours(1));
                        return ToolResult.of("Built.");
                      }))
          .build();
  private final Session session =
      host.newSession().model(Model.of("anthropic", "claude-sonnet-4-5")).open();
  private final ScriptedClient client = new ScriptedClient();
  private final List<Entry<String>> history = new ArrayList<>();
  private Dialogue dialogue = Dialogue.of(session).keepingWarm().compacting(WINDOW);

  @AfterEach
  void close() {
    host.close();
  }

  @Test
  void itCompactsSoonerBeforeAWaitAndKeepsNothingWarmThatIsGone() throws InterruptedException {
    session.onWake(events -> {});
    assertThat(say(share(0.65)).notices()).isEmpty();
    session.call("build", "{}").await();

    assertThat(say("Build it.").notices()).extracting(Notice::kind).containsExactly(Kind.COMPACTED);
    List<Request<String>> before = List.copyOf(client.requests);
    clock.advance(Duration.ofMinutes(10));
    say("Well?");

    assertThat(before.get(2).purpose()).isEqualTo(Purpose.SUMMARY);
    assertThat(before.get(2).entries().subList(0, 3)).isEqualTo(before.get(1).entries());
    assertThat(client.requests).hasSize(4);
    assertThat(client.lastTexts().get(0)).contains("The gist.", "build_1");
    assertThat(client.lastTexts()).endsWith("Build it.", "Yes.", "Well?");
    assertThat(session.ledger().requests()).isEqualTo(4);
    assertThat(session.ledger().cacheMisses()).isZero();
  }

  @Test
  void newsThatIsUnansweredOutlastsEveryCompactionOfItsTurn() {
    say(share(0.3));
    history.add(Entry.news("build_1 has failed", List.of(), "news"));
    for (String id : List.of("a", "b", "c", "d")) {
      String notes = history.get(history.size() - 1).role() == Role.NEWS ? "" : ask().notes();
      history.add(Entry.reply("", List.of(new Call(id, "build", "{}")), false, notes, id));
      history.add(Entry.result(id, "build", share(0.44), List.of(), id));
    }

    var unused = ask();

    assertThat(client.requests).filteredOn(sent -> sent.purpose() == Purpose.SUMMARY).isNotEmpty();
    assertThat(client.requests.subList(1, client.requests.size()))
        .filteredOn(sent -> sent.purpose() == Purpose.ANSWER)
        .allMatch(sent -> sent.entries().stream().anyMatch(e -> e.text().contains("has failed")))
        .allMatch(sent -> Repairs.wellFormed(sent.entries()).equals(sent.entries()));
  }

  @Test
  void withoutASummaryFromTheModelTheUsersWordsAreKept() {
    client.summary = "";
    say("My name is Ada.");
    say(share(0.5));

    say(share(0.4));

    assertThat(client.lastTexts().get(0)).contains("User:\n> My name is Ada.");
    assertThat(Texts.tokens(client.last().entries())).isLessThan(WINDOW / 2);
  }

  @Test
  void aSummaryHoldsWhenAWindowDropsOldMessages() {
    say("First.");
    say(share(0.8));
    say("Next.");
    List<String> sent = client.lastTexts();
    history.subList(0, 2).clear();

    say("Last.");

    assertThat(client.lastTexts()).startsWith(sent.toArray(String[]::new));
  }

  @Test
  void retryAfterIsHonoured() {
    client.failures.add(new Failure(429, "Slow down.", "45"));
    clock.execute(() -> say("Hello."));

    clock.advance(ofSeconds(44));
    assertThat(client.requests).hasSize(1);
    clock.advance(ofSeconds(1));
    assertThat(client.requests).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "429, insufficient_quota, ''",
    "400, Your credit balance is too low, ''",
    "401, invalid x-api-key, ''",
    "429, Slow down., 3600",
    "503, Down., 'Fri, 31 Dec 2100 23:59:59 GMT'"
  })
  void whatWillNotPassSoonIsLeftForLater(int status, String message, String retryAfter) {
    client.failures.add(new Failure(status, message, retryAfter));

    assertThatThrownBy(() -> say("Hello.")).isInstanceOf(TryLaterException.class);
    assertThat(client.requests).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"tools.1.custom.input_schema: invalid", "Invalid schema for function 'odd': no"})
  void aToolThatTheProviderRefusesIsLeftOutAndNamed(String error) {
    client.failWith(400, error);

    assertThat(say("Hello.").notices()).singleElement().asString().contains("odd is left out");
    say("Again.");

    assertThat(client.requests).hasSize(3);
    assertThat(client.last().tools()).containsExactly("build");
  }

  @Test
  void aMessageThatTheProviderRefusesFailsOnlyItsOwnTurn() {
    client.failWith(400, "Invalid prompt: it was flagged.");
    assertThatThrownBy(() -> say("Poison.")).isInstanceOf(RequestRefusedException.class);
    history.add(Entry.news("build_1 has ended", List.of(), "news"));
    client.failWith(400, "Invalid prompt: it was flagged.");

    say("Hello.");
    say("Again.");

    assertThat(client.lastTexts())
        .doesNotContain("Poison.")
        .contains("build_1 has ended", "Hello.");
  }

  @Test
  void callsThatAreRefusedForNoKnownReasonGoAsText() {
    history.add(Entry.user("Build.", false, "user"));
    history.add(Entry.reply("", List.of(new Call("a.1", "build", "{}")), false, "", "call"));
    history.add(Entry.result("a.1", "build", "Built.", List.of(), "result"));
    client.failWith(400, "messages.1.content.0.tool_use.id: String should match pattern");

    say("Well?");
    say("And?");

    assertThat(client.last().entries()).allMatch(entry -> entry.calls().isEmpty());
    assertThat(client.lastTexts().get(2)).contains("tool output", "Built.");
  }

  @Test
  void aWindowThatTheProviderNamesIsRemembered() {
    dialogue = Dialogue.of(session);
    say(share(0.06));
    client.failWith(400, "This model's maximum context length is 8192 tokens.");
    say(share(0.03));
    dialogue = Dialogue.of(session);

    assertThat(say(share(0.05)).notices()).extracting(Notice::kind).contains(Kind.COMPACTED);
  }

  private Entry<String> say(String text) {
    history.add(Entry.user(text, false, "user"));
    Entry<String> reply = ask();
    history.add(reply);
    return reply;
  }

  private Entry<String> ask() {
    return dialogue.ask(history, client);
  }

  private static String share(double ofTheWindow) {
    return "word".repeat((int) (WINDOW * ofTheWindow));
  }
}
