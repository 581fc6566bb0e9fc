package dev.simmer.springai;

import dev.simmer.dialogue.spi.Client.Failure;
import dev.simmer.dialogue.spi.Provider;
import dev.simmer.host.Usage;
import dev.simmer.ttl.Model;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.ChatOptions;

/**
 * What differs between providers' clients. This base class is used for any client that has no
 * subclass.
 */
class Dialect {
  /**
   * Picks the dialect by the name of the options' class. The clients are optional dependencies, so
   * {@code instanceof} could fail on a missing class.
   */
  static Dialect of(ChatOptions options) {
    return switch (options.getClass().getName()) {
      case "org.springframework.ai.anthropic.AnthropicChatOptions" -> AnthropicDialect.INSTANCE;
      case "org.springframework.ai.openai.OpenAiChatOptions" -> OpenAiDialect.INSTANCE;
      default -> new Dialect();
    };
  }

  /** Returns the model that a request goes to, with the retention that it asks for. */
  Optional<Model> modelOf(ChatOptions options) {
    return Optional.empty();
  }

  /** Returns a sentence that names the setting with which the client caches a whole prompt. */
  Optional<String> cachingAdvice() {
    return Optional.empty();
  }

  /** Returns the options with caching turned on, if the client needs to be asked for it. */
  ChatOptions withCaching(ChatOptions options) {
    return options;
  }

  Provider provider() {
    return Provider.OTHER;
  }

  /** Returns the provider's error, if {@code thrown} is one. */
  Optional<Failure> failureOf(Throwable thrown) {
    return Optional.empty();
  }

  /** Returns the limit that the application has set on the time of a request. */
  Optional<Duration> timeoutOf(ChatOptions options) {
    return Optional.empty();
  }

  ChatOptions withTimeout(ChatOptions options, Duration timeout) {
    return options;
  }

  /** Returns the blocks in a response or a chunk, as {@link BlockOrder} stores them. */
  List<Integer> blocksOf(ChatResponse response) {
    return List.of();
  }

  /** Returns the messages with which the client sends a reply back as it came. */
  List<AssistantMessage> inOriginalOrder(AssistantMessage reply) {
    return List.of(reply);
  }

  /** Returns the options for a cache refresh, with the smallest output limit. */
  ChatOptions refreshOf(ChatOptions options) {
    return options.mutate().maxTokens(provider().refreshOutputTokens()).build();
  }

  Usage usageOf(ChatResponse response) {
    var tokens = response.getMetadata().getUsage();
    long input = count(tokens.getPromptTokens());
    long output = count(tokens.getCompletionTokens());
    Long read = tokens.getCacheReadInputTokens();
    Long written = tokens.getCacheWriteInputTokens();
    if (written != null) {
      // The clients that report writes leave all cached tokens out of the prompt's count.
      return Usage.of(input, output).withCache(count(read), written);
    }
    return read == null
        ? Usage.of(input, output)
        : Usage.of(Math.max(0, input - read), output).withCache(read, 0);
  }

  static Model.Builder route(String provider, String id, @Nullable String baseUrl) {
    Model.Builder model = Model.of(provider, id).toBuilder();
    return baseUrl == null ? model : model.baseUrl(baseUrl);
  }

  private static long count(@Nullable Number tokens) {
    return tokens == null ? 0 : tokens.longValue();
  }
}
