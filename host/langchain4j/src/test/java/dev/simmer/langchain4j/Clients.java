package dev.simmer.langchain4j;

import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.anthropic.AnthropicStreamingChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.openai.OpenAiResponsesChatModel;
import dev.langchain4j.model.openai.OpenAiResponsesStreamingChatModel;
import dev.langchain4j.model.openai.OpenAiStreamingChatModel;
import dev.simmer.ttl.CacheRetention;

/** LangChain4j's real clients, pointed at the fake provider. */
enum Clients {
  ANTHROPIC {
    @Override
    ChatModel blocking(String url, CacheRetention retention, String claude) {
      return AnthropicChatModel.builder()
          .baseUrl(url + "/v1")
          .apiKey("none")
          .modelName(claude)
          .cacheAutomatically(retention != CacheRetention.NONE)
          .cacheTtl(retention == CacheRetention.LONG ? "1h" : null)
          .maxRetries(0)
          .build();
    }

    @Override
    StreamingChatModel streaming(String url, CacheRetention retention, String claude) {
      return AnthropicStreamingChatModel.builder()
          .baseUrl(url + "/v1")
          .apiKey("none")
          .modelName(claude)
          .cacheAutomatically(retention != CacheRetention.NONE)
          .cacheTtl(retention == CacheRetention.LONG ? "1h" : null)
          .build();
    }
  },
  OPEN_AI {
    @Override
    ChatModel blocking(String url, CacheRetention retention, String claude) {
      return OpenAiChatModel.builder()
          .baseUrl(url + "/v1")
          .modelName("gpt-5")
          .maxRetries(0)
          .build();
    }

    @Override
    StreamingChatModel streaming(String url, CacheRetention retention, String claude) {
      return OpenAiStreamingChatModel.builder().baseUrl(url + "/v1").modelName("gpt-5").build();
    }
  },
  OPEN_AI_RESPONSES {
    @Override
    ChatModel blocking(String url, CacheRetention retention, String claude) {
      return OpenAiResponsesChatModel.builder()
          .baseUrl(url + "/v1")
          .apiKey("none")
          .modelName("gpt-5")
          .build();
    }

    @Override
    StreamingChatModel streaming(String url, CacheRetention retention, String claude) {
      return OpenAiResponsesStreamingChatModel.builder()
          .baseUrl(url + "/v1")
          .apiKey("none")
          .modelName("gpt-5")
          .build();
    }
  };

  ChatModel blocking(String url, CacheRetention retention) {
    return blocking(url, retention, "claude-sonnet-4-5");
  }

  StreamingChatModel streaming(String url, CacheRetention retention) {
    return streaming(url, retention, "claude-sonnet-4-5");
  }

  abstract ChatModel blocking(String url, CacheRetention retention, String claude);

  abstract StreamingChatModel streaming(String url, CacheRetention retention, String claude);
}
