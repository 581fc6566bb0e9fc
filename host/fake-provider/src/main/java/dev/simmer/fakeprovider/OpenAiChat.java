package dev.simmer.fakeprovider;

import static dev.simmer.fakeprovider.FakeProvider.JSON;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.simmer.fakeprovider.Part.Kind;
import dev.simmer.fakeprovider.Prompt.Block;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** OpenAI's Chat Completions API, which caches every prefix without being asked to. */
final class OpenAiChat extends OpenAiFormat {
  /** OpenAI documents no minimum. Users report errors with less, and success with this. */
  private static final int SMALLEST_REASONING_LIMIT = 64;

  private static final int MAX_TOOLS = 128;

  @Override
  public Prompt read(JsonNode request) {
    OpenAiModel model = OpenAiModel.of(request);
    int maxOutput = outputLimit(request, model);
    if (request.path("prompt_cache_options").has("prewarm")) {
      throw new Rejection(
          "unknown_parameter", "Unknown parameter: 'prompt_cache_options.prewarm'.");
    }
    Duration lifetime = model.lifetime(request);
    checkHistory(request.path("messages"));
    List<Block> tools = new ArrayList<>();
    for (JsonNode tool : request.path("tools")) {
      checkFunction("tools[" + tools.size() + "].function", tool.path("function"));
      tools.add(Block.of("tool", tool, lifetime));
    }
    if (tools.size() > MAX_TOOLS) {
      throw new Rejection(
          "array_above_max_length",
          "Invalid 'tools': array too long. Expected an array with maximum length 128.");
    }
    List<Block> all = blocksOf(request.path("messages"), lifetime);
    List<Block> system = leadingSystem(all);
    List<Block> messages = all.subList(system.size(), all.size());
    return new Prompt(
        model.id(), request.path("reasoning_effort").asText(), tools, system, messages, maxOutput);
  }

  @Override
  public Rejection tooLong(int tokens, int window) {
    return new Rejection(
        CONTEXT_LENGTH_EXCEEDED,
        ("This model's maximum context length is %d tokens. However, your messages resulted in %d"
                + " tokens. Please reduce the length of the messages.")
            .formatted(window, tokens));
  }

  @Override
  public ObjectNode document(Answer answer) {
    ObjectNode message = assistant().put("refusal", declines(answer.reply()) ? REFUSAL_TEXT : null);
    String text = textOf(answer);
    boolean noText = text.isEmpty() && (answer.reply().callsTool() || declines(answer.reply()));
    message.put("content", noText ? null : text);
    List<Part> calls = callsOf(answer);
    for (int i = 0; i < calls.size(); i++) {
      message.withArray("tool_calls").add(call(answer, i, calls.get(i).content()));
    }
    ObjectNode completion = envelope(answer, "chat.completion").set("usage", usage(answer));
    addChoice(completion)
        .put("finish_reason", finishReason(answer.reply()))
        .set("message", message);
    return completion;
  }

  @Override
  public Events events(Answer answer) {
    List<ObjectNode> deltas = new ArrayList<>();
    if (declines(answer.reply())) {
      deltas.add(assistant().putNull("content").put("refusal", REFUSAL_TEXT));
    } else if (!textOf(answer).isEmpty() || !answer.reply().callsTool()) {
      answer.pieces(textOf(answer)).forEach(piece -> deltas.add(assistant().put("content", piece)));
    }
    List<Part> calls = callsOf(answer);
    for (int i = 0; i < calls.size(); i++) {
      deltas.add(callDelta(call(answer, i, "")));
      for (String piece : answer.pieces(calls.get(i).content())) {
        ObjectNode more = JSON.createObjectNode().put("index", i);
        more.putObject("function").put("arguments", piece);
        deltas.add(callDelta(more));
      }
    }
    List<String> content = new ArrayList<>();
    for (ObjectNode delta : deltas) {
      ObjectNode chunk = envelope(answer, "chat.completion.chunk");
      addChoice(chunk).putNull("finish_reason").set("delta", delta);
      content.add(data(chunk));
    }
    ObjectNode finish = envelope(answer, "chat.completion.chunk");
    ObjectNode usage = finish.deepCopy().set("usage", usage(answer));
    addChoice(finish).put("finish_reason", finishReason(answer.reply())).putObject("delta");
    return new Events(content, List.of(data(finish), data(usage), "data: [DONE]\n\n"));
  }

  @Override
  public String errorEvent(ApiError error) {
    return data(errorBody(error));
  }

