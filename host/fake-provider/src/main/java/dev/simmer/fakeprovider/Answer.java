package dev.simmer.fakeprovider;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.util.List;

/** What is to be sent back for a request; {@code serial} makes its ids unique. */
record Answer(int serial, JsonNode request, Prompt prompt, Reply reply, Tokens tokens) {
  List<Part> parts() {
    return prompt.maxOutputTokens() == 0 ? List.of() : reply.parts;
  }

  int outputTokens() {
    int whole = reply.parts.stream().mapToInt(part -> Tokens.in(part.content())).sum();
    return Math.min(prompt.maxOutputTokens(), whole);
  }

  /** Returns the id of one of the reply's blocks. */
  String id(String prefix, int index) {
    return prefix + "_" + serial + (index == 0 ? "" : "-" + index);
  }

  /** Splits a block's content into the pieces in which it is streamed. */
  List<String> pieces(String content) {
    int count = reply.delivery.pieces();
    boolean splitsSafely = content.codePointCount(0, content.length()) == content.length();
    return content.isEmpty() || !splitsSafely
        ? List.of(content)
        : Splitter.fixedLength((content.length() + count - 1) / count).splitToList(content);
  }
}
