package dev.simmer.springai;

import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.fakeprovider.Exchange;
import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.fakeprovider.contract.Pictures;
import dev.simmer.host.Conversation;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.ttl.CacheRetention;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.annotation.Tool;

/** What a tool learns of its call, and what a provider receives of its attachments. */
@Timeout(120)
class CallsTest {
  private static final byte[] PICTURE = Pictures.of("png", 2, 2);
  private static final String PNG = Base64.getEncoder().encodeToString(PICTURE);

  private static final Attachment SHOT = Attachment.of("shot.png", "image/png", PICTURE);

  record Shot(boolean background) {}

  static class Methods {
    @Tool
    String whoAsks(ToolContext context) {
      Job job = SimmerTools.job(context);
      return "%s of %s made %s."
          .formatted(
              job.context().attribute(Attribute.USER).orElseThrow(),
              context.getContext().get("tenant"),
              job.call().id().orElseThrow());
    }

    @Tool
    BufferedImage photo() {
      return new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB);
    }
  }

  private final CompletableFuture<Boolean> developed = new CompletableFuture<>();
  private final Host host =
      Host.builder().plugin(SimmerTools.plugin(new Methods())).plugin(this::addShotTool).build();
  private final Session session = host.newSession().attribute(Attribute.USER, "alice").open();
  private final SimmerMemory memory =
      SimmerMemory.of(session, MessageWindowChatMemory.builder().build());
  private FakeProvider provider;

  @BeforeEach
  void startProvider() throws IOException {
    provider = FakeProvider.start(() -> Duration.ZERO);
  }

  @AfterEach
  void close() {
    host.close();
    provider.close();
  }

  @ParameterizedTest
  @CsvSource({"ANTHROPIC, false", "ANTHROPIC, true", "OPEN_AI, false", "OPEN_AI, true"})
  void aMethodGetsTheCallersContextTheUserAndTheProvidersCallId(Clients clients, boolean streams) {
    provider.script(toolCall("whoAsks", "{}"), text("Known."));
    talkThrough(clients, streams).send("Who am I?");

    String id = ((AssistantMessage) memory.messages().get(1)).getToolCalls().get(0).id();
    assertThat(lastRequest()).contains("alice of acme made " + id + ".");
  }

  @ParameterizedTest
  @EnumSource
  void aResultsImageIsSentAndStaysWhileOtherFilesAreOnlyNamed(Clients clients) {
    provider.script(toolCall("shot", "{\"background\": false}"), text("Seen."), text("Still."));
    developed.complete(true);
    Conversation conversation = talkThrough(clients, false);

    conversation.send("Look.");
    assertThat(lastRequest())
        .containsOnlyOnce(PNG)
        .contains("shot.png", "chart.svg", "not a message from the user")
        .doesNotContain("PHN2Zy8+");
    conversation.send("Again.");
    assertThat(lastRequest()).containsOnlyOnce(PNG);
    assertThat(provider.exchanges()).noneMatch(Exchange::isMiss);
  }

  @ParameterizedTest
  @EnumSource
  void aWakesImageIsSent(Clients clients) throws InterruptedException {
    provider.script(toolCall("shot", "{\"background\": true}"), text("Waiting."), text("Seen."));
    talkThrough(clients, true).send("Look.");
    developed.complete(true);
    session.awaitNothingOwed();

    assertThat(provider.exchanges()).hasSize(3);
    assertThat(lastRequest()).containsOnlyOnce(PNG);
  }

  @Test
  void aMethodsImageIsSentAsAnImageAndNotAsText() {
    provider.script(toolCall("photo", "{}"), text("Seen."));
    talkThrough(Clients.OPEN_AI, false).send("Look.");

    assertThat(lastRequest()).containsOnlyOnce("iVBORw0K").contains("data:image/png;base64,iVBOR");
  }

  private Conversation talkThrough(Clients clients, boolean streams) {
    ChatClient client =
        ChatClient.builder(clients.model(provider.url(), CacheRetention.SHORT))
            .defaultTools(SimmerTools.provider(session))
            .defaultToolContext(Map.of("tenant", "acme"))
            .defaultAdvisors(memory, SimmerAdvisor.of(session))
            .build();
    return Conversation.start(
        session,
        memory,
        text -> {
          var request = client.prompt(text);
          var unused = streams ? request.stream().content().blockLast() : request.call().content();
        });
  }

  private String lastRequest() {
    List<Exchange> exchanges = provider.exchanges();
    return String.join("\n", exchanges.get(exchanges.size() - 1).messages());
  }

  private void addShotTool(Registry registry) {
    registry.addTool(
        ToolSpec.of("shot", "Takes a picture.", Shot.class),
        (shot, job) -> {
          if (shot.background()) {
            job.handOff();
          }
          developed.get();
          return ToolResult.of("Taken.")
              .withAttachments(List.of(SHOT))
              .withAttachment("chart.svg", "image/svg+xml", "<svg/>".getBytes(UTF_8));
        });
  }
}
