package dev.simmer.fakeprovider;

import static dev.simmer.fakeprovider.FakeProvider.JSON;
import static dev.simmer.fakeprovider.WireFormat.event;
import static dev.simmer.fakeprovider.WireFormat.typeOf;
import static dev.simmer.fakeprovider.WireFormat.typed;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Anthropic's Messages API. */
final class AnthropicMessages implements WireFormat {
  @Override
  public Prompt read(JsonNode request) {
    return AnthropicRequest.read(request).prompt();
  }

  @Override
  public int maxRequestBytes() {
    return 32_000_000;
  }

  @Override
  public int contextWindow(String model) {
    return 200_000;
  }

  @Override
  public Rejection tooLong(int tokens, int window) {
    return new Rejection("prompt is too long: %d tokens > %d maximum".formatted(tokens, window));
  }

  @Override
  public ObjectNode document(Answer answer) {
    ObjectNode message = emptyMessage(answer).put("stop_reason", stopReason(answer.reply()));
    message.withArray("content").addAll(blocks(answer));
    return message;
  }

  @Override
  public Events events(Answer answer) {
    List<String> content = new ArrayList<>();
    List<String> ending = new ArrayList<>();
    content.add(event(typed("message_start").set("message", emptyMessage(answer))));
    List<ObjectNode> blocks = blocks(answer);
    for (int i = 0; i < blocks.size(); i++) {
      ObjectNode block = blocks.get(i);
      ObjectNode start = typed("content_block_start").put("index", i);
      content.add(event(start.set("content_block", beforeDeltas(block))));
      for (ObjectNode delta : deltas(block, answer.pieces(answer.parts().get(i).content()))) {
        content.add(event(typed("content_block_delta").put("index", i).set("delta", delta)));
      }
      boolean last = i == blocks.size() - 1;
      (last ? ending : content).add(event(typed("content_block_stop").put("index", i)));
    }
    ObjectNode end = typed("message_delta").set("usage", usage(answer));
    end.putObject("delta").put("stop_reason", stopReason(answer.reply())).putNull("stop_sequence");
    ending.add(event(end));
    ending.add(event(typed("message_stop")));
    return new Events(content, ending);
  }

  @Override
  public ApiError reword(ApiError error) {
    return error;
  }

  @Override
  public ObjectNode errorBody(ApiError error) {
    String type =
        switch (error.status()) {
          case 401 -> "authentication_error";
          case 403 -> "permission_error";
          case 404 -> "not_found_error";
          case 413 -> "request_too_large";
          case 429 -> "rate_limit_error";
          case 529 -> "overloaded_error";
          default -> error.status() < 500 ? "invalid_request_error" : "api_error";
        };
    ObjectNode cause = typed(type).put("message", error.message());
    if (error.code() != null) {
      cause.putObject("details").put("error_code", error.code());
    }
    return typed("error").set("error", cause);
  }

  @Override
  public String errorEvent(ApiError error) {
    return event(errorBody(error));
  }

  private static List<ObjectNode> blocks(Answer answer) {
    if (answer.parts().stream().noneMatch(Part::isThought)) {
      // A reply without thinking needs no signature, so the request need not be read again.
      return blocks(answer, new ThinkingChain(answer.request(), List.of()));
    }
    return blocks(answer, AnthropicRequest.read(answer.request()).thinking());
  }

  private static List<ObjectNode> blocks(Answer answer, ThinkingChain thinking) {
    List<ObjectNode> blocks = new ArrayList<>();
    for (Part part : answer.parts()) {
      ObjectNode block =
          switch (part.kind()) {
            case TEXT -> typed("text").put("text", part.content());
            case CALL ->
                typed("tool_use")
                    .put("id", answer.id("toolu", blocks.size()))
                    .put("name", part.tool())
                    .set("input", completeFields(part.content()));
            case THINKING ->
                typed("thinking")
                    .put("thinking", part.content())
                    .put("signature", thinking.sign(part.content()));
            case REDACTED_THINKING -> typed("redacted_thinking").put("data", thinking.sign(""));
          };
      if (!part.isThought()) {
        thinking.add(AnthropicRequest.block("assistant", block));
      }
      blocks.add(block);
    }
    return blocks;
  }

  private static ObjectNode completeFields(String arguments) {
    ObjectNode fields = JSON.createObjectNode();
    try (JsonParser parser = JSON.createParser(arguments)) {
      parser.nextToken();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String name = parser.currentName();
        parser.nextToken();
        fields.set(name, parser.readValueAsTree());
      }
      return fields;
    } catch (IOException incomplete) {
      return fields;
    }
  }

  private static ObjectNode beforeDeltas(ObjectNode block) {
    return switch (typeOf(block)) {
      case "text" -> block.deepCopy().put("text", "");
      case "tool_use" -> block.deepCopy().set("input", JSON.createObjectNode());
      case "thinking" -> block.deepCopy().put("thinking", "").put("signature", "");
      default -> block;
    };
  }

  private static List<ObjectNode> deltas(ObjectNode block, List<String> pieces) {
    List<ObjectNode> deltas = new ArrayList<>();
    for (String piece : pieces) {
      switch (typeOf(block)) {
        case "text" -> deltas.add(typed("text_delta").put("text", piece));
        case "tool_use" -> deltas.add(typed("input_json_delta").put("partial_json", piece));
        case "thinking" -> deltas.add(typed("thinking_delta").put("thinking", piece));
        default -> {}
      }
    }
    if (block.has("signature")) {
      deltas.add(typed("signature_delta").set("signature", block.get("signature")));
    }
    return deltas;
  }

  private static ObjectNode emptyMessage(Answer answer) {
    ObjectNode message =
        typed("message")
            .put("id", "msg_" + answer.serial())
            .put("role", "assistant")
            .put("model", answer.prompt().model())
            .putNull("stop_reason")
            .putNull("stop_sequence");
    message.putArray("content");
    return message.set("usage", usage(answer));
  }

  private static ObjectNode usage(Answer answer) {
    Tokens tokens = answer.tokens();
    int forAnHour = tokens.lifetime().equals(AnthropicRequest.HOUR) ? tokens.written() : 0;
    ObjectNode usage =
        JSON.createObjectNode()
            .put("input_tokens", tokens.uncached())
            .put("cache_read_input_tokens", tokens.read())
            .put("cache_creation_input_tokens", tokens.written())
            .put("output_tokens", answer.outputTokens());
    usage
        .putObject("cache_creation")
        .put("ephemeral_5m_input_tokens", tokens.written() - forAnHour)
        .put("ephemeral_1h_input_tokens", forAnHour);
    return usage;
  }

  private static String stopReason(Reply reply) {
    if (!reply.stop.isEmpty()) {
      return reply.stop;
    }
    return reply.callsTool() ? "tool_use" : "end_turn";
  }
}
