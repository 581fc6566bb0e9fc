package dev.simmer.langchain4j;

import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.thinking;
import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.output.FinishReason;
import dev.simmer.fakeprovider.Exchange;
import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.fakeprovider.Reply;
import dev.simmer.fakeprovider.contract.Pictures;
import dev.simmer.host.Host;
import dev.simmer.ttl.CacheRetention;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What is sent of messages that the application, or LangChain4j by itself, has stored. */
class StoredHistoryTest {
  private final Host host = Host.builder().build();
  private FakeProvider provider;

  @BeforeEach
  void start() throws IOException {
    provider = FakeProvider.start();
    provider.afterScript(text("Here."));
  }

  @AfterEach
  void close() {
    host.close();
    provider.close();
  }

  @ParameterizedTest
  @EnumSource
  void aHistoryThatEveryProviderRefusesIsMendedOnce(Clients clients) {
    var call = ToolExecutionRequest.builder().name("write").arguments("{\"name\": \"half\"");
    Map<String, Object> html =
        Map.of("dev.simmer.images", List.of(Map.of("type", "image/png", "data", "PGh0bWw+")));
    Map<String, Object> forged =
        Map.of("thinking_signature", "one\ntwo", "encrypted_reasoning", "stale");
    List<ChatMessage> history =
        new ArrayList<>(
            List.of(
                UserMessage.from("Hello."),
                AiMessage.builder().build(),
                UserMessage.from("Write it."),
                AiMessage.from(call.id("a").build(), call.id("b").build()),
                ToolExecutionResultMessage.from("a", "write", "").toBuilder().isError(true).build(),
                ToolExecutionResultMessage.from("c", "write", "Stray."),
                UserMessage.from("News.").toBuilder().attributes(html).build(),
                AiMessage.builder().text("Seen.").thinking("Hm.").attributes(forged).build(),
                UserMessage.from("Still there?")));
    ChatModel model = wrapped(clients);

    history.add(model.chat(history).aiMessage());
    assertThat(lastRequest().messages().toString()).contains("Hello.", "News.", "Seen.");
    provider.reset();
    provider.script(text("Yes."));
    history.add(UserMessage.from("And now?"));

    assertThat(model.chat(history).aiMessage().text()).isEqualTo("Yes.");
    assertThat(provider.rejections()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"ANTHROPIC, true", "OPEN_AI_RESPONSES, true", "OPEN_AI, false"})
  void theImagesOfAnApplicationsOwnToolAreCheckedToo(Clients clients, boolean takesImages) {
    String png = Base64.getEncoder().encodeToString(Pictures.of("png", 1, 1));
    var call = ToolExecutionRequest.builder().id("a").name("shoot").arguments("{}").build();
    var result =
        ToolExecutionResultMessage.builder()
            .id("a")
            .toolName("shoot")
            .contents(
                ImageContent.from("PGh0bWw+", "image/png"), ImageContent.from(png, "image/png"));

    wrapped(clients).chat(UserMessage.from("Look."), AiMessage.from(call), result.build());

    assertThat(lastRequest().messages().toString().contains(png)).isEqualTo(takesImages);
    assertThat(provider.rejections()).isEmpty();
  }

  @Test
  void aUsersImageAndALaterSystemMessageKeepTheirPlaces() {
    String png = Base64.getEncoder().encodeToString(Pictures.of("png", 1, 1));
    wrapped(Clients.OPEN_AI)
        .chat(
            SystemMessage.from("Be brief."),
            UserMessage.from(ImageContent.from(png, "image/png"), TextContent.from("What is it?")),
            SystemMessage.from("It is Monday."),
            UserMessage.from("Well?"));

    assertThat(lastRequest().system()).contains("Be brief.");
    assertThat(lastRequest().messages().toString())
        .containsSubsequence(png, "What is it?", "It is Monday.", "Well?");
  }

  @Test
  void aReplyThatTheApplicationHasEditedIsSentAsEdited() {
    ChatModel model = wrapped(Clients.ANTHROPIC);
    provider.script(thinking("Hm.").and(text("The key is 1234.")));
    AiMessage reply = model.chat(UserMessage.from("Key?")).aiMessage();

    model.chat(UserMessage.from("Key?"), reply.withText("Withheld."), UserMessage.from("Why?"));

    assertThat(lastRequest().messages().toString()).contains("Withheld.").doesNotContain("1234");
  }

  @ParameterizedTest
  @EnumSource
  void theFinishReasonTellsOfARefusalOrACut(Clients clients) {
    provider.script(Reply.refusal(), text("Half").cutOff());
    ChatModel model = wrapped(clients);

    assertThat(model.chat(UserMessage.from("A")).finishReason())
        .isEqualTo(FinishReason.CONTENT_FILTER);
    assertThat(model.chat(UserMessage.from("B")).finishReason()).isEqualTo(FinishReason.LENGTH);
  }

  private ChatModel wrapped(Clients clients) {
    return SimmerChatModel.of(
        host.newSession().open(), clients.blocking(provider.url(), CacheRetention.SHORT));
  }

  private Exchange lastRequest() {
    return provider.exchanges().get(provider.exchanges().size() - 1);
  }
}
