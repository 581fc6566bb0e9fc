package dev.simmer.langchain4j;

import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.data.message.ChatMessageDeserializer;
import dev.langchain4j.data.message.ChatMessageSerializer;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.memory.ChatMemory;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.service.AiServices;
import dev.simmer.fakeprovider.Exchange;
import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.fakeprovider.Reply;
import dev.simmer.fakeprovider.SettlingClock;
import dev.simmer.fakeprovider.contract.Pictures;
import dev.simmer.host.Conversation;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.ttl.CacheRetention;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a provider receives of a result's attachments. */
@Timeout(120)
class ImagesTest {
  interface Assistant {
    String chat(String message);
  }

  record Shot(int seconds, int bytes) {}

  static class Camera {
    @Tool
    ImageContent photo() {
      return ImageContent.from(PNG, "image/png");
    }
  }

  private static final byte[] PICTURE = Pictures.of("png", 2, 2);
  private static final String PNG = Base64.getEncoder().encodeToString(PICTURE);

  private final SettlingClock clock = new SettlingClock();
  private final ChatMemory memory = MessageWindowChatMemory.withMaxMessages(100);
  private final Host host =
      Host.builder()
          .clock(clock)
          .configuration(
              Configuration.builder()
                  .environment(Map.of())
                  .set("limits.attachmentBytes", 5_000_000)
                  .build())
          .plugin(SimmerTools.plugin(new Camera()))
          .plugin(ImagesTest::addShotTool)
          .build();
  private final Session session = host.newSession().open();
  private FakeProvider provider;

  @BeforeEach
  void startProvider() throws IOException {
    provider = FakeProvider.start(clock::now);
  }

  @AfterEach
  void close() {
    host.close();
    provider.close();
  }

  @ParameterizedTest
  @CsvSource({"ANTHROPIC, 1", "OPEN_AI_RESPONSES, 1", "OPEN_AI, 0"})
  void aResultsImageGoesWhereTheApiTakesOneAndTheTextNamesAllFiles(Clients clients, int images) {
    provider.script(shot(0, 6), text("Seen."));
    talkThrough(wrapped(clients)).send("Look.");

    assertThat(lastRequest())
        .contains("shot.png", "report.pdf", "chart.svg")
        .doesNotContain("data:application", "data:image/svg");
    assertThat(imagesIn(lastRequest())).isEqualTo(images);
  }

  @ParameterizedTest
  @EnumSource
  void aWakesImageReachesEveryApi(Clients clients) throws Exception {
    provider.script(shot(400, 6), text("Waiting."), text("Seen."));
    Conversation conversation = talkThrough(wrapped(clients));
    clock.execute(() -> conversation.send("Look."));
    clock.advance(Duration.ofSeconds(400));

    assertThat(provider.exchanges()).hasSize(3).noneMatch(Exchange::isMiss);
    assertThat(imagesIn(lastRequest())).isEqualTo(1);
  }

  @Test
  void aClientThatIsNotWrappedGetsTheTextAlone() {
    provider.script(shot(0, 6), text("Seen."));
    talkThrough(Clients.OPEN_AI.blocking(provider.url(), CacheRetention.SHORT)).send("Look.");

    assertThat(lastRequest()).contains("shot.png").doesNotContain(PNG);
  }

  @Test
  void aMethodsImageSurvivesAMemoryThatIsStoredAsJson() {
    provider.script(toolCall("photo", "{}"), text("Seen."), text("Still there."));
    Conversation conversation = talkThrough(wrapped(Clients.ANTHROPIC));
    conversation.send("Look.");
    memory.set(
        ChatMessageDeserializer.messagesFromJson(
            ChatMessageSerializer.messagesToJson(memory.messages())));
    conversation.send("Again.");

    assertThat(imagesIn(lastRequest())).isEqualTo(1);
    assertThat(provider.exchanges()).noneMatch(Exchange::isMiss);
  }

  @Test
  void anImageThatTheProviderWouldRefuseForItsSizeIsOnlyNamed() {
    provider.script(shot(0, 3_750_001), text("Seen."));
    talkThrough(wrapped(Clients.ANTHROPIC)).send("Look.");

    assertThat(lastRequest()).contains("Attached: shot.png").doesNotContain(PNG);
  }

  @Test
  void onlyTheLatestTwentyImagesAreSent() {
    Reply many = Collections.nCopies(21, shot(0, 6)).stream().reduce(Reply::and).orElseThrow();
    provider.script(many, text("Seen."));
    talkThrough(wrapped(Clients.ANTHROPIC)).send("Look.");

    assertThat(imagesIn(lastRequest())).isEqualTo(20);
  }

  private ChatModel wrapped(Clients clients) {
    return SimmerChatModel.of(session, clients.blocking(provider.url(), CacheRetention.SHORT));
  }

  private Conversation talkThrough(ChatModel model) {
    Assistant assistant =
        AiServices.builder(Assistant.class)
            .chatModel(model)
            .toolProvider(SimmerTools.provider(session))
            .chatMemory(memory)
            .build();
    return Conversation.start(session, SimmerMemory.of(memory), assistant::chat);
  }

  private String lastRequest() {
    List<Exchange> all = provider.exchanges();
    return String.join("\n", all.get(all.size() - 1).messages());
  }

  private static long imagesIn(String request) {
    return Pattern.compile("(\"data\":\"|data:image/png;base64,)" + Pattern.quote(PNG))
        .matcher(request)
        .results()
        .count();
  }

  private static Reply shot(int seconds, int bytes) {
    return toolCall("shot", "{\"seconds\": %s, \"bytes\": %s}".formatted(seconds, bytes));
  }

  private static void addShotTool(Registry registry) {
    registry.addTool(
        ToolSpec.of("shot", "Takes a screenshot.", Shot.class),
        (shot, job) -> {
          if (shot.seconds() > 0) {
            job.sleep(Duration.ofSeconds(shot.seconds()));
          }
          byte[] small = new byte[6];
          return ToolResult.of("Taken.")
              .withAttachment(
                  "shot.png",
                  "image/png",
                  Arrays.copyOf(PICTURE, Math.max(PICTURE.length, shot.bytes())))
              .withAttachment("report.pdf", "application/pdf", small)
              .withAttachment("chart.svg", "image/svg+xml", small);
        });
  }
}
