package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.boot.ChatEvent.Failure;
import dev.simmer.boot.ChatEvent.Wake;
import dev.simmer.fakeprovider.Exchange;
import dev.simmer.sdk.ToolPlugin;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.ai.anthropic.AnthropicChatModel;
import org.springframework.ai.anthropic.AnthropicChatOptions;
import org.springframework.ai.chat.model.ChatModel;

/** Budgets of tokens, with Anthropic's real client. Each request has about 3,000 tokens. */
class BudgetTest extends ProviderFixture {
  private static final String BUILD = "{\"name\":\"app\",\"background\":true}";

  private final List<String> toldToBots = new CopyOnWriteArrayList<>();

  @Test
  void refreshesCountStopFirstAndStayInTheLedgerThroughARestart() {
    provider.script(toolCall("build", BUILD));
    String budget = "simmer.chat.budget.conversation-tokens=20000";
    TestService first = serve(budget);
    first.chat().send("Build.").join();
    Chat elsewhere = start().chat();
    eventually().until(() -> elsewhere.ledger().refreshes() > 0);
    // A refresh is due every second, so only the budget can keep the count still for longer.
    eventually()
        .during(Duration.ofSeconds(3))
        .until(
            () ->
                sentTokens() > 10_000
                    && sentTokens() <= 16_000
                    && first.chat().ledger().tokens() >= sentTokens());
    ChatLedger before = first.chat().ledger();

    assertThat(first.chat().send("Still there?").join()).isEqualTo("Fine.");
    assertThat(first.conversations().tokensUsed("alice")).isEqualTo(first.chat().ledger().tokens());
    first.close();

    assertThat(elsewhere.ledger().refreshes())
        .isEqualTo(provider.exchanges().stream().filter(Exchange::isRefresh).count())
        .isEqualTo(before.refreshes());
  }

  @Test
  void atTheLimitTheUserIsToldAndAnEndingWaitsInTheConversation() {
    provider.script(toolCall("build", BUILD));
    TestService service =
        serve("simmer.chat.budget.user-tokens=5000", "simmer.chat.keep-warm=false");
    Page page = new Page(service.chat());
    service.chat().send("Build.", "key").join();

    Chat another = service.conversations().get("alice", "another");
    assertThatThrownBy(() -> another.send("hi"))
        .isInstanceOf(OverBudgetException.class)
        .hasMessageStartingWith("You have used your budget of 5,000 tokens.");
    assertThat(service.chat().send("Build.", "key").join()).isEqualTo("Fine.");
    assertThat(service.conversations().get("bob", "main").send("hi").join()).isEqualTo("Fine.");
    builds.finish("app");

    assertThat(page.await(Failure.class).text()).contains("budget");
    assertThat(page.await(Wake.class).text()).contains("built <app>");
    eventually().until(() -> toldToBots.size() == 1);
    assertThat(provider.exchanges()).hasSize(3);
    service.close();

    Chat raised = serve().chat();
    assertThat(raised.retry()).isTrue();
    eventually().until(() -> raised.history().size() == 6);
    assertThat(provider.exchanges().get(3).messages().toString()).containsOnlyOnce("built <app>");
  }

  @Test
  void aTurnEndsAtTheLimitAndDeletingItsConversationGivesNoTokensBack() {
    builds.finish("app");
    provider.afterScript(toolCall("build", "{\"name\":\"app\",\"background\":false}"));
    TestService service = serve("simmer.chat.budget.user-tokens=5000");

    assertThatThrownBy(service.chat().send("Loop.")::join)
        .hasCauseInstanceOf(OverBudgetException.class);

    assertThat(provider.exchanges()).hasSize(2);
    assertThat(service.chat().history()).last().isInstanceOf(ChatEvent.Result.class);
    service.chat().delete();
    assertThatThrownBy(() -> service.chat().send("hi")).isInstanceOf(OverBudgetException.class);
  }

  @Test
  void aReplyThatIsStoppedCountsThoughTheProviderReportsNothing() {
    provider.script(text("Once upon a time").stalled());
    TestService service = serve("simmer.chat.budget.user-tokens=2000");
    Page page = new Page(service.chat());
    var unused = service.chat().send("Tell.");
    page.await(ChatEvent.Chunk.class);

    assertThat(service.chat().cancelTurn()).isTrue();

    page.await(Failure.class);
    assertThatThrownBy(service.chat()::retry).isInstanceOf(OverBudgetException.class);
  }

  @Test
  void aSummaryCounts() {
    provider.contextWindow(10_000);
    TestService service = serve("simmer.chat.context-window-tokens=10000");

    Stream.of(1, 2, 3, 4, 5).forEach(i -> service.chat().send(i + " words".repeat(700)).join());

    assertThat(provider.exchanges()).hasSizeGreaterThan(5);
    assertThat(service.conversations().tokensUsed("alice")).isGreaterThanOrEqualTo(sentTokens());
  }

  private long sentTokens() {
    return provider.exchanges().stream().mapToLong(Exchange::inputTokens).sum();
  }

  private TestService serve(String... properties) {
    var options =
        AnthropicChatOptions.builder()
            .baseUrl(provider.url())
            .apiKey("none")
            .model("claude-sonnet-4-5");
    ChatModel anthropic = AnthropicChatModel.builder().options(options.build()).build();
    ToolPlugin eager = registry -> registry.addRefreshPolicy("always", query -> true);
    ReplyListener bot =
        new ReplyListener() {
          @Override
          public void onReply(Reply reply) {}

          @Override
          public void onFailure(Reply failure) {
            toldToBots.add(failure.text());
          }
        };
    Stream<String> always =
        Stream.of(
            "simmer.chat.system-prompt=" + "Be brief. ".repeat(1000),
            "simmer.chat.budget.period=0",
            "simmer.prompt-cache.ttl-seconds=31",
            "simmer.prompt-cache.keep-warm.policy=always");
    return start(
        context -> {
          context.registerBean(ChatModel.class, () -> anthropic, bean -> bean.setPrimary(true));
          context.registerBean("eager", ToolPlugin.class, () -> eager);
          context.registerBean(ReplyListener.class, () -> bot);
        },
        Stream.concat(always, Stream.of(properties)).toArray(String[]::new));
  }
}
