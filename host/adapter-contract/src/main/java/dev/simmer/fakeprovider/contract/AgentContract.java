package dev.simmer.fakeprovider.contract;

import static dev.simmer.fakeprovider.Reply.error;
import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.fakeprovider.Exchange;
import dev.simmer.host.Session;
import dev.simmer.host.Usage;
import dev.simmer.ttl.CacheRetention;
import dev.simmer.ttl.Model;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What an agent must do, in any framework and with any of its clients. */
public abstract class AgentContract extends AgentFixture {
  @Test
  final void aJobOfFourLifetimesEndsWithNoPollOneWakeAndNoMiss() throws Exception {
    open(true);
    handOffBuildOf(1200);
    provider.script(text("Built."));
    pass(3600);

    List<Exchange> all = provider.exchanges();
    assertThat(replies).containsExactly("Waiting.", "Built.");
    assertThat(refreshTimes()).containsExactly(540L, 810L, 1080L);
    assertThat(all).hasSize(6).noneMatch(Exchange::isMiss);
    assertThat(all.stream().map(Exchange::tools).distinct())
        .singleElement()
        .asString()
        .contains("build", "jobs");
    assertThat(all.stream().map(Exchange::system).distinct())
        .singleElement()
        .asString()
        .containsOnlyOnce(AgentSetup.SYSTEM)
        .containsOnlyOnce(SECTION);
    assertThat(all.subList(2, 5)).allMatch(again -> again.messages().equals(all.get(1).messages()));
    // The six messages are the user's, the tool call, the hand-off notice, the model's answer, the
    // event and the prompt to resume. No refresh has added one.
    assertThat(lastMessages()).hasSize(6).element(4).asString().contains(OUTPUT);
    assertThat(builders).containsExactly(session.id());
    assertThat(session.ledger().refreshCost())
        .isPositive()
        .isLessThan(session.ledger().refreshSavings());
    assertLedgerMatchesProvider();
  }

  @Test
  final void withoutKeepingWarmItEndsWithOneMiss() throws Exception {
    open(false);
    handOffBuildOf(1200);
    provider.script(text("Built."));
    pass(3600);

    assertThat(replies).containsExactly("Waiting.", "Built.");
    assertThat(provider.exchanges()).map(Exchange::isMiss).containsExactly(false, false, true);
    assertLedgerMatchesProvider();
  }

  @Test
  final void theDeadlineRunsFromTheStartOfTheLatestRequestInTheToolLoop() throws Exception {
    open(false);
    CompletableFuture<Boolean> first = new CompletableFuture<>();
    CompletableFuture<Boolean> second = new CompletableFuture<>();
    provider.script(callToBuild(0).after(first), callToBuild(1000).after(second), text("Waiting."));
    Future<?> turn = inBackground(() -> conversation.send("Build it twice."));

    waitUntil(() -> provider.exchanges().size() == 1);
    pass(50);
    first.complete(true);
    waitUntil(() -> provider.exchanges().size() == 2);
    pass(100);
    second.complete(true);
    waitUntil(() -> builders.size() == 2);
    pass(170);
    turn.get();

    assertThat(provider.exchanges())
        .map(request -> request.time().toSeconds())
        .containsExactly(0L, 50L, 320L);
  }

  @Test
  final void refreshingStopsAtBreakEven() throws Exception {
    open(true);
    handOffBuildOf(10_000);
    pass(9000);

    // A miss costs 1.15 more than a hit with Anthropic, and 0.9 with the older OpenAI models. A
    // refresh costs 0.1, and a little for its output.
    assertThat(refreshTimes()).hasSize(isAnthropic() ? 11 : 8);
  }

  @Test
  final void aRefreshWithNoContentNeitherStopsWarmingNorLogsThePrompt() throws Exception {
    open(true);
    handOffBuildOf(1200);
    provider.answerRefreshesWithNothing();

    assertThat(Logs.during(() -> pass(900))).doesNotContain("Build it.", "Could not refresh");
    assertThat(refreshTimes()).containsExactly(540L, 810L, 1080L);
  }

  @Test
  final void refreshingStopsOnAFailure() throws Exception {
    open(true);
    handOffBuildOf(1200);
    provider.refuseRefreshes();
    provider.script(text("Built."));
    pass(3600);

    assertThat(refreshTimes()).containsExactly(540L);
    assertThat(replies).endsWith("Built.");
  }

  @Test
  final void refreshingStopsOnAMiss() throws Exception {
    open(true);
    handOffBuildOf(10_000);
    pass(300);
    provider.evict();
    pass(3600);

    assertThat(refreshTimes()).containsExactly(540L, 810L);
  }

  @Test
  final void refreshingStopsWhenTheSessionCloses() throws Exception {
    open(true);
    handOffBuildOf(10_000);
    pass(300);
    session.close();
    pass(3600);

    assertThat(refreshTimes()).containsExactly(540L);
  }

