package dev.simmer.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.PartialResponseContext;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.openai.OpenAiPromptCacheOptions;
import dev.langchain4j.model.openai.OpenAiResponsesChatModel;
import dev.langchain4j.model.output.TokenUsage;
import dev.langchain4j.service.AiServices;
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
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class SimmerChatModelTest {
  private static final String LONG = "Hello. ".repeat(5000);

  record Nothing() {}

  private final SettlingClock clock = new SettlingClock();
  private final Host host =
      Host.builder()
          .clock(clock)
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
  private FakeProvider provider;

  @BeforeEach
  void start() throws Exception {
    provider = FakeProvider.start(clock::now);
    provider.script(Reply.text("One."), Reply.text("Two."));
  }

  @AfterEach
  void close() {
    host.close();
    provider.close();
  }

  @Test
  void aClientWithOpenAisOlderOutputLimitIsRefreshedThroughThatLimit() throws Exception {
    ChatModel client =
        OpenAiChatModel.builder()
            .baseUrl(provider.url() + "/v1")
            .modelName("gpt-4.1")
            .maxTokens(500)
            .build();
    SimmerChatModel.of(session, client).keepingWarm().chat(LONG);

    assertRefreshedDuringABuild();
  }

  @Test
  void openAisResponsesClientIsRefreshedAlsoWhenTheAnswerIsEmpty() throws Exception {
    SimmerChatModel.of(
            session, Clients.OPEN_AI_RESPONSES.blocking(provider.url(), CacheRetention.SHORT))
        .keepingWarm()
        .chat(LONG);
    provider.answerRefreshesWithNothing();

    assertRefreshedDuringABuild();
    assertRefreshedDuringABuild();
    assertThat(provider.exchanges()).hasSize(3);
  }

  @Test
  void openAisStreamingResponsesClientIsRefreshed() throws Exception {
    var client = Clients.OPEN_AI_RESPONSES.streaming(provider.url(), CacheRetention.SHORT);
    CompletableFuture<ChatResponse> answer = new CompletableFuture<>();
    AiServices.builder(AgentTest.Assistant.class)
        .streamingChatModel(SimmerStreamingChatModel.of(session, client).keepingWarm())
        .build()
        .stream(LONG)
        .onCompleteResponse(answer::complete)
        .onError(answer::completeExceptionally)
        .start();
    answer.get();
    provider.answerRefreshesWithNothing();

    assertRefreshedDuringABuild();
    assertRefreshedDuringABuild();
    assertThat(provider.exchanges()).hasSize(3);
  }

  @Test
  void openAisExtendedRetentionIsReadFromEitherClient() {
    var responses =
        OpenAiResponsesChatModel.builder()
            .baseUrl(provider.url())
            .apiKey("none")
            .modelName("gpt-5");
    var chat = OpenAiChatModel.builder().baseUrl(provider.url()).modelName("gpt-5");

    assertThat(lifetimeWith(responses.build())).isEqualTo(300);
    assertThat(lifetimeWith(responses.promptCacheRetention("24h").build())).isEqualTo(1800);
    assertThat(lifetimeWith(chat.build())).isEqualTo(300);
    assertThat(lifetimeWith(chat.customParameters(Map.of("prompt_cache_retention", "24h")).build()))
        .isEqualTo(1800);
  }

  @Test
  void openAisTwelveHourTierCountsOnceItHasBeenWritten() {
    ChatModel client =
        OpenAiResponsesChatModel.builder()
            .baseUrl(provider.url() + "/v1")
            .apiKey("none")
            .modelName("gpt-5.6-sol")
            .promptCacheOptions(OpenAiPromptCacheOptions.builder().ttl("12h").build())
            .build();
    assertThat(lifetimeWith(client)).isEqualTo(1800);

    SimmerChatModel.of(session, client).chat(LONG);

    assertThat(session.cacheLifetime().ttlSeconds()).hasValue(43_200);
  }

  @Test
  void aRefreshWhoseOutputWouldCostMoreThanAMissIsNotSent() throws Exception {
    ChatModel client =
        OpenAiChatModel.builder().baseUrl(provider.url() + "/v1").modelName("gpt-4.1").build();
    SimmerChatModel.of(session, client).keepingWarm().chat("Hello. ".repeat(580));
    waitForABuild();

    // About 1,030 tokens: a miss costs 770 more than a hit, and a refresh 260 and 512 for output.
    assertThat(provider.exchanges()).singleElement().matches(sent -> sent.inputTokens() >= 1024);
  }

  @Test
  void cachingOnlyTheSystemMessageGetsOneWarningAndNoRefresh() throws Exception {
    ChatModel client =
        AnthropicChatModel.builder()
            .baseUrl(provider.url() + "/v1")
            .apiKey("none")
            .modelName("claude-sonnet-4-5")
            .cacheSystemMessages(true)
            .build();
    ChatModel model = SimmerChatModel.of(session, client).keepingWarm();

    String log =
        Logs.during(
            () -> {
              model.chat(SystemMessage.from(LONG), UserMessage.from(LONG.repeat(2)));
              model.chat(SystemMessage.from(LONG), UserMessage.from(LONG.repeat(3)));
              waitForABuild();
            });

    assertThat(log).hasLineCount(1).contains("cacheAutomatically(true)");
    assertThat(provider.exchanges()).hasSize(2);
  }

  @Test
  void aCancelledStreamDoesNotHoldRefreshesBack() throws Exception {
    SimmerChatModel.of(session, Clients.ANTHROPIC.blocking(provider.url(), CacheRetention.SHORT))
        .keepingWarm()
        .chat(LONG);
    // A reply that ended before the cancellation was noticed would be the one to keep warm.
    provider.reset();
    provider.script(Reply.text("Hel").stalled());
    CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    StreamingChatModel client = Clients.ANTHROPIC.streaming(provider.url(), CacheRetention.SHORT);
    SimmerStreamingChatModel.of(session, client)
        .chat(
            "Hello.",
            new StreamingChatResponseHandler() {
              @Override
              public void onPartialResponse(PartialResponse part, PartialResponseContext context) {
                context.streamingHandle().cancel();
                cancelled.complete(context.streamingHandle().isCancelled());
              }

              @Override
              public void onCompleteResponse(ChatResponse response) {}

              @Override
              public void onError(Throwable error) {
                cancelled.completeExceptionally(error);
              }
            });
    assertThat(cancelled.get()).isTrue();
    // The request ends on a thread that the manual clock does not wait for.
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                Thread.getAllStackTraces().values().stream()
                    .flatMap(Stream::of)
                    .noneMatch(frame -> frame.getClassName().equals(Replier.class.getName())));

    assertRefreshedDuringABuild();
  }

  @Test
  void anUnknownClientIsCountedButNeverSaidToMiss() {
    ChatModel unknown =
        new ChatModel() {
          @Override
          public ChatResponse doChat(ChatRequest request) {
            return ChatResponse.builder()
                .aiMessage(AiMessage.from("Hello."))
                .tokenUsage(new TokenUsage(5000, 2))
                .build();
          }
        };
    ChatModel model = SimmerChatModel.of(session, unknown);

    model.chat("Hello.");
    model.chat("Hello.");

    assertThat(session.ledger().usage().inputTokens()).isEqualTo(10_000);
    assertThat(session.ledger().cacheMisses()).isZero();
    assertThat(session.cacheLifetime().ttlSeconds()).isEmpty();
  }

  private int lifetimeWith(ChatModel client) {
    var unused = SimmerChatModel.of(session, client);
    return session.cacheLifetime().ttlSeconds().orElseThrow();
  }

  private void waitForABuild() throws InterruptedException {
    session.call("build", "{}");
    clock.advance(Duration.ofSeconds(280));
  }

  /** LangChain4j's own client does that when the headers come before it has begun to listen. */
  @Test
  void silenceIsNoticedWhenTheClientReadsItsStreamOnTheCallersThread() throws Exception {
    AtomicInteger requests = new AtomicInteger();
    CompletableFuture<String> answer = new CompletableFuture<>();
    StreamingChatModel client =
        new StreamingChatModel() {
          @Override
          public void doChat(ChatRequest request, StreamingChatResponseHandler handler) {
            if (requests.incrementAndGet() == 1) {
              answer.join();
            }
            handler.onCompleteResponse(
                ChatResponse.builder().aiMessage(AiMessage.from("Here.")).build());
          }
        };
    AiServices.create(AgentTest.Assistant.class, SimmerStreamingChatModel.of(session, client))
        .stream("Hello?")
        .onCompleteResponse(response -> answer.complete(response.aiMessage().text()))
        .onError(answer::completeExceptionally)
        .start();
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

    assertThat(provider.exchanges())
        .last()
        .matches(last -> last.isRefresh() && last.cacheReadTokens() > 0);
  }
}
