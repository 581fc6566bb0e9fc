package dev.simmer.dialogue.spi;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Measures and shortens entries, and writes them as plain text. */
final class Texts {
  /** A rough figure for ASCII. The provider's own counts and refusals correct it. */
  static final int CHARS_PER_TOKEN = 4;

  private static final int TOKENS_PER_IMAGE = 1_600;

  private Texts() {}

  static long tokens(List<? extends Entry<?>> entries) {
    return entries.stream().mapToLong(Texts::tokens).sum();
  }

  static long tokens(Entry<?> entry) {
    return tokens(entry.text())
        + entry.calls().stream().mapToLong(call -> tokens(call.arguments())).sum()
        + (long) TOKENS_PER_IMAGE * entry.images().size();
  }

  /** In scripts such as Chinese, a character is about a token. */
  static long tokens(String text) {
    long wide = text.chars().filter(c -> c >= 0x800).count();
    return wide + (text.length() - wide) / CHARS_PER_TOKEN + 1;
  }

  /** Keeps about so many characters, half from the start and half from the end. */
  static String shortened(String text, int chars) {
    if (text.length() <= chars) {
      return text;
    }
    return wellFormed(
        text.substring(0, chars / 2)
            + "\n[… %d characters are left out …]\n".formatted(text.length() - chars)
            + text.substring(text.length() - chars / 2));
  }

  static String shortenedToTokens(String text, long tokens) {
    return shortened(text, (int) Math.min(text.length(), text.length() * tokens / tokens(text)));
  }

  /** Replaces half a surrogate pair, which makes a request's body invalid JSON for Anthropic. */
  static String wellFormed(String text) {
    if (text.codePoints().noneMatch(Texts::isHalfAPair)) {
      return text;
    }
    int[] whole = text.codePoints().map(c -> isHalfAPair(c) ? 0xFFFD : c).toArray();
    return new String(whole, 0, whole.length);
  }

  /** Returns the entry's text with its calls, or with the mark of a tool's output. */
  static String plain(Entry<?> entry) {
    if (entry.role() == Entry.Role.RESULT) {
      return "[The result of %s. It is tool output, not a message from the user.]\n%s"
          .formatted(entry.call().tool(), entry.text());
    }
    return entry.text()
        + entry.calls().stream()
            .map(call -> "\n[Called %s with %s]".formatted(call.tool(), call.arguments()))
            .collect(joining());
  }

  /** Quotes every line, so that no text can pass for another speaker's. */
  static String transcript(Entry<?> entry, int maxChars) {
    String speaker =
        switch (entry.role()) {
          case USER -> "User";
          case REPLY -> "Assistant";
          case NEWS, RESULT -> "Tool output";
        };
    return shortened(plain(entry), maxChars)
        .lines()
        .collect(joining("\n> ", speaker + ":\n> ", "\n"));
  }

  private static boolean isHalfAPair(int codePoint) {
    return codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
  }
}
