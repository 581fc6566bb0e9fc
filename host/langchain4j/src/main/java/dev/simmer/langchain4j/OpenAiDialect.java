package dev.simmer.langchain4j;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.openai.OpenAiChatRequestParameters;
import dev.langchain4j.model.openai.OpenAiChatResponseMetadata;
import dev.langchain4j.model.openai.OpenAiResponsesChatRequestParameters;
import dev.langchain4j.model.openai.OpenAiResponsesChatResponseMetadata;
import dev.langchain4j.model.openai.OpenAiTokenUsage;
import dev.simmer.dialogue.spi.Client.Purpose;
import dev.simmer.dialogue.spi.Client.Response;
import dev.simmer.dialogue.spi.Provider;
import dev.simmer.host.Usage;
import dev.simmer.ttl.CacheRetention;
import dev.simmer.ttl.Model;
import java.io.EOFException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The clients of {@code langchain4j-open-ai}, whose provider caches every prompt without being
 * asked to.
 */
final class OpenAiDialect extends Dialect {
  static final Dialect INSTANCE = new OpenAiDialect();

  private static final int HALF_HOUR = 1800;
  private static final int TWELVE_HOURS = 12 * 3600;

  @Override
  Provider provider() {
    return Provider.OPEN_AI;
  }

  @Override
  Optional<Model> modelOf(ChatRequestParameters parameters) {
    CacheRetention retention =
        "24h".equals(retentionOf(parameters)) ? CacheRetention.LONG : CacheRetention.SHORT;
    return Optional.ofNullable(parameters.modelName())
        .map(id -> Model.of("openai", id).toBuilder().retention(retention).build());
  }

  @Override
  Optional<String> cachingAdvice() {
    return Optional.of(
        "Set promptCacheOptions(OpenAiPromptCacheOptions.implicit()) on LangChain4j's OpenAI model.");
  }

  /** Chat Completions takes only text as a tool's result. */
  @Override
  boolean resultsTakeImages(ChatRequestParameters parameters) {
    return parameters instanceof OpenAiResponsesChatRequestParameters;
  }

  @Override
  boolean isErrorEvent(Throwable thrown) {
    // The Responses client gives this error no type of its own.
    return String.valueOf(thrown.getMessage()).startsWith("Response failed");
  }

  @Override
  ChatRequest forPurpose(Purpose purpose, ChatRequest request) {
    // A request may have max_tokens or max_completion_tokens but not both, and newer models refuse
    // max_tokens. So use max_tokens only if the request already does.
    if (purpose == Purpose.REFRESH
        && request.parameters() instanceof OpenAiChatRequestParameters chat
        && chat.maxOutputTokens() == null) {
      ChatRequestParameters limit =
          OpenAiChatRequestParameters.builder()
              .maxCompletionTokens(provider().refreshOutputTokens())
              .build();
      return request.toBuilder().parameters(chat.overrideWith(limit)).build();
    }
    return super.forPurpose(purpose, request);
  }

  /** Reads the raw response too, since the clients' own view lacks refusals and some reasoning. */
  @Override
  Response<ChatMessage> read(ChatRequest request, ChatResponse response) {
    AiMessage reply = response.aiMessage();
    List<JsonNode> contents = List.of();
    if (response.metadata() instanceof OpenAiResponsesChatResponseMetadata raw) {
      JsonNode output = outputOf(raw);
      reply = Part.keptIn(reply, output.valueStream().map(OpenAiDialect::partOf).toList());
      contents = output.valueStream().flatMap(item -> item.path("content").valueStream()).toList();
    } else if (response.metadata() instanceof OpenAiChatResponseMetadata raw) {
      List<JsonNode> chunks = dataOf(raw.rawServerSentEvents());
      if (response.finishReason() == null
          && response.tokenUsage() == null
          && bodyOf(raw.rawHttpResponse()).isMissingNode()) {
        throw new UncheckedIOException(new EOFException("the stream ended before the reply did"));
      }
      contents = chunks.stream().map(chunk -> chunk.at("/choices/0/delta")).toList();
    }
    String refusal = joined(contents.stream(), "refusal");
    Usage usage = usageOf(request, response);
    return refusal.isEmpty()
        ? new Response<>(Entries.of(reply), stopReasonOf(response), usage)
        : new Response<>(Entries.of(AiMessage.from(refusal)), "refusal", usage);
  }

  private static JsonNode outputOf(OpenAiResponsesChatResponseMetadata raw) {
    List<JsonNode> events = dataOf(raw.rawServerSentEvents());
    return events.isEmpty()
        ? bodyOf(raw.rawHttpResponse()).path("output")
        : events.get(events.size() - 1).at("/response/output");
  }

  private static Part partOf(JsonNode item) {
    if (item.hasNonNull("encrypted_content")) {
      return Part.thought(
          joined(item.path("summary").valueStream(), "text"),
          "encrypted_reasoning",
          item.get("encrypted_content").asText());
    }
    return switch (item.path("type").asText()) {
      case "function_call" -> Part.CALL;
      case "message" -> Part.text(joined(item.path("content").valueStream(), "text"));
      default -> Part.text("");
    };
  }

  private static String joined(Stream<JsonNode> nodes, String field) {
    return nodes.map(node -> node.path(field).asText("")).collect(joining());
  }

  private static Usage usageOf(ChatRequest request, ChatResponse response) {
    if (!(response.tokenUsage() instanceof OpenAiTokenUsage tokens)
        || tokens.inputTokensDetails() == null) {
      return usageOf(response);
    }
    int read = count(tokens.inputTokensDetails().cachedTokens());
    int written = count(tokens.inputTokensDetails().cacheWriteTokens());
    int uncached = Math.max(0, count(tokens.inputTokenCount()) - read - written);
    Usage usage = Usage.of(uncached, count(tokens.outputTokenCount())).withCache(read, written);
    if (written > 0 && request.parameters() instanceof OpenAiResponsesChatRequestParameters asked) {
      // The response says which tier was written, but LangChain4j does not pass that on.
      var options = asked.promptCacheOptions();
      boolean longer = options != null && "12h".equals(options.ttl());
      return usage.withWrittenTtlSeconds(longer ? TWELVE_HOURS : HALF_HOUR);
    }
    return usage;
  }

  /** Returns the request's {@code prompt_cache_retention}. */
  private static @Nullable Object retentionOf(ChatRequestParameters parameters) {
    if (parameters instanceof OpenAiResponsesChatRequestParameters responses) {
      return responses.promptCacheRetention();
    }
    return parameters instanceof OpenAiChatRequestParameters chat && chat.customParameters() != null
        ? chat.customParameters().get("prompt_cache_retention")
        : null;
  }
}
