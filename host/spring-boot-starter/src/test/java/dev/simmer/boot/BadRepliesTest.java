package dev.simmer.boot;

import static dev.simmer.fakeprovider.Reply.empty;
import static dev.simmer.fakeprovider.Reply.error;
import static dev.simmer.fakeprovider.Reply.outOfBudget;
import static dev.simmer.fakeprovider.Reply.overloaded;
import static dev.simmer.fakeprovider.Reply.refusal;
import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.thinking;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import dev.simmer.boot.ChatEvent.Chunk;
import dev.simmer.boot.ChatEvent.Failure;
import dev.simmer.boot.ChatEvent.Message;
import dev.simmer.boot.ChatEvent.Notice;
import dev.simmer.boot.ChatEvent.Reply;
import dev.simmer.boot.ChatEvent.Reset;
import dev.simmer.boot.ChatEvent.Result;
import dev.simmer.fakeprovider.contract.Logs;
import dev.simmer.springai.SimmerAnthropicCustomizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.anthropic.AnthropicChatModel;
import org.springframework.ai.anthropic.AnthropicChatOptions;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.model.ChatModel;

/** What a service stores and shows when Anthropic's real client meets a provider's worst. */
class BadRepliesTest extends ProviderFixture {

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRefusalAndAnEmptyOrCutReplyAreShownAsSuch(boolean streams) {
    Chat chat = serve("simmer.chat.streaming=" + streams).chat();
    provider.script(refusal(), empty(), text("Once upon").cutOff());

    Stream.of("One.", "Two.", "Three.", "Four.").forEach(each -> chat.send(each).join());

    assertThat(chat.history())
        .map(event -> event instanceof Notice notice ? notice.kind() : event.getType())
        .containsExactly(
            "message", "refused", "message", "empty", "message", "reply", "cut", "message",
            "reply");
    assertThat(provider.rejections()).isEmpty();
  }

  @Test
  void aStreamThatBreaksOffLeavesThePageAndIsAnsweredOnce() {
    Chat chat = serve().chat();
    Page page = new Page(chat);
    provider.script(text("Once upon").overloadedMidway());

    assertThat(chat.send("Tell.").join()).isEqualTo("Fine.");

    page.awaitReply("Fine.");
    List<ChatEvent> events = List.copyOf(page.events);
    assertThat(events.subList(events.lastIndexOf(new Reset()), events.size()))
        .noneMatch(event -> event instanceof Chunk chunk && chunk.text().contains("Once"))
        .anyMatch(event -> event instanceof Notice notice && notice.kind().equals("retrying"));
    assertThat(chat.history()).containsExactly(new Message("Tell."), new Reply("Fine."));
  }

  @Test
  void aCutCallIsShownWithItsErrorAndThinkingSurvivesARestart() {
    builds.finish("app");
    provider.script(build().cutOff(), thinking("Hm.").and(text("Building.")).and(build()));
    try (TestService first = serve()) {
      first.chat().send("Build.").join();
    }

    Chat chat = serve().chat();
    chat.send("Thanks.").join();

    assertThat(chat.history().stream().filter(Result.class::isInstance).map(Object::toString))
        .satisfiesExactly(
            cut -> assertThat(cut).contains("cut off"), made -> assertThat(made).contains("built"));
    assertThat(provider.rejections()).isEmpty();
    assertThat(lastRequest()).anyMatch(block -> block.contains("Hm."));
  }

  @Test
  void aUserIsNotToldToSendAgainWhatHasRun() {
    Chat chat = serve().chat();
    Page page = new Page(chat);
    builds.finish("app");
    provider.script(build(), outOfBudget());

    assertThatThrownBy(chat.send("Build.")::join).hasStackTraceContaining("TryLater");

    assertThat(page.await(Failure.class).text()).contains("carry on").doesNotContain("again");
  }

  @Test
  void aLongConversationIsCompactedOnceAndItsHistoryStaysWhole() {
    provider.contextWindow(10_000);
    String window = "simmer.chat.context-window-tokens=10000";
    try (TestService first = serve(window)) {
      for (int i = 0; i < 8; i++) {
        first.chat().send(i + " words".repeat(700)).join();
      }
    }

    Chat chat = serve(window).chat();
    Page page = new Page(chat);
    assertThatThrownBy(chat.send("Long. ".repeat(10_000))::join).hasMessageContaining("too large");
    assertThat(chat.send("And now?").join()).isEqualTo("Fine.");

    assertThat(page.await(Failure.class).text()).contains("shorter");
    assertThat(lastRequest().get(0)).contains("This summary stands for");
    assertThat(chat.history()).filteredOn(Message.class::isInstance).hasSize(10);
    assertThat(chat.history())
        .filteredOn(event -> event instanceof Notice notice && notice.kind().equals("compacted"))
        .hasSize(1);
    assertThat(chat.ledger().requests()).as("nine replies and the summary").isEqualTo(10);
    assertThat(provider.rejections()).hasSize(1);
  }

