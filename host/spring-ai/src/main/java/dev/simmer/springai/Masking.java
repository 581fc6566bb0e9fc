package dev.simmer.springai;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.messages.UserMessage;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Masks a session's secrets in every part of a message that a memory may store. */
record Masking(UnaryOperator<String> mask) {
  private static final JsonMapper JSON = new JsonMapper();

  Message applyTo(Message message) {
    String text = mask.apply(requireNonNullElse(message.getText(), ""));
    Map<String, Object> metadata = masked(message.getMetadata());
    if (message instanceof AssistantMessage reply) {
      List<ToolCall> calls =
          reply.getToolCalls().stream()
              .map(c -> new ToolCall(c.id(), c.type(), mask.apply(c.name()), json(c.arguments())))
              .toList();
      return AssistantMessage.builder()
          .content(text)
          .toolCalls(calls)
          .media(reply.getMedia())
          .properties(metadata)
          .build();
    }
    if (message instanceof ToolResponseMessage results) {
      List<ToolResponse> responses =
          results.getResponses().stream()
              .map(each -> new ToolResponse(each.id(), each.name(), json(each.responseData())))
              .toList();
      return ToolResponseMessage.builder().responses(responses).metadata(metadata).build();
    }
    return message instanceof UserMessage user
        ? user.mutate().text(text).metadata(metadata).build()
        : message;
  }

  /** Signed thinking cannot be changed, so if it holds a secret it is dropped. */
  private Map<String, Object> masked(Map<String, Object> metadata) {
    Map<String, Object> masked = new HashMap<>(metadata);
    masked.replaceAll((key, value) -> value instanceof String text ? json(text) : value);
    JsonNode thinking = JSON.valueToTree(metadata.getOrDefault(Entries.THINKING, List.of()));
    if (!masked(thinking.deepCopy()).equals(thinking)) {
      masked.remove(Entries.THINKING);
    }
    return masked;
  }

  /** Masks a text that may be JSON, in which a secret could be escaped. */
  private String json(String text) {
    if (!text.stripLeading().startsWith("{") && !text.startsWith("[") && !text.startsWith("\"")) {
      return mask.apply(text);
    }
    try {
      JsonNode tree = JSON.readTree(text);
      JsonNode masked = masked(tree.deepCopy());
      return mask.apply(masked.equals(tree) ? text : masked.toString());
    } catch (JacksonException notJson) {
      return mask.apply(text);
    }
  }

  private JsonNode masked(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(masked(field.getValue())));
    } else if (node instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, masked(array.get(i)));
      }
    }
    return node.isString() ? StringNode.valueOf(json(node.asString())) : node;
  }
}
