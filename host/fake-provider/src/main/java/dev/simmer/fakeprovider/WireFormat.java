package dev.simmer.fakeprovider;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** One provider's way of writing requests and responses. */
interface WireFormat {
  /** A stream's server-sent events: those up to the last piece of content, and those after it. */
  record Events(List<String> content, List<String> ending) {}

  /**
   * Reads a request.
   *
   * @throws Rejection if the real provider would not accept it
   */
  Prompt read(JsonNode request);

  /** Returns the most bytes that a request may have. */
  int maxRequestBytes();

  /** Returns how many tokens of input the model takes. */
  int contextWindow(String model);

  /** Returns the error for a prompt that is larger than the window. */
  Rejection tooLong(int tokens, int window);

  /** Returns the answer as one JSON document. */
  ObjectNode document(Answer answer);

  /** Returns the answer as server-sent events. */
  Events events(Answer answer);

  /** Returns this provider's form of a scripted error, which is in Anthropic's words. */
  ApiError reword(ApiError error);

  ObjectNode errorBody(ApiError error);

  /** Returns the event for an error that comes after a stream has begun. */
  String errorEvent(ApiError error);

  static ObjectNode typed(String type) {
    return FakeProvider.JSON.createObjectNode().put("type", type);
  }

  static String typeOf(JsonNode node) {
    return node.path("type").asText();
  }

  /** Returns a server-sent event that is named after its data's type. */
  static String event(ObjectNode data) {
    return "event: " + typeOf(data) + "\ndata: " + data + "\n\n";
  }
}
