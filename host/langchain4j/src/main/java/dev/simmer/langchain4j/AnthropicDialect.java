package dev.simmer.langchain4j;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.model.anthropic.AnthropicChatRequestParameters;
import dev.langchain4j.model.anthropic.AnthropicChatResponseMetadata;
import dev.langchain4j.model.anthropic.AnthropicTokenUsage;
import dev.langchain4j.model.anthropic.internal.api.AnthropicStreamingException;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.simmer.dialogue.spi.Client.Purpose;
import dev.simmer.dialogue.spi.Client.Response;
import dev.simmer.dialogue.spi.Provider;
import dev.simmer.host.Usage;
import dev.simmer.ttl.CacheRetention;
import dev.simmer.ttl.Model;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The clients of {@code langchain4j-anthropic}, which cache only when told to. */
final class AnthropicDialect extends Dialect {
  static final Dialect INSTANCE = new AnthropicDialect();

  /** The client's default limit of 1,024 tokens is too small for a summary. */
  private static final int SUMMARY_TOKENS = 4096;

  @Override
  Provider provider() {
    return Provider.ANTHROPIC;
  }

  @Override
  Optional<Model> modelOf(ChatRequestParameters parameters) {
    CacheRetention retention = retentionOf((AnthropicChatRequestParameters) parameters);
    return Optional.ofNullable(parameters.modelName())
        .map(id -> Model.of("anthropic", id).toBuilder().retention(retention).build());
  }

  @Override
  Optional<String> cachingAdvice() {
    return Optional.of("Set cacheAutomatically(true) on LangChain4j's Anthropic model.");
  }

  @Override
  boolean sendsThoughts(ChatRequestParameters parameters) {
    return !Boolean.FALSE.equals(((AnthropicChatRequestParameters) parameters).sendThinking());
  }

  @Override
  boolean isErrorEvent(Throwable thrown) {
    return thrown instanceof AnthropicStreamingException;
  }

  @Override
  ChatRequest forPurpose(Purpose purpose, ChatRequest request) {
    return purpose == Purpose.SUMMARY && count(request.maxOutputTokens()) < SUMMARY_TOKENS
        ? request.toBuilder().maxOutputTokens(SUMMARY_TOKENS).build()
        : super.forPurpose(purpose, request);
  }

  /** Reads the raw response, since the client drops most stop reasons and the cache's lifetime. */
  @Override
  Response<ChatMessage> read(ChatRequest request, ChatResponse response) {
    if (!(response.metadata() instanceof AnthropicChatResponseMetadata raw)) {
      return super.read(request, response);
    }
    List<JsonNode> events = dataOf(raw.rawServerSentEvents());
    JsonNode message = events.isEmpty() ? bodyOf(raw.rawHttpResponse()) : assembled(events);
    List<Part> blocks =
        message.path("content").valueStream().map(AnthropicDialect::partOf).toList();
    return new Response<>(
        Entries.of(Part.keptIn(response.aiMessage(), blocks)),
        message.path("stop_reason").asText(""),
        usageOf(response, message.at("/usage/cache_creation")));
  }

  private static Part partOf(JsonNode block) {
    if (!block.path("signature").asText("").isEmpty()) {
      return Part.thought(
          block.path("thinking").asText(), "thinking_signature", block.get("signature").asText());
    }
    return switch (block.path("type").asText()) {
      case "redacted_thinking" ->
          Part.thought("", "redacted_thinking", List.of(block.path("data").asText()));
      case "tool_use" -> Part.CALL;
      default -> Part.text(block.path("text").asText());
    };
  }

  /** Returns the message that a stream's events add up to, but for the arguments of its calls. */
  private static JsonNode assembled(List<JsonNode> events) {
    ObjectNode message = ToolJson.JSON.createObjectNode();
    Map<Integer, Map<String, StringBuilder>> blocks = new TreeMap<>();
    for (JsonNode event : events) {
      switch (event.path("type").asText()) {
        case "message_start" -> message.set("usage", event.at("/message/usage"));
        case "message_delta" -> message.set("stop_reason", event.at("/delta/stop_reason"));
        case "content_block_start", "content_block_delta" -> {
          var block = blocks.computeIfAbsent(event.path("index").asInt(), i -> new TreeMap<>());
          JsonNode added = event.path(event.has("delta") ? "delta" : "content_block");
          for (var field : added.properties()) {
            if (!event.has("delta") || !field.getKey().equals("type")) {
              block
                  .computeIfAbsent(field.getKey(), key -> new StringBuilder())
                  .append(field.getValue().asText(""));
            }
          }
        }
        default -> {}
      }
    }
    return message.set("content", ToolJson.JSON.valueToTree(blocks.values()));
  }

  private static Usage usageOf(ChatResponse response, JsonNode tiers) {
    if (!(response.tokenUsage() instanceof AnthropicTokenUsage tokens)) {
      return usageOf(response);
    }
    Usage usage =
        usageOf(response)
            .withCache(
                count(tokens.cacheReadInputTokens()), count(tokens.cacheCreationInputTokens()));
    return Provider.withAnthropicTier(
        usage,
        tiers.path("ephemeral_5m_input_tokens").asLong(),
        tiers.path("ephemeral_1h_input_tokens").asLong());
  }

  private static CacheRetention retentionOf(AnthropicChatRequestParameters parameters) {
    boolean caches =
        Stream.of(
                parameters.cacheAutomatically(),
                parameters.cacheSystemMessages(),
                parameters.cacheTools())
            .anyMatch(Boolean.TRUE::equals);
    if (!caches) {
      return CacheRetention.NONE;
    }
    return "1h".equals(parameters.cacheTtl()) ? CacheRetention.LONG : CacheRetention.SHORT;
  }
}
