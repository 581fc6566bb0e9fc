package dev.simmer.guard;

import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * A pattern for a whole text, in which {@code *} stands for any text. Matching never backtracks.
 */
final class Glob {
  private final String pattern;
  private final List<String> literals;

  Glob(String pattern) {
    this.pattern = pattern;
    this.literals = List.of(pattern.split("\\*", -1));
  }

  boolean matches(String text) {
    return matches(text, new BitSet());
  }

  /**
   * As {@link #matches}, but {@code git push *} also covers {@code git push} with no arguments, and
   * a word that follows a star and a space must begin an argument.
   */
  boolean covers(SimpleCommand command) {
    String text = command.text();
    if (!text.startsWith(literals.get(0).stripTrailing())) {
      return false;
    }
    BitSet quotedSpaces = command.spacesInsideArguments();
    return matches(text, quotedSpaces) || matches(text + " ", quotedSpaces);
  }

  /** Returns the words before the first that starts with a dash or a star. */
  List<String> leadingWords() {
    return Stream.of(pattern.split(" ", -1))
        .takeWhile(word -> !word.startsWith("-") && !word.startsWith("*"))
        .toList();
  }

  private boolean matches(String text, BitSet quotedSpaces) {
    if (literals.size() == 1) {
      return text.equals(pattern);
    }
    if (!text.startsWith(literals.get(0))) {
      return false;
    }
    int position = literals.get(0).length();
    for (String literal : literals.subList(1, literals.size() - 1)) {
      int found = text.indexOf(literal, position);
      while (found >= 0 && !literal.isEmpty() && quotedSpaces.get(found)) {
        found = text.indexOf(literal, found + 1);
      }
      if (found < 0) {
        return false;
      }
      position = found + literal.length();
    }
    String last = literals.get(literals.size() - 1);
    int start = text.length() - last.length();
    return start >= position && text.endsWith(last) && !quotedSpaces.get(start);
  }

  @Override
  public String toString() {
    return pattern;
  }
}
