package dev.simmer.langchain4j;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.output.FinishReason;
import dev.langchain4j.model.output.TokenUsage;
import dev.simmer.dialogue.spi.Client.Purpose;
import dev.simmer.dialogue.spi.Client.Response;
import dev.simmer.dialogue.spi.Provider;
import dev.simmer.host.Usage;
import dev.simmer.ttl.Model;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What differs between LangChain4j's clients. This base class is used for any client that has no
 * subclass.
 */
class Dialect {
  /**
   * Picks the dialect by the name of the parameters' package. The clients are optional
   * dependencies, so {@code instanceof} could fail on a missing class.
   */
  static Dialect of(ChatRequestParameters defaults) {
    return switch (defaults.getClass().getPackageName()) {
      case "dev.langchain4j.model.anthropic" -> AnthropicDialect.INSTANCE;
      case "dev.langchain4j.model.openai" -> OpenAiDialect.INSTANCE;
      default -> new Dialect();
    };
  }

  Provider provider() {
    return Provider.OTHER;
  }

  /** Returns the model that a request goes to, with the retention that it asks for. */
  Optional<Model> modelOf(ChatRequestParameters parameters) {
    return Optional.empty();
  }

  /** Returns a sentence that names the setting with which the client caches a whole prompt. */
  Optional<String> cachingAdvice() {
    return Optional.empty();
  }

  boolean resultsTakeImages(ChatRequestParameters parameters) {
    return true;
  }

  boolean sendsThoughts(ChatRequestParameters parameters) {
    return true;
  }

  /** Returns whether the client throws this for an error event in a stream. */
  boolean isErrorEvent(Throwable thrown) {
    return false;
  }

  /** Returns the request with the output limit that its purpose needs. */
  ChatRequest forPurpose(Purpose purpose, ChatRequest request) {
    return purpose == Purpose.REFRESH
        ? request.toBuilder().maxOutputTokens(provider().refreshOutputTokens()).build()
        : request;
  }

  /** Returns what the provider said, as far as the client lets that be known. */
  Response<ChatMessage> read(ChatRequest request, ChatResponse response) {
    return new Response<>(
        Entries.of(response.aiMessage()), stopReasonOf(response), usageOf(response));
  }

  static String stopReasonOf(ChatResponse response) {
    FinishReason reason = response.finishReason();
    return reason == null ? "" : reason.name();
  }

  static Usage usageOf(ChatResponse response) {
    TokenUsage tokens = requireNonNullElse(response.tokenUsage(), new TokenUsage());
    return Usage.of(count(tokens.inputTokenCount()), count(tokens.outputTokenCount()));
  }

  static int count(@Nullable Integer tokens) {
    return requireNonNullElse(tokens, 0);
  }

  /** Returns the JSON of a response that was not streamed. */
  static JsonNode bodyOf(@Nullable SuccessfulHttpResponse raw) {
    String body = raw == null ? null : raw.body();
    return body == null || body.isEmpty() ? MissingNode.getInstance() : ToolJson.parse(body);
  }

  /** Returns the JSON of a stream's events. */
  static List<JsonNode> dataOf(@Nullable List<ServerSentEvent> events) {
    return requireNonNullElse(events, List.<ServerSentEvent>of()).stream()
        .map(ServerSentEvent::data)
        .filter(data -> data != null && data.startsWith("{"))
        .map(ToolJson::parse)
        .toList();
  }
}
