package dev.simmer.cli.rules;

import static java.util.stream.Collectors.joining;

import java.util.regex.Pattern;

/** The applications' patterns, in which {@code *} is any text and {@code ?} any character. */
final class Wildcard {
  private Wildcard() {}

  /** A final space and star also match nothing, so {@code git push *} covers {@code git push}. */
  static boolean matches(String pattern, String text) {
    String regex = pattern.codePoints().mapToObj(Wildcard::regex).collect(joining());
    Pattern compiled = Pattern.compile(regex, Pattern.DOTALL);
    return compiled.matcher(text).matches() || compiled.matcher(text + " ").matches();
  }

  private static String regex(int character) {
    return switch (character) {
      case '*' -> ".*";
      case '?' -> ".";
      default -> Pattern.quote(Character.toString(character));
    };
  }
}
