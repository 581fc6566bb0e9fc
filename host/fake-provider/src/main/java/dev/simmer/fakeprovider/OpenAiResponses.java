package dev.simmer.fakeprovider;

import static dev.simmer.fakeprovider.FakeProvider.JSON;
import static dev.simmer.fakeprovider.WireFormat.event;
import static dev.simmer.fakeprovider.WireFormat.typeOf;
import static dev.simmer.fakeprovider.WireFormat.typed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.simmer.fakeprovider.Prompt.Block;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** OpenAI's Responses API, for a client that sends the whole conversation each time. */
final class OpenAiResponses extends OpenAiFormat {
  private static final int SMALLEST_OUTPUT_LIMIT = 16;

  @Override
  public Prompt read(JsonNode request) {
    int maxOutput = request.path("max_output_tokens").asInt(Integer.MAX_VALUE);
    if (maxOutput < SMALLEST_OUTPUT_LIMIT) {
      throw new Rejection(
          "integer_below_min_value",
          "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16.");
    }
    JsonNode tools = request.path("tools");
    for (int i = 0; i < tools.size(); i++) {
      if (typeOf(tools.get(i)).equals("function")) {
        checkFunction("tools[" + i + "]", tools.get(i));
      }
    }
    JsonNode input = request.path("input");
    checkCalls(input);
    ReasoningItems.check(request);
    checkImages(
        input,
        new Rejection(
            "invalid_value",
            "The image data you provided does not represent a valid image. Please check your input"
                + " and try again."));
    OpenAiModel model = OpenAiModel.of(request);
    Duration lifetime = model.lifetime(request);
    List<Block> all =
        input.isTextual() ? List.of(Block.of("user", input, lifetime)) : blocksOf(input, lifetime);
    List<Block> system = leadingSystem(all);
    return new Prompt(
        model.id(),
        request.path("reasoning").path("effort").asText(),
        tools.valueStream().map(tool -> Block.of("tool", tool, lifetime)).toList(),
        Stream.concat(
                Stream.of(Block.of("system", request.path("instructions"), lifetime)),
                system.stream())
            .toList(),
        all.subList(system.size(), all.size()),
        request.at("/prompt_cache_options/prewarm").asBoolean() ? 0 : maxOutput);
  }

  @Override
  public Rejection tooLong(int tokens, int window) {
    return new Rejection(
        CONTEXT_LENGTH_EXCEEDED,
        "Your input exceeds the context window of this model. Please adjust your input and try"
            + " again.");
  }

  @Override
  public ObjectNode document(Answer answer) {
    Reply reply = answer.reply();
    ObjectNode response = envelope(answer, "completed");
    boolean filtered = reply.stop.equals(Reply.REFUSAL) && !declines(reply);
    if (filtered || (reply.ranOutOfRoom() && answer.prompt().maxOutputTokens() > 0)) {
      response
          .put("status", "incomplete")
          .putObject("incomplete_details")
          .put("reason", filtered ? "content_filter" : "max_output_tokens");
    }
    if (declines(reply)) {
      response
          .withArray("output")
          .add(message(answer, 0, typed("refusal").put("refusal", REFUSAL_TEXT)));
    }
    int count = answer.parts().size();
    for (int i = 0; i < count; i++) {
      ObjectNode item = item(answer, i);
      if (!answer.parts().get(i).isThought()) {
        item.put("status", i == count - 1 ? response.path("status").asText() : "completed");
      }
      response.withArray("output").add(item);
    }
    return response.set("usage", usage(answer));
  }

  @Override
  public Events events(Answer answer) {
    ObjectNode response = document(answer);
    List<ObjectNode> events = new ArrayList<>();
    events.add(typed("response.created").set("response", envelope(answer, "in_progress")));
    int contentEnd = 1;
    JsonNode output = response.path("output");
    for (int i = 0; i < output.size(); i++) {
      ObjectNode item = (ObjectNode) output.get(i);
      events.add(about("output_item.added", item, i).set("item", beforeDeltas(item)));
      events.addAll(deltas(answer, item, i));
      contentEnd = events.size();
      if (item.has("arguments")) {
        ObjectNode done = about("function_call_arguments.done", item, i);
        events.add(done.setAll(item.deepCopy().retain("name", "arguments")));
      }
      events.add(about("output_item.done", item, i).set("item", item));
    }
    events.add(typed("response." + response.path("status").asText()).set("response", response));
    List<String> all =
        IntStream.range(0, events.size())
            .mapToObj(i -> event(events.get(i).put("sequence_number", i)))
            .toList();
    return new Events(all.subList(0, contentEnd), all.subList(contentEnd, all.size()));
  }

