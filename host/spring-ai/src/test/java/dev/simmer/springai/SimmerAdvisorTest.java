package dev.simmer.springai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.simmer.fakeprovider.Exchange;
import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.fakeprovider.Reply;
import dev.simmer.fakeprovider.SettlingClock;
import dev.simmer.fakeprovider.contract.Logs;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.ttl.CacheRetention;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.ai.anthropic.AnthropicCacheOptions;
import org.springframework.ai.anthropic.AnthropicCacheStrategy;
import org.springframework.ai.anthropic.AnthropicChatOptions;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.OpenAiChatOptions;
import org.springframework.ai.tool.function.FunctionToolCallback;
import reactor.core.publisher.Flux;

@Timeout(120)
class SimmerAdvisorTest {
  private static final String LONG = "Hello. ".repeat(5000);

  record Nothing() {}

  record Greeting(String text) {}

  private final SettlingClock clock = new SettlingClock();
  private final Host host =
      Host.builder()
          .clock(clock)
          .plugin(SimmerTools.plugin(FunctionToolCallback.builder("ping", () -> "pong").build()))
          .plugin(
              registry ->
                  registry.addTool(
                      ToolSpec.builder("build", "Blocks.", Nothing.class)
                          .traits(ToolSpec.Trait.BLOCKING)
                          .build(),
                      (nothing, job) -> {
                        job.sleep(Duration.ofHours(1));
                        return ToolResult.of("");
                      }))
          .build();
  private final Session session = host.newSession().open();
  private final SimmerAdvisor advisor = SimmerAdvisor.of(session).keepingWarm();
  private FakeProvider provider;

  @BeforeEach
  void start() throws Exception {
    provider = FakeProvider.start(clock::now);
  }

  @AfterEach
  void close() {
    host.close();
    provider.close();
  }

  @Test
  void aClientWithOpenAisOlderOutputLimitIsRefreshedThroughThatLimit() throws Exception {
    var options =
        OpenAiChatOptions.builder()
            .baseUrl(provider.url() + "/v1")
            .apiKey("none")
            .model("gpt-4.1")
            .maxTokens(500);
    provider.script(Reply.text("Hello."));
    ChatClient client =
        ChatClient.create(OpenAiChatModel.builder().options(options.build()).build());

    assertThat(client.prompt(LONG).advisors(advisor).call().content()).isEqualTo("Hello.");
    assertRefreshedDuringABuild();
  }

  @Test
  void openAisCacheWritesAreCountedInCallsAndStreams() {
    provider.script(Reply.text("One."), Reply.text("Two."));
    ChatClient client =
        ChatClient.builder(Clients.OPEN_AI.model(provider.url(), CacheRetention.SHORT))
            .defaultOptions(OpenAiChatOptions.builder().model("gpt-5.6-sol"))
            .defaultAdvisors(advisor)
            .build();

    client.prompt(LONG).call().content();
    client.prompt("Oh. " + LONG).stream().content().blockLast();

    assertThat(session.ledger().usage().inputTokens()).isZero();
    assertThat(session.ledger().usage().cacheWriteTokens())
        .isEqualTo(provider.exchanges().stream().mapToLong(Exchange::inputTokens).sum());
  }

  @Test
  void openAisExtendedRetentionIsReadFromTheExtraBody() {
    var options = OpenAiChatOptions.builder().model("gpt-5");
    assertThat(retentionOf(options.build())).isEqualTo(CacheRetention.SHORT);

    options.extraBody(Map.of("prompt_cache_retention", "24h"));
    assertThat(retentionOf(options.build())).isEqualTo(CacheRetention.LONG);
  }

  @Test
  void aRequestForAnEntityIsRefreshedWithItsOutputFormat() throws Exception {
    provider.script(Reply.text("{\"text\": \"Hello.\"}"));
    anthropic().build().prompt(LONG).advisors(advisor).call().entity(Greeting.class);
    provider.answerRefreshesWithNothing();

    assertThat(Logs.during(this::assertRefreshedDuringABuild)).doesNotContain("Hello.");
    assertThat(provider.exchanges()).noneMatch(Exchange::isMiss);
  }

