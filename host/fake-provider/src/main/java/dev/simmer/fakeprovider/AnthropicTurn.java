package dev.simmer.fakeprovider;

import static dev.simmer.fakeprovider.WireFormat.typeOf;
import static dev.simmer.fakeprovider.WireFormat.typed;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/**
 * Consecutive messages of one role, which Anthropic takes as one.
 *
 * @param index the position of the first of them in the request
 */
record AnthropicTurn(int index, String role, List<Located> blocks) {
  /** A block, with the path by which an error names it. */
  record Located(String path, JsonNode json) {
    String type() {
      return typeOf(json);
    }
  }

  static List<AnthropicTurn> allIn(JsonNode messages) {
    if (messages.isEmpty()) {
      throw new Rejection("messages: at least one message is required");
    }
    List<AnthropicTurn> turns = new ArrayList<>();
    for (int i = 0; i < messages.size(); i++) {
      String role = messages.get(i).path("role").asText();
      List<JsonNode> content = blocksOf(messages.get(i).path("content"));
      if (content.isEmpty() && !(role.equals("assistant") && i == messages.size() - 1)) {
        throw new Rejection(
            "messages."
                + i
                + ": all messages must have non-empty content except for the optional final"
                + " assistant message");
      }
      if (turns.isEmpty() || !turns.get(turns.size() - 1).role().equals(role)) {
        turns.add(new AnthropicTurn(i, role, new ArrayList<>()));
      }
      List<Located> blocks = turns.get(turns.size() - 1).blocks();
      for (int j = 0; j < content.size(); j++) {
        blocks.add(new Located("messages." + i + ".content." + j, content.get(j)));
      }
    }
    return turns;
  }

  /** Returns content as blocks, of which a plain string is one. */
  static List<JsonNode> blocksOf(JsonNode content) {
    return content.isTextual() && !content.asText().isEmpty()
        ? List.of(typed("text").put("text", content.asText()))
        : content.valueStream().toList();
  }

  List<String> callIds() {
    return blocks.stream()
        .filter(block -> block.type().equals("tool_use"))
        .map(block -> block.json().path("id").asText())
        .toList();
  }
}
