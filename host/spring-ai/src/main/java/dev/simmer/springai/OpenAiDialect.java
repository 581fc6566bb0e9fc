package dev.simmer.springai;

import static java.util.Objects.requireNonNullElse;

import com.openai.errors.OpenAIServiceException;
import com.openai.models.completions.CompletionUsage;
import dev.simmer.dialogue.spi.Client.Failure;
import dev.simmer.dialogue.spi.Provider;
import dev.simmer.host.Usage;
import dev.simmer.ttl.CacheRetention;
import dev.simmer.ttl.Model;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.openai.OpenAiChatOptions;

/**
 * The client of {@code spring-ai-openai}, whose provider caches every prompt without being asked
 * to.
 */
final class OpenAiDialect extends Dialect {
  static final Dialect INSTANCE = new OpenAiDialect();

  @Override
  Optional<Model> modelOf(ChatOptions options) {
    OpenAiChatOptions openAi = (OpenAiChatOptions) options;
    Map<String, Object> extra = requireNonNullElse(openAi.getExtraBody(), Map.of());
    boolean extended = "24h".equals(extra.get("prompt_cache_retention"));
    return Optional.of(
        route("openai", openAi.getModel(), openAi.getBaseUrl())
            .retention(extended ? CacheRetention.LONG : CacheRetention.SHORT)
            .build());
  }

  @Override
  Provider provider() {
    return Provider.OPEN_AI;
  }

  @Override
  Optional<Failure> failureOf(Throwable thrown) {
    return thrown instanceof OpenAIServiceException error
        ? Optional.of(
            new Failure(
                error.statusCode(),
                String.valueOf(error.body()),
                String.join("", error.headers().values("retry-after"))))
        : Optional.empty();
  }

  @Override
  Optional<Duration> timeoutOf(ChatOptions options) {
    return Optional.ofNullable(((OpenAiChatOptions) options).getTimeout());
  }

  @Override
  ChatOptions withTimeout(ChatOptions options, Duration timeout) {
    return ((OpenAiChatOptions) options).mutate().timeout(timeout).build();
  }

  @Override
  Optional<String> cachingAdvice() {
    return Optional.of(
        "Leave prompt_cache_options out of extraBody in Spring AI's OpenAiChatOptions.");
  }

  @Override
  ChatOptions refreshOf(ChatOptions options) {
    // A request may have max_tokens or max_completion_tokens but not both, and newer models refuse
    // max_tokens. So use max_tokens only if the request already does.
    return options.getMaxTokens() != null
        ? super.refreshOf(options)
        : ((OpenAiChatOptions) options)
            .mutate()
            .maxCompletionTokens(provider().refreshOutputTokens())
            .build();
  }

  /** Spring AI's own usage leaves out the writes, which GPT-5.6 and later report and bill. */
  @Override
  Usage usageOf(ChatResponse response) {
    Usage usage = super.usageOf(response);
    if (!(response.getMetadata().getUsage().getNativeUsage() instanceof CompletionUsage tokens)) {
      return usage;
    }
    return tokens
        .promptTokensDetails()
        .flatMap(CompletionUsage.PromptTokensDetails::cacheWriteTokens)
        .map(
            written ->
                Usage.of(Math.max(0, usage.inputTokens() - written), usage.outputTokens())
                    .withCache(usage.cacheReadTokens(), written))
        .orElse(usage);
  }
}
