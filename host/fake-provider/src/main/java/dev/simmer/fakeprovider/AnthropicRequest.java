package dev.simmer.fakeprovider;

import static dev.simmer.fakeprovider.FakeProvider.JSON;
import static dev.simmer.fakeprovider.WireFormat.typeOf;
import static dev.simmer.fakeprovider.WireFormat.typed;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.simmer.fakeprovider.AnthropicTurn.Located;
import dev.simmer.fakeprovider.Prompt.Block;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A request that Anthropic accepts. It is cached only up to its {@code cache_control} markers.
 *
 * @param thinking the chain, as it stands at the end of the request
 */
record AnthropicRequest(Prompt prompt, ThinkingChain thinking) {
  static final Duration HOUR = Duration.ofHours(1);
  private static final int MAX_BREAKPOINTS = 4;

  static AnthropicRequest read(JsonNode request) {
    int maxTokens = request.path("max_tokens").asInt(-1);
    AnthropicRules.checkOutputLimit(request, maxTokens);
    AnthropicRules.checkTools(request.path("tools"));
    List<AnthropicTurn> turns = AnthropicTurn.allIn(request.path("messages"));
    AnthropicRules.checkTurns(turns);
    List<Block> tools = blocks("tool", request.path("tools"));
    List<Block> system = blocks("system", request.path("system"));
    var thinking =
        new ThinkingChain(request, Stream.concat(tools.stream(), system.stream()).toList());
    List<Block> messages = follow(turns, thinking);
    if (request.has("cache_control") && !messages.isEmpty()) {
      Block last = messages.remove(messages.size() - 1);
      messages.add(new Block(last.text(), last.tokens(), lifetime(request)));
    }
    String settings =
        ""
            + request.path("thinking")
            + request.at("/output_config/effort")
            + request.path("tool_choice");
    var prompt =
        new Prompt(request.path("model").asText(), settings, tools, system, messages, maxTokens);
    long breakpoints = prompt.blocks().stream().filter(Block::isBreakpoint).count();
    if (breakpoints > MAX_BREAKPOINTS) {
      throw new Rejection(
          "A maximum of 4 blocks with cache_control may be provided. Found " + breakpoints + ".");
    }
    return new AnthropicRequest(prompt, thinking);
  }

  /** Returns a block in one standard form, without its marker, so that equal prompts are equal. */
  static Block block(String role, JsonNode block) {
    ObjectNode bare = JSON.createObjectNode().setAll((ObjectNode) block);
    bare.remove("cache_control");
    if (bare.has("text")) {
      bare = typed("text").put("text", bare.path("text").asText());
    } else if (typeOf(bare).equals("tool_use")) {
      bare = typed("tool_use");
      for (String field : List.of("id", "name", "input")) {
        bare.set(field, block.get(field));
      }
    }
    return Block.of(role, bare, lifetime(block));
  }

  private static List<Block> follow(List<AnthropicTurn> turns, ThinkingChain thinking) {
    List<Block> messages = new ArrayList<>();
    for (AnthropicTurn turn : turns) {
      for (Located located : turn.blocks()) {
        Block block = block(turn.role(), located.json());
        checkSurrogates(block.text());
        if (!ThinkingChain.isThinking(located.json())) {
          thinking.add(block);
          messages.add(block);
        } else if (thinking.check(located, turn)) {
          messages.add(block);
        }
      }
    }
    return messages;
  }

  private static void checkSurrogates(String text) {
    if (!new String(text.getBytes(UTF_8), UTF_8).equals(text)) {
      throw new Rejection("The request body is not valid JSON: no low surrogate in string");
    }
  }

  private static List<Block> blocks(String role, JsonNode content) {
    return AnthropicTurn.blocksOf(content).stream().map(block -> block(role, block)).toList();
  }

  private static Duration lifetime(JsonNode marked) {
    JsonNode marker = marked.path("cache_control");
    if (!marker.isObject()) {
      return Duration.ZERO;
    }
    return marker.path("ttl").asText().equals("1h") ? HOUR : FakeProvider.SHORT_LIFETIME;
  }
}
