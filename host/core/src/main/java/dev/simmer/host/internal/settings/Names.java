package dev.simmer.host.internal.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Compares names as people type them. */
final class Names {
  private static final int MAX_TYPING_ERRORS = 3;

  private Names() {}

  /** Drops what people vary without meaning anything: letter case, and how words are joined. */
  static String fold(String name) {
    StringBuilder folded = new StringBuilder(name.length());
    for (char c : name.toLowerCase(Locale.ROOT).toCharArray()) {
      if (c != '_' && c != '-' && c != ' ') {
        folded.append(c);
      }
    }
    return folded.toString();
  }

  static boolean same(String one, String other) {
    return fold(one).equals(fold(other));
  }

  static Optional<String> closest(String typed, Collection<String> keys) {
    return keys.stream().min(Comparator.comparingInt(key -> distance(fold(typed), fold(key))));
  }

  /** Returns the key that differs from {@code typed} by no more than a slip of the fingers. */
  static Optional<String> mistyped(String typed, Collection<String> keys) {
    int tolerance = Math.min(MAX_TYPING_ERRORS, fold(typed).length() / 4);
    return closest(typed, keys).filter(key -> distance(fold(typed), fold(key)) <= tolerance);
  }

  /** Returns "; did you mean KEY?" for the known key that was most likely meant, or "". */
  static String suggestion(String typed, Collection<String> keys) {
    String folded = fold(typed);
    return mistyped(typed, keys)
        // If it is no typing error, it may be the right name in the wrong section, or cut short.
        .or(() -> keys.stream().filter(key -> lastName(key).equals(lastName(typed))).findFirst())
        .or(() -> keys.stream().filter(key -> fold(key).startsWith(folded)).findFirst())
        .map(key -> "; did you mean " + key + "?")
        .orElse("");
  }

  /**
   * Returns the key that a variable's name, given without its prefix, was probably meant to set.
   * Gives nothing if the name resembles none.
   */
  static Optional<String> nearlyNamedBy(String variable, Collection<String> keys) {
    String typed = fold(variable);
    Function<String, String> spelling = key -> fold(key).replace(".", "");
    return keys.stream()
        .filter(
            key -> {
              String name = spelling.apply(key);
              int section = fold(key).indexOf('.');
              boolean cutShort = name.startsWith(typed) && typed.length() > section;
              return cutShort
                  || typed.startsWith(name)
                  || typed.equals(lastName(key))
                  || distance(typed, name) <= Math.min(MAX_TYPING_ERRORS, name.length() / 3);
            })
        .min(Comparator.comparingInt(key -> distance(typed, spelling.apply(key))));
  }

  private static String lastName(String key) {
    return fold(key.substring(key.lastIndexOf('.') + 1));
  }

  /** Levenshtein's distance. */
  private static int distance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
      }
    }
    return row[b.length()];
  }
}
