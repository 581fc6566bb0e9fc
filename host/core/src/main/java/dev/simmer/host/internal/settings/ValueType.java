package dev.simmer.host.internal.settings;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a setting may hold.
 *
 * @param expected completes "must be ..." in an error
 * @param parser converts a value as it was written; gives nothing if it is wrong or ambiguous
 * @param list whether a variable's text is to be split into items first
 * @param freeText whether the value can be any text, and so may be a secret that no error can quote
 */
record ValueType<T>(
    String expected, Function<Object, Optional<T>> parser, boolean list, boolean freeText) {
  private static final Pattern SHA_256 = Pattern.compile("(?i)(?:sha-?256:)?(\\p{XDigit}{64})");

  private ValueType(String expected, Function<Object, Optional<T>> parser) {
    this(expected, parser, false, false);
  }

  static ValueType<String> text() {
    return new ValueType<>(
        "text in quotes",
        raw -> raw instanceof String text ? Optional.of(text) : Optional.empty(),
        false,
        true);
  }

  static ValueType<Boolean> flag() {
    return new ValueType<>(
        "true or false",
        raw ->
            switch (raw.toString().strip().toLowerCase(Locale.ROOT)) {
              case "true", "yes", "on", "1" -> Optional.of(true);
              case "false", "no", "off", "0" -> Optional.of(false);
              default -> Optional.empty();
            });
  }

  static ValueType<Long> whole(long minimum, long maximum) {
    return new ValueType<>(
        "a whole number from " + minimum + " to " + maximum,
        raw ->
            decimal(raw)
                .filter(number -> number.compareTo(BigDecimal.valueOf(minimum)) >= 0)
                .filter(number -> number.compareTo(BigDecimal.valueOf(maximum)) <= 0)
                .filter(number -> number.stripTrailingZeros().scale() <= 0)
                .map(BigDecimal::longValue));
  }

  static ValueType<Double> positive() {
    return new ValueType<>(
        "a number above 0, such as 1.25",
        raw -> decimal(raw).map(BigDecimal::doubleValue).filter(n -> n > 0 && Double.isFinite(n)));
  }

  private static Optional<BigDecimal> decimal(Object raw) {
    try {
      return Optional.of(new BigDecimal(raw.toString().strip()));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  /** One of these names, given back in its proper spelling. */
  static ValueType<String> oneOf(Collection<String> names) {
    return new ValueType<>(
        names.isEmpty()
            ? "a name that a plugin registered, and none did"
            : "one of " + String.join(", ", names),
        raw -> raw instanceof String typed ? match(typed, names) : Optional.empty());
  }

  private static Optional<String> match(String typed, Collection<String> names) {
    if (names.contains(typed)) {
      return Optional.of(typed);
    }
    List<String> matches =
        names.stream().filter(name -> Names.fold(name).equals(Names.fold(typed))).toList();
    return matches.size() == 1 ? Optional.of(matches.get(0)) : Optional.empty();
  }

  static ValueType<String> webAddress() {
    return new ValueType<>(
        "a URL that starts with https:// or http://, and has no ? or #",
        raw ->
            Optional.of(raw.toString().strip())
                .filter(url -> url.matches("(?i)https?://[^\\s?#]+")),
        false,
        true);
  }

  static ValueType<String> sha256() {
    return new ValueType<>(
        "a SHA-256 of 64 hex digits",
        raw ->
            Optional.of(SHA_256.matcher(raw.toString().strip()))
                .filter(Matcher::matches)
                .map(hash -> hash.group(1).toLowerCase(Locale.ROOT)));
  }

  /** A list of this type. A lone item stands for a list of one, unless a comma makes it unclear. */
  ValueType<List<T>> inList() {
    return new ValueType<>(
        "a list in square brackets, each item " + expected,
        raw -> {
          if (raw instanceof List<?> items) {
            return parseEach(items);
          }
          String lone = raw.toString();
          return lone.contains(",") || lone.isBlank() ? Optional.empty() : parseEach(List.of(raw));
        },
        true,
        freeText);
  }

  private Optional<List<T>> parseEach(List<?> items) {
    List<T> parsed = new ArrayList<>();
    for (Object item : items) {
      Optional<T> value = item == null ? Optional.empty() : parser.apply(item);
      if (value.isEmpty()) {
        return Optional.empty();
      }
      parsed.add(value.get());
    }
    return Optional.of(List.copyOf(parsed));
  }
}
