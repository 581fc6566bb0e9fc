package dev.simmer.springai;

import dev.simmer.ttl.CacheRetention;
import java.util.List;
import org.springframework.ai.anthropic.AnthropicCacheOptions;
import org.springframework.ai.anthropic.AnthropicCacheStrategy;
import org.springframework.ai.anthropic.AnthropicCacheTtl;
import org.springframework.ai.anthropic.AnthropicChatModel;
import org.springframework.ai.anthropic.AnthropicChatOptions;
import org.springframework.ai.chat.messages.MessageType;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.OpenAiChatOptions;

/** Spring AI's real clients, pointed at the fake provider. */
enum Clients {
  ANTHROPIC {
    @Override
    ChatModel model(String url, CacheRetention retention, String claude, boolean customized) {
      var cache = AnthropicCacheOptions.builder().cacheToolResults(true);
      if (retention != CacheRetention.NONE) {
        cache.strategy(AnthropicCacheStrategy.CONVERSATION_HISTORY);
      }
      if (retention == CacheRetention.LONG) {
        for (MessageType type : MessageType.values()) {
          cache.messageTypeTtl(type, AnthropicCacheTtl.ONE_HOUR);
        }
      }
      return AnthropicChatModel.builder()
          .httpClientBuilderCustomizers(
              customized ? List.of(new SimmerAnthropicCustomizer()) : List.of())
          .options(
              AnthropicChatOptions.builder()
                  .baseUrl(url)
                  .apiKey("none")
                  .maxRetries(0)
                  .model(claude)
                  .cacheOptions(cache.build())
                  .build())
          .build();
    }
  },
  OPEN_AI {
    @Override
    ChatModel model(String url, CacheRetention retention, String claude, boolean customized) {
      return OpenAiChatModel.builder()
          .options(
              OpenAiChatOptions.builder()
                  .baseUrl(url + "/v1")
                  .apiKey("none")
                  .maxRetries(0)
                  .model("gpt-5")
                  .build())
          .build();
    }
  };

  ChatModel model(String url, CacheRetention retention) {
    return model(url, retention, "claude-sonnet-4-5", /* customized= */ false);
  }

  abstract ChatModel model(String url, CacheRetention retention, String claude, boolean customized);
}
