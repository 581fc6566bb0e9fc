package dev.simmer.springai;

import static java.util.Objects.requireNonNullElse;

import com.anthropic.errors.AnthropicServiceException;
import com.anthropic.models.messages.CacheCreation;
import com.anthropic.models.messages.ContentBlock;
import com.anthropic.models.messages.Message;
import dev.simmer.dialogue.spi.Client.Failure;
import dev.simmer.dialogue.spi.Provider;
import dev.simmer.host.Usage;
import dev.simmer.ttl.CacheRetention;
import dev.simmer.ttl.Model;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.ai.anthropic.AnthropicCacheOptions;
import org.springframework.ai.anthropic.AnthropicCacheStrategy;
import org.springframework.ai.anthropic.AnthropicCacheTtl;
import org.springframework.ai.anthropic.AnthropicChatOptions;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.MessageType;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.ChatOptions;

/** The client of {@code spring-ai-anthropic}, which caches only when told to. */
final class AnthropicDialect extends Dialect {
  static final Dialect INSTANCE = new AnthropicDialect();

  @Override
  Optional<Model> modelOf(ChatOptions options) {
    AnthropicChatOptions anthropic = (AnthropicChatOptions) options;
    return Optional.of(
        route("anthropic", anthropic.getModel(), anthropic.getBaseUrl())
            .retention(retentionOf(anthropic.getCacheOptions()))
            .build());
  }

  @Override
  Provider provider() {
    return Provider.ANTHROPIC;
  }

  @Override
  Optional<Failure> failureOf(Throwable thrown) {
    return thrown instanceof AnthropicServiceException error
        ? Optional.of(
            new Failure(
                error.statusCode(),
                String.valueOf(error.body()),
                String.join("", error.headers().values("retry-after"))))
        : Optional.empty();
  }

  @Override
  Optional<Duration> timeoutOf(ChatOptions options) {
    return Optional.ofNullable(((AnthropicChatOptions) options).getTimeout());
  }

  @Override
  ChatOptions withTimeout(ChatOptions options, Duration timeout) {
    return ((AnthropicChatOptions) options).mutate().timeout(timeout).build();
  }

  @Override
  List<Integer> blocksOf(ChatResponse response) {
    if (response.getMetadata().get("anthropic-response") instanceof Message whole) {
      return whole.content().stream().map(AnthropicDialect::markOf).toList();
    }
    // In a stream, a block of thinking ends with its signature, or is redacted and has only data.
    AssistantMessage chunk = response.getResults().get(0).getOutput();
    boolean endsThinking =
        chunk.getMetadata().containsKey("signature") || chunk.getMetadata().containsKey("data");
    return List.of(
        endsThinking ? BlockOrder.THINKING : requireNonNullElse(chunk.getText(), "").length());
  }

  @Override
  List<AssistantMessage> inOriginalOrder(AssistantMessage reply) {
    return BlockOrder.split(reply);
  }

  @Override
  Optional<String> cachingAdvice() {
    return Optional.of(
        "Set strategy(CONVERSATION_HISTORY) and cacheToolResults(true) in Spring AI's"
            + " AnthropicCacheOptions.");
  }

  @Override
  ChatOptions withCaching(ChatOptions options) {
    AnthropicChatOptions anthropic = (AnthropicChatOptions) options;
    AnthropicCacheOptions own = anthropic.getCacheOptions();
    if (own.getStrategy() != AnthropicCacheStrategy.NONE) {
      return options;
    }
    AnthropicCacheOptions whole =
        AnthropicCacheOptions.builder()
            .strategy(AnthropicCacheStrategy.CONVERSATION_HISTORY)
            .cacheToolResults(true)
            .messageTypeTtl(own.getMessageTypeTtl())
            .build();
    return anthropic.mutate().cacheOptions(whole).build();
  }

  @Override
  Usage usageOf(ChatResponse response) {
    Usage usage = super.usageOf(response);
    // Only a whole response says whether the five-minute or the one-hour cache was written. A
    // stream's usage has another type, which does not.
    return response.getMetadata().getUsage().getNativeUsage()
            instanceof com.anthropic.models.messages.Usage whole
        ? whole.cacheCreation().map(tiers -> withTier(usage, tiers)).orElse(usage)
        : usage;
  }

  private static int markOf(ContentBlock block) {
    if (block.isThinking() || block.isRedactedThinking()) {
      return BlockOrder.THINKING;
    }
    return block.isToolUse()
        ? BlockOrder.CALL
        : block.text().map(text -> text.text().length()).orElse(0);
  }

  private static Usage withTier(Usage usage, CacheCreation tiers) {
    return Provider.withAnthropicTier(
        usage, tiers.ephemeral5mInputTokens(), tiers.ephemeral1hInputTokens());
  }

  /** Each kind of message has a lifetime of its own, and the shortest in use decides. */
  private static CacheRetention retentionOf(AnthropicCacheOptions cache) {
    if (cache.getStrategy() == AnthropicCacheStrategy.NONE) {
      return CacheRetention.NONE;
    }
    return markedTypes(cache).stream()
            .allMatch(type -> cache.getMessageTypeTtl().get(type) == AnthropicCacheTtl.ONE_HOUR)
        ? CacheRetention.LONG
        : CacheRetention.SHORT;
  }

  private static List<MessageType> markedTypes(AnthropicCacheOptions cache) {
    if (cache.getStrategy() != AnthropicCacheStrategy.CONVERSATION_HISTORY) {
      return List.of(MessageType.SYSTEM);
    }
    return cache.isCacheToolResults()
        ? List.of(MessageType.SYSTEM, MessageType.USER, MessageType.TOOL)
        : List.of(MessageType.SYSTEM, MessageType.USER);
  }
}
