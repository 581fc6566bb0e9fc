package dev.simmer.boot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.boot.internal.JdbcChatMemory;
import dev.simmer.store.JdbcStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.content.Media;
import org.springframework.util.MimeType;
import org.springframework.util.MimeTypeUtils;
import tools.jackson.databind.json.JsonMapper;

/** The default memory gives back what it was given, after a restart and on both databases. */
class ChatMemoryTest {
  private static final String ODD = "'); DROP TABLE x; -- :id \0 \ud800 é 🙂\r\n";

  @Test
  void onSqlite(@TempDir Path directory) throws Exception {
    keepsEverything("jdbc:sqlite:" + directory.resolve("a b%20é.db"));
  }

  @Test
  void onPostgres() throws Exception {
    try (Postgres postgres = new Postgres()) {
      keepsEverything(postgres.url());
    }
  }

  private static void keepsEverything(String location) throws Exception {
    Object thinking =
        JsonMapper.shared()
            .convertValue(
                Map.of("thinking", "Hmm.", "signature", "signed"),
                Class.forName(
                    "org.springframework.ai.anthropic.AnthropicChatModel$AnthropicThinkingContent"));
    byte[] bytes = {0, -1};
    Media image = Media.builder().mimeType(MimeTypeUtils.IMAGE_PNG).data(bytes).build();
    List<Message> messages =
        List.of(
            new SystemMessage(ODD),
            UserMessage.builder()
                .text(ODD)
                .media(image)
                .metadata(Map.of("ids", List.of("a")))
                .build(),
            AssistantMessage.builder()
                .content("")
                .toolCalls(List.of(new AssistantMessage.ToolCall("c1", "function", "bash", ODD)))
                .properties(Map.of("anthropicThinkingContents", List.of(thinking)))
                .build(),
            ToolResponseMessage.builder()
                .responses(List.of(new ToolResponse("c1", "bash", ODD)))
                .build());
    try (JdbcStore store = JdbcStore.open(location)) {
      ChatMemory memory = new JdbcChatMemory(store.conversations());
      memory.add("chat", messages);
      IntStream.range(0, 20).parallel().forEach(i -> memory.add("busy", new UserMessage("" + i)));
    }

    try (JdbcStore store = JdbcStore.open(location)) {
      ChatMemory memory = new JdbcChatMemory(store.conversations());
      assertThat(memory.get("busy")).hasSize(20);
      memory.clear("busy");
      assertThat(memory.get("busy")).isEmpty();
      assertThat(memory.get("chat"))
          .usingRecursiveComparison()
          .withEqualsForType(MimeType::equals, MimeType.class)
          .isEqualTo(messages);
    }
  }
}
