package dev.simmer.fakeprovider;

import static dev.simmer.fakeprovider.FakeProvider.JSON;
import static dev.simmer.fakeprovider.WireFormat.typeOf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.simmer.fakeprovider.Prompt.Block;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What OpenAI's two APIs share: their errors, and their rules for tools and images. */
abstract class OpenAiFormat implements WireFormat {
  static final String REFUSAL_TEXT = "I'm sorry, I cannot assist with that request.";
  static final String CONTEXT_LENGTH_EXCEEDED = "context_length_exceeded";
  private static final int MAX_IMAGES = 500;

  @Override
  public final int maxRequestBytes() {
    return 50_000_000;
  }

  @Override
  public final int contextWindow(String model) {
    return new OpenAiModel(model).contextWindow();
  }

  @Override
  public final ApiError reword(ApiError error) {
    if (error.equals(ApiError.OVERLOADED)) {
      String message = "Our servers are currently overloaded. Please try again later.";
      return new ApiError(503, message, "server_is_overloaded", null);
    }
    if (error.equals(ApiError.OUT_OF_BUDGET)) {
      String message =
          "You exceeded your current quota, please check your plan and billing details.";
      return new ApiError(429, message, "insufficient_quota", null);
    }
    return error.status() == 429
        ? new ApiError(429, error.message(), "rate_limit_exceeded", error.retryAfter())
        : error;
  }

  @Override
  public final ObjectNode errorBody(ApiError error) {
    String type = error.status() < 500 ? "invalid_request_error" : "server_error";
    ObjectNode body = JSON.createObjectNode();
    body.putObject("error")
        .put("message", error.message())
        .put("type", error.status() == 429 ? error.code() : type)
        .putNull("param")
        .put("code", error.code());
    return body;
  }

  /** Returns the usage, under one API's names for the tokens that went in and that came out. */
  static ObjectNode usage(Answer answer, String input, String output) {
    Tokens tokens = answer.tokens();
    ObjectNode usage =
        JSON.createObjectNode()
            .put(input, tokens.total())
            .put(output, answer.outputTokens())
            .put("total_tokens", tokens.total() + answer.outputTokens());
    usage
        .putObject(input + "_details")
        .put("cached_tokens", tokens.read())
        .put("cache_write_tokens", new OpenAiModel(answer.prompt().model()).reportedWrites(tokens));
    return usage;
  }

  /** Returns whether the model itself declined. A refusal that has content came from a filter. */
  static boolean declines(Reply reply) {
    return reply.stop.equals(Reply.REFUSAL) && reply.parts.isEmpty();
  }

  static List<Block> blocksOf(JsonNode messages, Duration lifetime) {
    return messages.valueStream().map(each -> Block.of(roleOf(each), each, lifetime)).toList();
  }

  static List<Block> leadingSystem(List<Block> blocks) {
    return blocks.stream()
        .takeWhile(it -> it.text().startsWith("system ") || it.text().startsWith("developer "))
        .toList();
  }

  static void checkName(String path, JsonNode function) {
    if (!function.path("name").asText().matches("[a-zA-Z0-9_-]+")) {
      throw new Rejection(
          "invalid_value",
          "Invalid '"
              + path
              + ".name': string does not match pattern. Expected a string that matches the pattern"
              + " '^[a-zA-Z0-9_-]+$'.");
    }
  }

  static void checkFunction(String path, JsonNode function) {
    checkName(path, function);
    JsonNode schema = function.path("parameters");
    String problem = schema.isEmpty() ? "" : problemOf(schema, function.path("strict").asBoolean());
    if (!problem.isEmpty()) {
      throw new Rejection(
          "invalid_function_parameters",
          "Invalid schema for function '%s': %s"
              .formatted(function.path("name").asText(), problem));
    }
  }

  /** Checks the images of a request's messages, whose bytes decide their type. */
  static void checkImages(JsonNode messages, Rejection unreadable) {
    List<Image> images = messages.valueStream().flatMap(it -> Image.allIn(it).stream()).toList();
    if (images.size() > MAX_IMAGES) {
      throw new Rejection("Exceeded maximum number of images (500) allowed in the request.");
    }
    if (images.stream().anyMatch(image -> image.decode().isEmpty())) {
      throw unreadable;
    }
  }

  private static String roleOf(JsonNode item) {
    boolean models = typeOf(item).equals("function_call") || typeOf(item).equals("reasoning");
    return item.path("role").asText(models ? "assistant" : "tool");
  }

  private static String problemOf(JsonNode root, boolean strict) {
    if (!typeOf(root).equals("object")) {
      return "schema must be a JSON Schema of 'type: \"object\"', got 'type: \"%s\"'."
          .formatted(root.path("type").asText("None"));
    }
    if (Schemas.combinesAtTheTop(root) || root.has("enum") || root.has("not")) {
      return "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at"
          + " the top level.";
    }
    if (!Schemas.isValid(root)) {
      return "a value is not valid under any of the given schemas.";
    }
    if (Schemas.walk(root).anyMatch(it -> typeOf(it).equals("array") && !it.has("items"))) {
      return "array schema missing items.";
    }
    Stream<JsonNode> objects = Schemas.walk(root).filter(it -> typeOf(it).equals("object"));
    return strict && !objects.allMatch(OpenAiFormat::isClosed)
        ? "'additionalProperties' is required to be supplied and to be false, and 'required' to be"
            + " an array including every key in properties."
        : "";
  }

  private static boolean isClosed(JsonNode object) {
    return !object.path("additionalProperties").asBoolean(true)
        && object.path("required").size() == object.path("properties").size();
  }
}
