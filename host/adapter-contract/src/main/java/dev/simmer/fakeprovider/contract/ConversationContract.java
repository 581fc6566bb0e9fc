package dev.simmer.fakeprovider.contract;

import static dev.simmer.fakeprovider.Reply.empty;
import static dev.simmer.fakeprovider.Reply.error;
import static dev.simmer.fakeprovider.Reply.outOfBudget;
import static dev.simmer.fakeprovider.Reply.refusal;
import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.thinking;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static dev.simmer.fakeprovider.contract.Workshop.deploy;
import static dev.simmer.fakeprovider.contract.Workshop.endingOf;
import static dev.simmer.fakeprovider.contract.Workshop.halfACall;
import static dev.simmer.fakeprovider.contract.Workshop.readFour;
import static dev.simmer.fakeprovider.contract.Workshop.shoot;
import static dev.simmer.fakeprovider.contract.Workshop.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.simmer.dialogue.Notice.Kind;
import dev.simmer.dialogue.RequestRefusedException;
import dev.simmer.fakeprovider.Exchange;
import dev.simmer.fakeprovider.Reply;
import dev.simmer.fakeprovider.contract.Workshop.Shot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A conversation goes on whatever the provider answers, in any framework and with any client. */
@SuppressWarnings("NullAway.Init")
public abstract class ConversationContract extends AgentContract {
  private static final boolean SOAK = Boolean.getBoolean("simmer.soak");

  private Agent agent;

  /** Returns whether the agent streams its replies. */
  protected abstract boolean streams();

  /** Returns whether the client's API gives reasoning that must go back to it. */
  protected boolean hasReasoning() {
    return isAnthropic();
  }

  /**
   * Returns whether a thread waits for each tool call. If none does, the clock cannot tell that a
   * turn is idle, so the tests with a slow job are skipped.
   */
  protected boolean blocksOnCalls() {
    return true;
  }

  @BeforeEach
  final void makeAgent() {
    agent = new Agent(provider, clock, this::assemble);
  }

  @AfterEach
  final void closeAgent() {
    agent.close();
  }

  @Test
  final void aReplyWithNoContentIsNotReplayed() throws Exception {
    agent.start();
    for (Reply nothing : List.of(empty(), text("\n\n"), thinking("Hm."))) {
      provider.script(nothing);
      agent.ask("Hello?");
      assertGoesOn();
    }

    assertThat(provider.rejections()).isEmpty();
    assertThat(agent.setup.notices).containsOnly(Kind.EMPTY);
  }

  @Test
  final void aRefusalIsShownAsOne() throws Exception {
    agent.start();
    provider.script(refusal());

    assertThat(agent.ask("Do harm.")).containsPattern("declined|cannot assist");
    assertGoesOn();
    assertThat(agent.setup.notices).containsExactly(Kind.REFUSED);
  }

  @Test
  final void noAnswerToAHandOffDoesNotSpoilTheWake() throws Exception {
    assumeTrue(blocksOnCalls());
    agent.start();
    for (Reply nothing : List.of(empty(), refusal())) {
      provider.script(deploy("shop", 400, Shot.GOOD), nothing, text("Deployed."));
      agent.ask("Deploy it.");
      pass(200);

      assertThat(agent.setup.replies).endsWith("Deployed.");
    }
    assertThat(provider.rejections()).isEmpty();
  }

  @Test
  final void aCallThatIsAlwaysCutOffNeverRunsAndAFewRequestsEndTheTurn() throws Exception {
    agent.start();
    provider.afterScript(halfACall().cutOff());
    agent.send("Write it.");

    assertThat(agent.workshop.written).isEmpty();
    assertThat(provider.exchanges()).hasSizeBetween(2, 5);
    assertThat(lastMessages()).last().asString().contains("cut off");
    assertThat(agent.setup.notices).containsExactly(Kind.CUT);
    assertGoesOn();
  }