  @Test
  void aConversationThatWasStoredInADeadStateGoesOn() {
    TestService service = serve();
    String id = "chat-" + sha256("alice\nmain").substring(0, 32);
    Map<String, Object> badImage =
        Map.of("simmer.images", List.of(Map.of("type", "image/png", "data", "PGh0bWw+")));
    service
        .bean(ChatMemory.class)
        .add(
            id,
            List.of(
                new UserMessage("Hello?"),
                new AssistantMessage(""),
                new UserMessage("Build."),
                AssistantMessage.builder()
                    .content("")
                    .toolCalls(List.of(new ToolCall("a", "function", "build", "{\"name\": \"ha")))
                    .build(),
                AssistantMessage.builder()
                    .content("My thoughts.")
                    .properties(Map.of("signature", "abc"))
                    .build(),
                ToolResponseMessage.builder()
                    .responses(List.of(new ToolResponse("a", "build", "Built.")))
                    .metadata(badImage)
                    .build(),
                new UserMessage("Hello??")));

    assertThat(service.chat().send("Anyone?").join()).isEqualTo("Fine.");
    service.chat().send("Good.").join();

    assertThat(provider.rejections()).isEmpty();
    assertThat(lastRequest()).anyMatch(block -> block.contains("Built."));
    assertThat(service.bean(ChatMemory.class).get(id)).hasSize(11);
    assertThat(service.chat().history())
        .doesNotContain(new Reply("My thoughts."))
        .filteredOn(Notice.class::isInstance)
        .singleElement()
        .hasFieldOrPropertyWithValue("kind", "mended");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void noFailureLogsTheConversation(boolean streams) throws Exception {
    Chat chat = serve("simmer.chat.streaming=" + streams).chat();
    provider.script(error(400, "No."), empty(), overloaded());

    String log =
        Logs.during(
            () -> {
              for (int i = 0; i < 3; i++) {
                chat.send("I like herring.").exceptionally(failure -> "").join();
              }
            });

    assertThat(log).contains("No.").doesNotContain("herring");
  }

  @Test
  void aMaskedSecretIsNeverStored() throws IOException {
    String secret = "tangerine\"marmalade";
    builds.finish("app");
    String arguments = "{\"name\":\"tangerine\\\"marmalade\"}";
    provider.script(
        toolCall("nonesuch", arguments),
        thinking("It is " + secret).and(text("You said " + secret)));

    try (TestService service = serve("spring.ai.anthropic.api-key=" + secret)) {
      service.chat().send("Use " + secret).join();
      assertThat(service.chat().send("Go on.").join()).isEqualTo("Fine.");
    }

    try (Stream<Path> files = Files.list(directory)) {
      StringBuilder stored = new StringBuilder();
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        stored.append(Files.readString(file, ISO_8859_1));
      }
      assertThat(stored.toString().contains("You said")).isTrue();
      assertThat(stored.toString().contains("marmalade")).isFalse();
    }
  }

  private static dev.simmer.fakeprovider.Reply build() {
    return toolCall("build", "{\"name\":\"app\",\"background\":false}");
  }

  private static String sha256(String text) {
    return Hashing.sha256().hashString(text, ISO_8859_1).toString();
  }

  private List<String> lastRequest() {
    return provider.exchanges().get(provider.exchanges().size() - 1).messages();
  }

  private TestService serve(String... properties) {
    var options =
        AnthropicChatOptions.builder()
            .baseUrl(provider.url())
            .apiKey("none")
            .maxRetries(0)
            .model("claude-opus-5-5");
    return start(
        context ->
            context.registerBean(
                ChatModel.class,
                () ->
                    AnthropicChatModel.builder()
                        .options(options.build())
                        .httpClientBuilderCustomizer(
                            context.getBean(SimmerAnthropicCustomizer.class))
                        .build(),
                bean -> bean.setPrimary(true)),
        properties);
  }
}
