package dev.simmer.fakeprovider;

import static dev.simmer.fakeprovider.WireFormat.typeOf;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.simmer.fakeprovider.AnthropicTurn.Located;
import dev.simmer.fakeprovider.Prompt.Block;
import java.util.List;

/**
 * Follows a conversation block by block, to sign Anthropic's thinking or to check its signatures.
 *
 * <p>A signature holds fingerprints of the thought, of all else that came before it, and of the
 * thinking block before it. So the oldest thinking may be left out, but none from between others.
 */
final class ThinkingChain {
  private static final String BINDING_MODELS =
      ".*claude-((fable|mythos)-5-[1-9]|[a-z]+-5-[5-9]|[a-z]+-[6-9])(\\D.*)?";

  private final boolean bindsToPrefix;
  private final boolean dropsMismatches;
  private long prefix = Fingerprints.EMPTY;
  private String previous = "";

  ThinkingChain(JsonNode request, List<Block> toolsAndSystem) {
    bindsToPrefix = request.path("model").asText().matches(BINDING_MODELS);
    dropsMismatches =
        request
            .at("/thinking/block_binding/prefix_mismatch_behavior")
            .asText()
            .equals("drop_block");
    toolsAndSystem.forEach(this::add);
  }

  static boolean isThinking(JsonNode block) {
    return typeOf(block).equals("thinking") || typeOf(block).equals("redacted_thinking");
  }

  /** Moves past a block that is not thinking. */
  void add(Block block) {
    prefix = Fingerprints.extend(prefix, block.text());
  }

  /** Moves past new thinking, and returns its signature. */
  String sign(String thought) {
    String signature =
        String.join(".", Fingerprints.of(thought), Long.toHexString(prefix), previous);
    previous = Fingerprints.of(signature);
    return signature;
  }

  /** Moves past thinking that came back, and returns false if the request has it dropped. */
  boolean check(Located block, AnthropicTurn turn) {
    JsonNode json = block.json();
    String field = block.type().equals("thinking") ? "signature" : "data";
    String invalid = "%s: Invalid `%s` in `%s` block".formatted(block.path(), field, block.type());
    if (!json.hasNonNull(field)) {
      throw new Rejection("%s.%s.%s: Field required".formatted(block.path(), block.type(), field));
    }
    String signature = json.get(field).asText();
    List<String> signed = Splitter.on('.').splitToList(signature);
    if (signed.size() != 3
        || !signed.get(0).equals(Fingerprints.of(json.path("thinking").asText()))) {
      throw new Rejection(invalid);
    }
    Located first = turn.blocks().get(0);
    if (!bindsToPrefix && !isThinking(first.json())) {
      throw new Rejection(
          first.path()
              + ": If an assistant message contains any thinking blocks, the first block must be"
              + " `thinking` or `redacted_thinking`. Found `%s`.".formatted(first.type()));
    }
    boolean inPlace =
        signed.get(1).equals(Long.toHexString(prefix))
            && (previous.isEmpty() || signed.get(2).equals(previous));
    if (bindsToPrefix && !inPlace && !dropsMismatches) {
      throw new Rejection(
          invalid
              + ". The block is bound to a different conversation. Remove the block, or set"
              + " `thinking.block_binding.prefix_mismatch_behavior` to \"drop_block\".");
    }
    boolean kept = inPlace || !bindsToPrefix;
    if (kept) {
      previous = Fingerprints.of(signature);
    }
    return kept;
  }
}
