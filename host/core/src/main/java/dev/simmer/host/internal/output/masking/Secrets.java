package dev.simmer.host.internal.output.masking;

import dev.simmer.host.internal.output.cleaning.TracedText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Values that no output may show. Immutable. */
public final class Secrets {
  static final String MASK = "[masked]";

  /** How every callback's token begins, so that it is masked in a text without being known. */
  public static final String TOKEN_PREFIX = "simmer_cb_";

  private static final Pattern TOKEN = Pattern.compile(TOKEN_PREFIX + "[\\w-]{43}");

  private static final int SHORTEST_UNLIKELY = 8;

  private final List<String> spellings;
  private final SecretTrie trie;
  private final int longest;

  private Secrets(List<String> spellings) {
    this.spellings = spellings;
    this.trie = new SecretTrie(spellings);
    this.longest = spellings.stream().mapToInt(String::length).max().orElse(0);
  }

  /** White space around a value is ignored, and so is a blank value. */
  public static Secrets of(Collection<String> values) {
    return new Secrets(
        values.stream()
            .map(String::strip)
            .filter(value -> !value.isEmpty())
            .flatMap(value -> spellingsOf(value).stream())
            .distinct()
            .toList());
  }

  /**
   * A secret of several lines has several forms: a terminal adds CRs, and cleaning removes them.
   */
  private static List<String> spellingsOf(String value) {
    String cleaned = value.replace("\r\n", "\n");
    return List.of(value, value.replace("\n", "\r\n"), cleaned, cleaned.replace("\n", "\r\n"));
  }

  /** Returns these secrets and one more. */
  public Secrets and(String value) {
    return of(Stream.concat(spellings.stream(), Stream.of(value)).toList());
  }

  /** Replaces each secret by {@code [masked]}. Secrets that overlap share one mask. */
  public String mask(String text) {
    StringBuilder masked = new StringBuilder();
    int copied = 0;
    for (Span span : find(text)) {
      masked.append(text, copied, span.start()).append(MASK);
      copied = span.end();
    }
    return copied == 0 ? text : masked.append(text, copied, text.length()).toString();
  }

  /** Returns whether a text holds a secret that is too long to be there by chance. */
  public boolean isSurelyIn(String text) {
    return spellings.stream()
        .anyMatch(secret -> secret.length() >= SHORTEST_UNLIKELY && text.contains(secret));
  }

  public TracedText mask(TracedText text) {
    List<Span> spans = isEmpty() ? List.of() : find(text.toString());
    if (spans.isEmpty()) {
      return text;
    }
    TracedText masked = new TracedText();
    int copied = 0;
    for (Span span : spans) {
      masked.append(text, copied, span.start());
      masked.append(MASK, text.origin(span.start()));
      copied = span.end();
    }
    masked.append(text, copied, text.length());
    return masked;
  }

  boolean isEmpty() {
    return spellings.isEmpty();
  }

  public int longest() {
    return longest;
  }

  SecretTrie trie() {
    return trie;
  }

  private List<Span> find(String text) {
    List<Span> matches = new ArrayList<>();
    for (String secret : spellings) {
      for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
        if (!isInsideMask(text, at, secret.length())) {
          matches.add(new Span(at, at + secret.length()));
        }
      }
    }
    if (text.contains(TOKEN_PREFIX)) {
      TOKEN
          .matcher(text)
          .results()
          .forEach(token -> matches.add(new Span(token.start(), token.end())));
    }
    matches.sort(Comparator.comparingInt(Span::start));
    List<Span> merged = new ArrayList<>();
    for (Span match : matches) {
      int last = merged.size() - 1;
      if (last >= 0 && match.start() < merged.get(last).end()) {
        Span open = merged.get(last);
        merged.set(last, new Span(open.start(), Math.max(open.end(), match.end())));
      } else {
        merged.add(match);
      }
    }
    return merged;
  }

  /** Text is masked more than once, and a secret such as "ask" must not match in "[masked]". */
  private static boolean isInsideMask(String text, int at, int length) {
    for (int start = at + length - MASK.length(); start <= at; start++) {
      if (text.startsWith(MASK, start)) {
        return true;
      }
    }
    return false;
  }

  private record Span(int start, int end) {}
}