  @Test
  void cachingOnlyTheSystemMessageGetsAWarningAndNoRefresh() throws Exception {
    provider.script(Reply.text("Hello."));
    var cache = AnthropicCacheOptions.builder().strategy(AnthropicCacheStrategy.SYSTEM_ONLY);
    ChatClient client =
        anthropic()
            .defaultOptions(AnthropicChatOptions.builder().cacheOptions(cache.build()))
            .defaultAdvisors(advisor)
            .build();

    String log = Logs.during(() -> client.prompt(LONG.repeat(2)).system(LONG).call().content());
    waitForABuild();

    assertThat(log).hasLineCount(1).contains("CONVERSATION_HISTORY", "cacheToolResults(true)");
    assertThat(provider.exchanges()).hasSize(1);
  }

  @Test
  void aCancelledStreamDoesNotHoldRefreshesBack() throws Exception {
    provider.script(Reply.text("One."));
    ChatModel real = Clients.ANTHROPIC.model(provider.url(), CacheRetention.SHORT);
    ChatModel stalling =
        new ChatModel() {
          @Override
          public ChatResponse call(Prompt prompt) {
            return real.call(prompt);
          }

          @Override
          public Flux<ChatResponse> stream(Prompt prompt) {
            var first = new ChatResponse(List.of(new Generation(new AssistantMessage("Tw"))));
            return Flux.just(first).concatWith(Flux.never());
          }

          @Override
          public ChatOptions getOptions() {
            return real.getOptions();
          }
        };
    ChatClient client = ChatClient.builder(stalling).defaultAdvisors(advisor).build();
    assertThat(client.prompt(LONG).call().content()).isEqualTo("One.");

    CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    Flux<String> stream = client.prompt("Hello.").stream().content();
    assertThat(stream.doFinally(signal -> cancelled.complete(true)).blockFirst()).isEqualTo("Tw");
    cancelled.get();

    assertRefreshedDuringABuild();
  }

  @Test
  void theLimitOnCallsCanBeRaisedAsTheDocsSay() {
    var loop = SimmerToolLoop.of(ToolCallingManager.builder().maxCallsPerTool(100).build());
    var memory =
        SimmerMemory.of(session, MessageWindowChatMemory.builder().maxMessages(99).build());
    for (int i = 0; i < 41; i++) {
      provider.script(Reply.toolCall("ping", "{}"));
    }
    provider.script(Reply.text("Enough."));

    String answer =
        anthropic()
            .defaultTools(SimmerTools.provider(session))
            .defaultAdvisors(loop, memory, advisor)
            .build()
            .prompt("Ping.")
            .call()
            .content();

    assertThat(answer).isEqualTo("Enough.");
    assertThat(provider.exchanges()).noneMatch(Exchange::isMiss);
    assertThat(provider.exchanges().get(41).messages())
        .hasSize(83)
        .last()
        .asString()
        .contains("pong");
  }

  private ChatClient.Builder anthropic() {
    return ChatClient.builder(Clients.ANTHROPIC.model(provider.url(), CacheRetention.SHORT));
  }

  private static CacheRetention retentionOf(ChatOptions options) {
    return Dialect.of(options).modelOf(options).orElseThrow().retention().orElseThrow();
  }

  private void waitForABuild() throws InterruptedException {
    session.call("build", "{}");
    clock.advance(Duration.ofSeconds(280));
  }

  @Test
  void silenceIsNoticedWhenTheClientReadsItsStreamOnTheCallersThread() throws Exception {
    AtomicInteger requests = new AtomicInteger();
    CompletableFuture<String> answer = new CompletableFuture<>();
    ChatModel client =
        new ChatModel() {
          @Override
          public ChatResponse call(Prompt prompt) {
            if (requests.incrementAndGet() == 1) {
              answer.join();
            }
            return new ChatResponse(List.of(new Generation(new AssistantMessage("Here."))));
          }

          @Override
          public Flux<ChatResponse> stream(Prompt prompt) {
            return Flux.defer(() -> Flux.just(call(prompt)));
          }
        };
    ChatClient.create(client).prompt("Hello?").advisors(advisor).stream()
        .content()
        .subscribe(answer::complete, answer::completeExceptionally);
    await().atMost(Duration.ofMinutes(1)).until(() -> requests.get() == 1);

    clock.advance(Duration.ofMinutes(5));
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              clock.advance(Duration.ofMillis(250));
              return answer.isDone();
            });

    assertThat(answer).isCompletedWithValue("Here.");
  }

  private void assertRefreshedDuringABuild() throws InterruptedException {
    waitForABuild();

    // A cancelled stream's thread reports its end a moment after the cancellation.
    await()
        .untilAsserted(
            () -> {
              clock.advance(Duration.ZERO);
              assertThat(provider.exchanges())
                  .last()
                  .matches(last -> last.isRefresh() && last.cacheReadTokens() > 0);
            });
  }
}
