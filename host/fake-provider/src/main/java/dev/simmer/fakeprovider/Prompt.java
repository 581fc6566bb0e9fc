package dev.simmer.fakeprovider;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * A request as a cache sees it: tools, then system prompt, then messages, block by block.
 *
 * @param settings those, such as thinking, with which the messages are cached
 */
record Prompt(
    String model,
    String settings,
    List<Block> toolBlocks,
    List<Block> systemBlocks,
    List<Block> messages,
    int maxOutputTokens) {
  /**
   * A piece of a prompt.
   *
   * @param lifetime how long the prefix that ends here is to be cached; zero for not at all
   */
  record Block(String text, int tokens, Duration lifetime) {
    /** An image counts as the most that Anthropic charges for one, whatever its bytes. */
    private static final int TOKENS_PER_IMAGE = 1600;

    static Block of(String role, JsonNode content, Duration lifetime) {
      String text = role + " " + content;
      int tokens = Tokens.in(text);
      for (Image image : Image.allIn(content)) {
        tokens += TOKENS_PER_IMAGE - Tokens.in(image.base64());
      }
      return new Block(text, tokens, lifetime);
    }

    boolean isBreakpoint() {
      return !lifetime.isZero();
    }
  }

  List<Block> blocks() {
    return Stream.of(toolBlocks, systemBlocks, messages).flatMap(List::stream).toList();
  }

  String tools() {
    return toolBlocks.stream().map(Block::text).collect(joining("\n"));
  }

  String system() {
    return systemBlocks.stream().map(Block::text).collect(joining("\n"));
  }

  int tokens() {
    return blocks().stream().mapToInt(Block::tokens).sum();
  }

  /** Returns whether a block after the model's last reply holds the text, as JSON writes it. */
  boolean asks(String text) {
    String escaped = new String(JsonStringEncoder.getInstance().quoteAsString(text));
    return Lists.reverse(messages).stream()
        .map(Block::text)
        .takeWhile(block -> !block.startsWith("assistant "))
        .anyMatch(block -> block.contains(escaped));
  }

  boolean isRefresh() {
    return maxOutputTokens <= 64;
  }
}