  private static int outputLimit(JsonNode request, OpenAiModel model) {
    if (request.has("max_tokens") && (model.reasons() || request.has("max_completion_tokens"))) {
      throw new Rejection(
          "unsupported_parameter",
          "Unsupported parameter: 'max_tokens' is not supported with this model. Use"
              + " 'max_completion_tokens' instead.");
    }
    int limit =
        request
            .path(request.has("max_tokens") ? "max_tokens" : "max_completion_tokens")
            .asInt(Integer.MAX_VALUE);
    if (limit < (model.reasons() ? SMALLEST_REASONING_LIMIT : 1)) {
      throw new Rejection(
          "Could not finish the message because max_tokens or model output limit was reached."
              + " Please try again with higher max_tokens.");
    }
    return limit;
  }

  private static void checkHistory(JsonNode messages) {
    List<String> open = new ArrayList<>();
    for (int i = 0; i < messages.size(); i++) {
      JsonNode message = messages.get(i);
      checkContent("messages[" + i + "]", message);
      if (!message.path("role").asText().equals("tool")) {
        checkAnswered(open);
        message.path("tool_calls").forEach(call -> open.add(call.path("id").asText()));
      } else if (!open.remove(message.path("tool_call_id").asText())) {
        throw new Rejection(
            "Invalid parameter: messages with role 'tool' must be a response to a preceeding"
                + " message with 'tool_calls'.");
      }
    }
    checkAnswered(open);
    checkImages(
        messages,
        new Rejection(
            "invalid_image_format",
            "You uploaded an unsupported image. Please make sure your image has of one the"
                + " following formats: ['png', 'jpeg', 'gif', 'webp']."));
  }

  private static void checkContent(String path, JsonNode message) {
    JsonNode calls = message.path("tool_calls");
    if (calls.isArray() && calls.isEmpty()) {
      throw new Rejection(
          "empty_array",
          "Invalid '"
              + path
              + ".tool_calls': empty array. Expected an array with minimum length 1.");
    }
    if (!message.hasNonNull("content") && !message.hasNonNull("refusal") && calls.isEmpty()) {
      throw new Rejection("Invalid value for 'content': expected a string, got null.");
    }
    for (int i = 0; i < calls.size(); i++) {
      checkName(path + ".tool_calls[" + i + "].function", calls.get(i).path("function"));
    }
    if (!message.path("role").asText().equals("user") && !Image.allIn(message).isEmpty()) {
      throw new Rejection(
          "invalid_value",
          "Invalid '" + path + "'. Image URLs are only allowed for messages with role 'user'.");
    }
  }

  private static void checkAnswered(List<String> open) {
    if (!open.isEmpty()) {
      throw new Rejection(
          "An assistant message with 'tool_calls' must be followed by tool messages responding to"
              + " each 'tool_call_id'. The following tool_call_ids did not have response messages: "
              + String.join(", ", open));
    }
  }

  private static String data(ObjectNode chunk) {
    return "data: " + chunk + "\n\n";
  }

  private static ObjectNode envelope(Answer answer, String kind) {
    ObjectNode envelope =
        JSON.createObjectNode()
            .put("id", "chatcmpl-" + answer.serial())
            .put("object", kind)
            .put("created", 0)
            .put("model", answer.prompt().model());
    envelope.putArray("choices");
    return envelope;
  }

  private static ObjectNode addChoice(ObjectNode envelope) {
    return envelope.withArray("choices").addObject().put("index", 0).putNull("logprobs");
  }

  private static ObjectNode assistant() {
    return JSON.createObjectNode().put("role", "assistant");
  }

  private static String textOf(Answer answer) {
    return answer.parts().stream()
        .filter(part -> part.kind() == Kind.TEXT)
        .map(Part::content)
        .collect(joining());
  }

  private static List<Part> callsOf(Answer answer) {
    return answer.parts().stream().filter(part -> part.kind() == Kind.CALL).toList();
  }

  private static ObjectNode call(Answer answer, int index, String arguments) {
    ObjectNode call =
        WireFormat.typed("function").put("index", index).put("id", answer.id("call", index));
    call.putObject("function")
        .put("name", callsOf(answer).get(index).tool())
        .put("arguments", arguments);
    return call;
  }

  private static ObjectNode callDelta(ObjectNode call) {
    ObjectNode delta = assistant();
    delta.putArray("tool_calls").add(call);
    return delta;
  }

  private static ObjectNode usage(Answer answer) {
    return usage(answer, "prompt_tokens", "completion_tokens");
  }

  private static String finishReason(Reply reply) {
    if (reply.ranOutOfRoom()) {
      return "length";
    }
    if (reply.stop.equals(Reply.REFUSAL) && !declines(reply)) {
      return "content_filter";
    }
    return reply.callsTool() ? "tool_calls" : "stop";
  }
}
