package dev.simmer.fakeprovider;

import static dev.simmer.fakeprovider.WireFormat.typeOf;

import com.fasterxml.jackson.databind.JsonNode;
import dev.simmer.fakeprovider.AnthropicTurn.Located;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What Anthropic asks of a request's tools, messages and images. */
final class AnthropicRules {
  private static final int MAX_IMAGES = 100;
  private static final int MANY_IMAGES = 20;

  /** The limit on an image's base64 that holds on every platform that serves Claude. */
  private static final int MAX_IMAGE_BYTES = 5 * 1024 * 1024;

  private AnthropicRules() {}

  static void checkOutputLimit(JsonNode request, int limit) {
    if (limit < 0) {
      throw new Rejection("max_tokens: Field required");
    }
    if (request.at("/thinking/budget_tokens").asInt(-1) >= limit) {
      throw new Rejection("`max_tokens` must be greater than `thinking.budget_tokens`.");
    }
    boolean needsOutput =
        request.path("stream").asBoolean()
            || request.path("output_config").hasNonNull("format")
            || request.at("/tool_choice/type").asText().matches("any|tool");
    if (limit == 0 && needsOutput) {
      throw new Rejection(
          "max_tokens cannot be 0 with a stream, an output format or a forced tool");
    }
  }

  static void checkTools(JsonNode tools) {
    Set<String> names = new HashSet<>();
    for (int i = 0; i < tools.size(); i++) {
      JsonNode tool = tools.get(i);
      String path = "tools." + i + ".custom.";
      checkPattern(path + "name", tool.path("name").asText(), "^[a-zA-Z0-9_-]{1,128}$");
      if (!names.add(tool.path("name").asText())) {
        throw new Rejection("tools: Tool names must be unique.");
      }
      if (tool.path("type").asText("custom").equals("custom")) {
        checkSchema(path + "input_schema", tool.path("input_schema"));
      }
    }
  }

  static void checkTurns(List<AnthropicTurn> turns) {
    Set<String> ids = new HashSet<>();
    List<String> open = List.of();
    for (int i = 0; i < turns.size(); i++) {
      AnthropicTurn turn = turns.get(i);
      turn.blocks().forEach(block -> checkBlock(block, ids));
      List<String> unanswered = checkResults(turn, open);
      if (!unanswered.isEmpty()) {
        throw unanswered(turns.get(i - 1), unanswered);
      }
      open = turn.callIds();
    }
    if (!open.isEmpty()) {
      throw unanswered(turns.get(turns.size() - 1), open);
    }
    checkImages(turns.stream().flatMap(turn -> turn.blocks().stream()).toList());
  }

  private static void checkSchema(String path, JsonNode schema) {
    if (!typeOf(schema).equals("object")) {
      String problem = schema.has("type") ? "Input should be 'object'" : "Field required";
      throw new Rejection(path + ".type: " + problem);
    }
    if (Schemas.combinesAtTheTop(schema)) {
      throw new Rejection(
          path + ": input_schema does not support oneOf, allOf, or anyOf at the top level");
    }
    if (!Schemas.isValid(schema)) {
      throw new Rejection(
          path + ": JSON schema is invalid. It must match JSON Schema draft 2020-12");
    }
    String keys = "^[a-zA-Z0-9_.-]{1,64}$";
    if (!schema.path("properties").propertyStream().allMatch(it -> it.getKey().matches(keys))) {
      throw new Rejection(path + ".properties: Property keys should match pattern '" + keys + "'");
    }
  }