  @Test
  final void aTextThatIsCutOffIsMarked() throws Exception {
    agent.start();
    provider.script(text("Once upon a").cutOff());

    assertThat(agent.ask("Tell a story.")).startsWith("Once upon a");
    assertThat(agent.setup.notices).containsExactly(Kind.CUT);
    assertGoesOn();
    assertThat(lastMessages()).anyMatch(block -> block.contains("cut off"));
  }

  @Test
  final void aReplyThatBreaksOffIsMarkedOrAskedForAgain() throws Exception {
    agent.start();
    Reply half = text("Once upon a").and(write(Workshop.HALF));
    for (Reply broken : List.of(half.brokenOff(), half.overloadedMidway())) {
      provider.reset();
      provider.script(broken, text("The end."));

      assertMarkedOrWhole(agent.ask("Tell a story."));
    }
    assertGoesOn();
  }

  @Test
  final void aStreamThatEndsEarlyOrFallsSilentIsNotTakenAsWhole() throws Exception {
    assumeTrue(streams(), "only a stream can end early");
    agent.start();
    Reply half = text("Once upon a").and(write(Workshop.HALF));
    for (Reply broken : List.of(half.endedEarly(), half.stalled())) {
      provider.reset();
      provider.script(broken);
      provider.afterScript(text("The end."));

      assertThat(agent.sendThroughSilence("Tell a story.")).isEmpty();
      assertMarkedOrWhole(agent.setup.replies.get(agent.setup.replies.size() - 1));
    }
    assertGoesOn();
  }

  @Test
  final void aStreamThatKeepsComingNeverTimesOut() throws Exception {
    assumeTrue(SOAK && streams(), "takes 70 s, so it needs -Psoak");
    agent.start();
    String story = "And then. ".repeat(100);
    provider.script(text(story).spreadOver(Duration.ofSeconds(70)));

    assertThat(agent.ask("Tell a story.")).isEqualTo(story);
  }

  @Test
  final void aFaultyCallGetsAnErrorResult() throws Exception {
    agent.start();
    for (Reply faulty :
        List.of(toolCall("write", "name=half"), toolCall("multi_tool_use.parallel", "{}"))) {
      provider.script(faulty, text("Sorry."));

      assertThat(agent.ask("Write it.")).isEqualTo("Sorry.");
      assertThat(lastMessages()).last().asString().containsPattern("JSON|unknown tool|name");
    }
    assertGoesOn();
    assertThat(agent.workshop.written).isEmpty();
    assertThat(provider.rejections()).isEmpty();
  }

  @Test
  final void aReplyWithThinkingGoesBackAsItCame() throws Exception {
    assumeTrue(hasReasoning(), "this API keeps its reasoning to itself");
    agent.start();
    provider.script(
        thinking("Step-1").and(text("Step-2")).and(write("Step-3")),
        thinking("Step-4").and(text("Step-5")).and(thinking("Step-6")).and(write("Step-7")),
        thinking("").and(text("Step-8")));

    assertThat(agent.ask("Write both.")).endsWith("Step-8").doesNotContain("Step-1");
    assertGoesOn();
    assertThat(provider.rejections()).isEmpty();
    assertThat(lastMessages().stream().filter(block -> block.startsWith("assistant")))
        .map(block -> block.replaceAll(".*Step-(\\d).*|.*", "$1"))
        .containsExactly("1", "2", "3", "4", "5", "6", "7", "", "8");
    assertThat(agent.stored()).noneMatch(stored -> stored.contains("Step-1"));
  }

  @Test
  final void aNewToolOrSystemPromptCostsOneRequestAtMost() throws Exception {
    agent.start();
    provider.afterScript(thinking("Hm.").and(text("Yes.")));
    agent.ask("Ready?");
    agent.workshop.extra.put("measure", "{'type':'object','properties':{}}");
    agent.start();

    assertThat(agent.ask("Ready?")).isEqualTo("Yes.");
    agent.setup.system = "You run a tidy workshop.";
    agent.start();
    assertThat(agent.ask("Ready?")).isEqualTo("Yes.");
    agent.start();
    assertThat(agent.ask("Ready?")).isEqualTo("Yes.");
    assertThat(provider.rejections()).hasSizeLessThanOrEqualTo(2);
  }

