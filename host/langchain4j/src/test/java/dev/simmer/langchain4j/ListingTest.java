package dev.simmer.langchain4j;

import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.thinking;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.service.AiServices;
import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.fakeprovider.contract.ListingContract;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.terminal.TerminalPlugin;
import dev.simmer.ttl.CacheRetention;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListingTest extends ListingContract {
  private final Host host = Host.builder().plugin(new TerminalPlugin()).build();
  @TempDir Path directory;

  @Override
  protected String telltale() {
    return "import dev.simmer.langchain4j";
  }

  @Override
  protected String basePath() {
    return "/v1";
  }

  @Test
  void theStreamingListingIsTheOneThatIsTested() throws Exception {
    Path tested = Path.of("src/test/java/dev/simmer/langchain4j/AgentTest.java");

    assertThat(Files.readString(tested))
        .containsIgnoringWhitespaces(listingWith("onPartialResponse"));
  }

  @Test
  void theFakeProvidersListingPasses() throws Exception {
    try (FakeProvider provider = FakeProvider.start()) {
      provider.script(
          thinking("One command will do.").and(toolCall("bash", "{\"command\": \"echo 42\"}")),
          toolCall("bash", "{\"command\": \"rm -r build").cutOff(),
          text("It is 42."));

      assertThat(agentAt(provider.url()).chat("What is the answer?")).isEqualTo("It is 42.");
      assertThat(provider.exchanges().get(1).messages()).last().asString().contains("42");
      assertThat(provider.rejections()).isEmpty();
    }
    assertThat(Files.readString(Path.of("src/test/java/dev/simmer/langchain4j/ListingTest.java")))
        .containsIgnoringWhitespaces(listingWith("FakeProvider"));
  }

  @AfterEach
  void close() {
    host.close();
  }

  private AgentTest.Assistant agentAt(String url) {
    Session session = host.newSession().directory(directory).open();
    return AiServices.builder(AgentTest.Assistant.class)
        .chatModel(
            SimmerChatModel.of(session, Clients.ANTHROPIC.blocking(url, CacheRetention.SHORT)))
        .toolProvider(SimmerTools.provider(session))
        .build();
  }
}