  @Override
  public String errorEvent(ApiError error) {
    ObjectNode failed = typed("response.failed").put("sequence_number", Integer.MAX_VALUE);
    ObjectNode response = failed.putObject("response").put("status", "failed");
    response.putObject("error").put("code", error.code()).put("message", error.message());
    return event(failed);
  }

  private static void checkCalls(JsonNode input) {
    List<String> open = new ArrayList<>();
    for (int i = 0; i < input.size(); i++) {
      JsonNode item = input.get(i);
      String id = item.path("call_id").asText();
      if (typeOf(item).equals("function_call")) {
        checkName("input[" + i + "]", item);
        open.add(id);
      } else if (typeOf(item).equals("function_call_output") && !open.remove(id)) {
        throw new Rejection("No tool call found for function call output with call_id " + id + ".");
      }
    }
    if (!open.isEmpty()) {
      throw new Rejection("No tool output found for function call " + open.get(0) + ".");
    }
  }

  private static ObjectNode envelope(Answer answer, String status) {
    ObjectNode response =
        JSON.createObjectNode()
            .put("id", "resp_" + answer.serial())
            .put("object", "response")
            .put("created_at", 0)
            .put("model", answer.prompt().model())
            .put("status", status);
    response.putArray("output");
    return response;
  }

  private static ObjectNode item(Answer answer, int index) {
    Part part = answer.parts().get(index);
    return switch (part.kind()) {
      case THINKING, REDACTED_THINKING -> ReasoningItems.item(answer, index);
      case CALL ->
          typed("function_call")
              .put("id", ReasoningItems.idOfItem(answer, "fc", index))
              .put("call_id", answer.id("call", index))
              .put("name", part.tool())
              .put("arguments", part.content());
      case TEXT -> {
        ObjectNode text = typed("output_text").put("text", part.content());
        text.putArray("annotations");
        yield message(answer, index, text);
      }
    };
  }

  private static ObjectNode message(Answer answer, int index, ObjectNode content) {
    ObjectNode message =
        typed("message")
            .put("id", ReasoningItems.idOfItem(answer, "msg", index))
            .put("role", "assistant")
            .put("status", "completed");
    message.putArray("content").add(content);
    return message;
  }

  private static ObjectNode beforeDeltas(ObjectNode item) {
    ObjectNode empty = item.deepCopy();
    switch (typeOf(item)) {
      case "function_call" -> empty.put("status", "in_progress").put("arguments", "");
      case "message" -> empty.put("status", "in_progress").putArray("content");
      default -> empty.putArray("summary");
    }
    return empty;
  }

  private static List<ObjectNode> deltas(Answer answer, ObjectNode item, int index) {
    boolean declines = declines(answer.reply());
    String kind =
        switch (typeOf(item)) {
          case "function_call" -> "function_call_arguments";
          case "message" -> declines ? "refusal" : "output_text";
          default -> "reasoning_summary_text";
        };
    List<ObjectNode> deltas = new ArrayList<>();
    for (String piece :
        answer.pieces(declines ? REFUSAL_TEXT : answer.parts().get(index).content())) {
      ObjectNode delta = about(kind + ".delta", item, index).put("delta", piece);
      delta.put(item.has("summary") ? "summary_index" : "content_index", 0).putArray("logprobs");
      deltas.add(delta);
    }
    return deltas;
  }

  private static ObjectNode about(String event, ObjectNode item, int index) {
    return typed("response." + event).put("output_index", index).set("item_id", item.get("id"));
  }

  private static ObjectNode usage(Answer answer) {
    ObjectNode usage = usage(answer, "input_tokens", "output_tokens");
    usage.putObject("output_tokens_details").put("reasoning_tokens", 0);
    ObjectNode details = usage.withObjectProperty("input_tokens_details");
    int written = details.path("cache_write_tokens").asInt();
    int forTwelveHours = answer.tokens().lifetime().equals(OpenAiModel.TWELVE_HOURS) ? written : 0;
    details
        .putObject("cache_write_tokens_details")
        .put("ttl_30m_tokens", written - forTwelveHours)
        .put("ttl_12h_tokens", forTwelveHours);
    return usage;
  }
}