  @Test
  final void aTwentyFirstImageDoesNotEndIt() throws Exception {
    agent.start();
    Reply seven = thinking("Look.");
    for (int i = 0; i < 7; i++) {
      seven = seven.and(shoot(Shot.GOOD));
    }
    provider.script(seven, seven, seven, text("Seen."));

    assertThat(agent.ask("Look.")).isEqualTo("Seen.");
    assertGoesOn();
  }

  @Test
  final void aBadImageIsNamedAndNotSentAsItIs() throws Exception {
    agent.start();
    for (Shot bad : List.of(Shot.TALL, Shot.HTML, Shot.JPEG, Shot.TRUNCATED)) {
      provider.script(shoot(bad), text("Seen."));

      assertThat(agent.ask("Look.")).as("%s", bad).isEqualTo("Seen.");
      assertThat(lastMessages()).anyMatch(block -> block.contains("shot.png"));
      // Only the provider can tell that an image with a good header is damaged.
      assertThat(provider.rejections()).hasSizeLessThanOrEqualTo(bad == Shot.TRUNCATED ? 1 : 0);
    }
    assertGoesOn();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  final void aFullContextIsCompactedAndTheStoredHistoryStaysWhole(boolean inGoodTime)
      throws Exception {
    int window = SOAK ? 200_000 : 20_000;
    provider.contextWindow(window);
    agent.setup.window = inGoodTime ? OptionalInt.of(window) : OptionalInt.empty();
    agent.start();
    for (int i = 0; i < 12; i++) {
      provider.script(readFour(window / 8), thinking("Long.").and(text("Read.")));

      assertThat(agent.ask("Read part " + i + ".")).isEqualTo("Read.");
    }

    assertThat(lastMessages()).first().asString().contains(Agent.SUMMARY);
    assertThat(agent.stored()).contains("Read part 0.", "Read part 11.");
    assertThat(agent.setup.notices).contains(Kind.COMPACTED);
    assertThat(provider.rejections().isEmpty()).isEqualTo(inGoodTime);
    assertThat(agent.setup.session.ledger().usage().cacheReadTokens())
        .isEqualTo(provider.exchanges().stream().mapToLong(Exchange::cacheReadTokens).sum());
  }

  @Test
  final void aMessageLargerThanTheWindowIsRefusedAlone() throws Exception {
    provider.contextWindow(20_000);
    agent.start();
    provider.script(text("Noted."));
    agent.ask("My name is Ada.");

    Throwable refused = agent.send("Long. ".repeat(20_000)).orElseThrow();
    assertGoesOn();
    assertThat(refused).hasStackTraceContaining(RequestRefusedException.class.getName());
    assertThat(lastMessages()).first().asString().containsAnyOf("Ada", Agent.SUMMARY);
  }

  @Test
  final void anOverloadIsWaitedOutAndNoCallRunsTwice() throws Exception {
    agent.start();
    provider.script(write("once"), Reply.rateLimited(Duration.ofSeconds(1)), text("Written."));
    provider.overloadFor(Duration.ofSeconds(10));

    assertThat(agent.ask("Write it.")).isEqualTo("Written.");
    assertThat(agent.workshop.written).containsExactly("once");
    assertThat(provider.exchanges()).hasSizeLessThan(12);
  }

  @Test
  final void aSpendingLimitIsNotWaitedOut() throws Exception {
    agent.start();
    provider.afterScript(outOfBudget());

    assertThat(agent.send("Hello?")).isPresent();
    assertThat(provider.exchanges()).hasSize(1);
    assertGoesOn();
  }

  @Test
  final void anOutageDuringAWakeSetsNothingAside() throws Exception {
    assumeTrue(blocksOnCalls());
    agent.start();
    provider.script(deploy("shop", 300, Shot.GOOD), text("Waiting."), text("Deployed."));
    agent.ask("Deploy it.");
    provider.overloadFor(Duration.ofSeconds(30 + 180));
    pass(1200);

    assertThat(agent.setup.replies).containsExactly("Waiting.", "Deployed.");
    assertThat(agent.stored()).filteredOn(text -> text.contains(endingOf("shop"))).hasSize(1);
  }

  @Test
  final void fortyStreamsAreUnderWayAtOnce() throws Exception {
    assumeTrue(streams(), "a caller that blocks brings its own thread");
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    provider.afterScript(text("Hello.").after(release));
    List<Future<?>> turns = new ArrayList<>();
    var sessions = newSession();
    for (int i = 0; i < 40; i++) {
      AgentSetup each = new AgentSetup(provider.url());
      each.session = sessions.open();
      each.system = "Be brief.";
      var talk = assemble(each);
      turns.add(inBackground(() -> talk.send("Hello.")));
    }

    waitUntil(() -> provider.exchanges().size() == turns.size());
    release.complete(true);
    for (Future<?> turn : turns) {
      turn.get();
    }
  }

  @Test
  final void aToolWithAnOddSchemaIsOffered() throws Exception {
    agent.workshop.extra.putAll(Workshop.ODD_SCHEMAS);
    agent.start();
    provider.script(toolCall("referring", "{\"box\":{\"size\":1}}"), text("Done."));

    assertThat(agent.ask("Measure it.")).isEqualTo("Done.");
    assertThat(lastMessages()).last().asString().contains("Measured.");
    assertThat(provider.exchanges().get(0).tools().lines())
        .filteredOn(tool -> tool.contains("Measures."))
        .hasSameSizeAs(Workshop.ODD_SCHEMAS.keySet())
        .allMatch(tool -> tool.contains("\"size\""));
  }

  @Test
  final void aToolWhoseSchemaNoProviderTakesIsLeftOutAlone() throws Exception {
    agent.workshop.extra.put(
        "old",
        "{'type':'object','properties':{'a':{'type':'string','description':1},'b':{'not':{'type':'text'}}}}");
    agent.start();
    provider.script(write("note"), text("Done."));

    assertThat(agent.ask("Write it.")).isEqualTo("Done.");
    assertThat(agent.workshop.written).containsExactly("note");
    assertThat(provider.rejections()).hasSize(1);
    assertThat(agent.setup.notices).containsExactly(Kind.MENDED);
  }

  @Test
  final void aMessageIsNeverTakenAsATemplate() throws Exception {
    String message = "Use ${{ secrets.TOKEN }}, {{it}}, {{{current_date}}} and {name}.";
    agent.start();
    provider.script(write("workflow"), text("Done."));

    assertThat(agent.ask(message)).isEqualTo("Done.");
    assertGoesOn();
    assertThat(provider.exchanges()).allMatch(sent -> sent.messages().get(0).contains(message));
    assertThat(agent.stored()).contains(message);
  }

  @Test
  final void noFailureLogsTheConversation() throws Exception {
    agent.start();
    Reply secret = text("hunter2");
    String log =
        Logs.during(
            () -> {
              for (Reply bad :
                  List.of(error(400, "No."), error(500, "Oops."), empty(), secret.brokenOff())) {
                provider.reset();
                provider.script(bad, secret);
                agent.send("My password is hunter2.");
              }
            });

    assertThat(log).doesNotContain("hunter2");
    assertGoesOn();
  }

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  final void aLongConversationSurvivesEverything() throws Exception {
    assumeTrue(blocksOnCalls());
    long seed = Long.getLong("simmer.seed", getClass().getName().hashCode());
    new RandomConversation(agent, provider, clock, streams(), seed).play(SOAK ? 2_000 : 200);
  }

  private void assertMarkedOrWhole(String reply) {
    assertThat(agent.workshop.written).isEmpty();
    assertThat(agent.setup.notices).contains(reply.endsWith("The end.") ? Kind.RETRYING : Kind.CUT);
    agent.setup.notices.clear();
  }

  private void assertGoesOn() throws InterruptedException {
    provider.whenAsked("Still there?", text("Still here."));
    assertThat(agent.ask("Still there?")).isEqualTo("Still here.");
  }
}