  @Test
  final void noRefreshStartsDuringARealRequest() throws Exception {
    open(true);
    handOffBuildOf(10_000);
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    provider.script(text("Not yet.").after(answer));
    Future<?> turn = inBackground(() -> conversation.send("Done?"));
    waitUntil(() -> provider.exchanges().size() == 3);

    pass(280);
    assertThat(refreshTimes()).isEmpty();

    answer.complete(true);
    turn.get();
    pass(1);
    assertThat(refreshTimes()).containsExactly(550L);
  }

  @Test
  final void aFailedRequestDoesNotEndKeepingWarm() throws Exception {
    open(true);
    handOffBuildOf(10_000);
    pass(100);
    provider.script(error(400, "not today"));

    assertThatThrownBy(() -> conversation.send("Done?")).hasStackTraceContaining("not today");
    pass(200);

    assertThat(refreshTimes()).containsExactly(540L);
  }

  @Test
  final void anOutageNeitherLosesAnEventNorRepeatsIt() throws Exception {
    open(true);
    handOffBuildOf(400);
    provider.script(error(500, "down"), error(500, "down"), text("Built."));
    pass(3600);

    assertThat(replies).containsExactly("Waiting.", "Built.");
    assertThat(lastMessages()).hasSize(6).filteredOn(block -> block.contains(OUTPUT)).hasSize(1);
  }

  @Test
  final void anErrorInTheMiddleOfAWakeKeepsWhatWasDone() throws Exception {
    open(true);
    handOffBuildOf(400);
    provider.script(callToBuild(-1), error(500, "down"), text("Built."));
    pass(3600);

    assertThat(replies).containsExactly("Waiting.", "Built.");
    assertThat(builders).hasSize(2);
    assertThat(lastMessages()).filteredOn(block -> block.contains(OUTPUT)).hasSize(1);
    assertThat(lastMessages()).filteredOn(block -> block.contains("runs forwards")).hasSize(1);
  }

  @Test
  final void withNextTurnAnEventComesWithTheUsersMessage() throws Exception {
    settings.set("events.notify", "next-turn");
    open(false);
    handOffBuildOf(400);
    pass(200);
    assertThat(provider.exchanges()).hasSize(2);

    provider.script(text("Built."), text("Bye."));
    conversation.send("Done?");
    conversation.send("Thanks.");

    assertThat(lastMessages()).hasSize(8).element(4).asString().contains(OUTPUT);
  }

  @Test
  final void aModelsMistakeGoesBackToTheModel() {
    open(false);
    provider.script(toolCall("build", "{\"seconds\":\"soon\"}"), text("Sorry."));

    conversation.send("Build it.");

    assertThat(replies).containsExactly("Sorry.");
    assertThat(builders).isEmpty();
    assertThat(lastMessages()).last().asString().contains("seconds", "soon");
  }

  @Test
  final void theLifetimeIsWhatTheClientAsksForUntilTheProviderSaysOtherwise() {
    Model named = Model.of("anthropic", "claude-sonnet-4-5");
    Map<CacheRetention, Integer> asked =
        Map.of(CacheRetention.NONE, 0, CacheRetention.SHORT, 300, CacheRetention.LONG, 3600);
    Session.Builder sessions = newSession();
    for (CacheRetention retention : CacheRetention.values()) {
      open(isAnthropic() ? sessions.model(named) : sessions, false, retention);
      provider.evict();
      provider.script(text("Hello."));
      conversation.send("Hello.");

      assertThat(session.cacheLifetime().ttlSeconds().orElse(0))
          .as("%s", retention)
          .isEqualTo(isAnthropic() ? asked.get(retention) : Integer.valueOf(300));
    }
    if (reportsTier()) {
      provider.ignoreLongRetention();
      provider.script(text("Hello."));
      conversation.send("Again.");

      assertThat(session.cacheLifetime().ttlSeconds()).hasValue(300);
      assertThat(session.cacheLifetime().source()).hasValue("reported");
    }
  }

  private void assertLedgerMatchesProvider() {
    List<Exchange> all = provider.exchanges();
    Usage usage = session.ledger().usage();
    assertThat(session.ledger().handOffs()).isEqualTo(1);
    assertThat(session.ledger().wakes()).isEqualTo(1);
    assertThat(session.ledger().requests()).isEqualTo(3);
    assertThat(session.ledger().refreshes()).isEqualTo(refreshTimes().size());
    assertThat(session.ledger().cacheMisses())
        .isEqualTo(all.stream().filter(Exchange::isMiss).count());
    assertThat(usage.cacheReadTokens())
        .isEqualTo(all.stream().mapToLong(Exchange::cacheReadTokens).sum());
    assertThat(usage.inputTokens() + usage.cacheReadTokens() + usage.cacheWriteTokens())
        .isEqualTo(all.stream().mapToLong(Exchange::inputTokens).sum());
  }
}
