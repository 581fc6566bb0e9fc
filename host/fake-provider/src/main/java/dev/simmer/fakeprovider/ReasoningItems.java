package dev.simmer.fakeprovider;

import static dev.simmer.fakeprovider.WireFormat.typeOf;
import static dev.simmer.fakeprovider.WireFormat.typed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashSet;
import java.util.Set;

/**
 * The reasoning items of OpenAI's Responses API. An item that follows reasoning has that
 * reasoning's id at the end of its own, so a request can be checked without any stored state.
 */
final class ReasoningItems {
  private ReasoningItems() {}

  static ObjectNode item(Answer answer, int index) {
    String id = answer.id("rs", index);
    ObjectNode item = typed("reasoning").put("id", id);
    ArrayNode summary = item.putArray("summary");
    String thought = answer.parts().get(index).content();
    if (!thought.isEmpty()) {
      summary.add(typed("summary_text").put("text", thought));
    }
    JsonNode request = answer.request();
    boolean asked = request.path("include").toString().contains("reasoning.encrypted_content");
    return asked || !isStored(request) ? item.put("encrypted_content", encrypt(id)) : item;
  }

  static String idOfItem(Answer answer, String prefix, int index) {
    boolean reasoned = index > 0 && answer.parts().get(index - 1).isThought();
    return answer.id(prefix, index) + (reasoned ? "_" + answer.id("rs", index - 1) : "");
  }

  static void check(JsonNode request) {
    JsonNode input = request.path("input");
    Set<String> ids = new HashSet<>();
    for (int i = 0; i < input.size(); i++) {
      JsonNode item = input.get(i);
      String id = item.path("id").asText("");
      if (!id.isEmpty() && !ids.add(id)) {
        throw new Rejection("Duplicate item found with id " + id + ".");
      }
      int reasoning = id.indexOf("_rs_") + 1;
      if (typeOf(item).equals("reasoning")) {
        checkReasoning(request, item, input.path(i + 1));
      } else if (reasoning > 0 && !ids.contains(id.substring(reasoning))) {
        throw new Rejection(
            "Item '%s' of type '%s' was provided without its required 'reasoning' item: '%s'."
                .formatted(id, typeOf(item), id.substring(reasoning)));
      }
    }
  }

  private static void checkReasoning(JsonNode request, JsonNode item, JsonNode next) {
    String id = item.path("id").asText("");
    JsonNode encrypted = item.path("encrypted_content");
    if (encrypted.isTextual() && !isIntact(encrypted.asText(), id)) {
      throw new Rejection(
          "invalid_encrypted_content",
          "The encrypted content for item " + id + " could not be verified.");
    }
    if (!encrypted.isTextual() && !isStored(request)) {
      throw new Rejection(
          new ApiError(
              404,
              "Item with id '"
                  + id
                  + "' not found. Items are not persisted when `store` is set to false. Try again"
                  + " with `store` set to true, or remove this item from your input."));
    }
    boolean followed =
        next.path("role").asText().equals("assistant")
            || typeOf(next).matches("function_call|reasoning");
    if (!followed) {
      throw new Rejection(
          "Item '"
              + id
              + "' of type 'reasoning' was provided without its required following item.");
    }
  }

  private static boolean isStored(JsonNode request) {
    return request.path("store").asBoolean(true);
  }

  private static String encrypt(String id) {
    return id + "." + Fingerprints.of(id);
  }

  /** A client may leave out the item's id, since the encrypted content stands by itself. */
  private static boolean isIntact(String encrypted, String id) {
    String own = encrypted.substring(0, Math.max(0, encrypted.indexOf('.')));
    return encrypted.equals(encrypt(id.isEmpty() ? own : id));
  }
}