  private static void checkBlock(Located block, Set<String> ids) {
    JsonNode json = block.json();
    switch (block.type()) {
      case "text" -> checkText(json.path("text").asText());
      case "tool_use" -> {
        checkPattern(block.path() + ".tool_use.id", json.path("id").asText(), "^[a-zA-Z0-9_-]+$");
        if (!ids.add(json.path("id").asText())) {
          throw new Rejection(block.path() + ": `tool_use` ids must be unique");
        }
        if (!json.path("input").isObject()) {
          throw new Rejection(block.path() + ".tool_use.input: Input should be a valid dictionary");
        }
      }
      case "tool_result" -> {
        JsonNode content = json.path("content");
        if (json.path("is_error").asBoolean() && content.isEmpty() && content.asText().isEmpty()) {
          throw new Rejection(
              block.path() + ".tool_result: content cannot be empty if `is_error` is true");
        }
        content
            .valueStream()
            .filter(inner -> typeOf(inner).equals("text"))
            .forEach(inner -> checkText(inner.path("text").asText()));
      }
      default -> {}
    }
  }

  private static void checkText(String text) {
    if (text.isBlank()) {
      String rule = text.isEmpty() ? "be non-empty" : "contain non-whitespace text";
      throw new Rejection("messages: text content blocks must " + rule);
    }
  }

  /** Returns the open calls that the results at the start of the turn leave unanswered. */
  private static List<String> checkResults(AnthropicTurn turn, List<String> open) {
    List<String> unanswered = new ArrayList<>(open);
    boolean leading = true;
    for (Located block : turn.blocks()) {
      String id = block.json().path("tool_use_id").asText();
      if (!block.type().equals("tool_result")) {
        leading = false;
      } else if (!open.contains(id)) {
        throw new Rejection(
            ("%s: unexpected `tool_use_id` found in `tool_result` blocks: %s. Each `tool_result`"
                    + " block must have a corresponding `tool_use` block in the previous message.")
                .formatted(block.path(), id));
      } else if (leading && !unanswered.remove(id)) {
        throw new Rejection(
            block.path()
                + ": each tool_use must have a single result. Found multiple `tool_result` blocks"
                + " with id: "
                + id);
      }
    }
    return unanswered;
  }

  private static Rejection unanswered(AnthropicTurn turn, List<String> ids) {
    return new Rejection(
        ("messages.%d: `tool_use` ids were found without `tool_result` blocks immediately after:"
                + " %s. Each `tool_use` block must have a corresponding `tool_result` block in the"
                + " next message.")
            .formatted(turn.index(), String.join(", ", ids)));
  }

  private static void checkImages(List<Located> blocks) {
    int count = blocks.stream().mapToInt(block -> Image.allIn(block.json()).size()).sum();
    if (count > MAX_IMAGES) {
      throw new Rejection(
          "too much media: 0 document pages + %d images > %d".formatted(count, MAX_IMAGES));
    }
    for (Located block : blocks) {
      for (Image image : Image.allIn(block.json())) {
        checkImage(block.path() + ".image.source.base64", image, count > MANY_IMAGES);
      }
    }
  }

  private static void checkImage(String path, Image image, boolean oneOfMany) {
    if (!Image.TYPES.contains(image.mediaType())) {
      throw new Rejection(
          path
              + ".media_type: Input should be 'image/jpeg', 'image/png', 'image/gif' or"
              + " 'image/webp'");
    }
    if (image.base64().length() > MAX_IMAGE_BYTES) {
      throw new Rejection(
          "%s: image exceeds 5 MB maximum: %d bytes > %d bytes"
              .formatted(path, image.base64().length(), MAX_IMAGE_BYTES));
    }
    Image.Decoded real = image.decode().orElseThrow(() -> new Rejection("Could not process image"));
    if (!real.mediaType().equals(image.mediaType())) {
      throw new Rejection(
          "%s: The image was specified using the %s media type, but the image appears to be a %s image"
              .formatted(path, image.mediaType(), real.mediaType()));
    }
    if (real.longestSide() > (oneOfMany ? 2000 : 8000)) {
      throw new Rejection(
          path
              + ".data: At least one of the image dimensions exceed max allowed size"
              + (oneOfMany ? " for many-image requests: 2000 pixels" : ": 8000 pixels"));
    }
  }

  private static void checkPattern(String path, String value, String pattern) {
    if (!value.matches(pattern)) {
      throw new Rejection(path + ": String should match pattern '" + pattern + "'");
    }
  }
}
