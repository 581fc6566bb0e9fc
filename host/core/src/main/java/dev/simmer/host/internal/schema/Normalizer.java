package dev.simmer.host.internal.schema;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.simmer.host.internal.schema.Schema.JsonType;
import dev.simmer.sdk.ToolException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Converts the values that a model sent to the types and spellings in the schema, such as {@code
 * "45"} to 45. A value is converted only if it can mean just one thing.
 */
final class Normalizer {
  // Parsing a BigDecimal takes time quadratic in its length.
  private static final int MAX_NUMBER_LENGTH = 100;

  private final Map<String, String> aliases;
  private final boolean keepsNulls;

  /** {@code aliases} gives the argument that each other name stands for. */
  Normalizer(Map<String, String> aliases, boolean keepsNulls) {
    this.aliases = aliases;
    this.keepsNulls = keepsNulls;
  }

  Map<String, Object> arguments(Schema schema, Map<?, ?> raw) {
    return fields(schema, "", raw, 1);
  }

  @SuppressWarnings("NullAway") // Only a tool that has asked for nulls is given any.
  private Map<String, Object> fields(Schema schema, String prefix, Map<?, ?> raw, int depth) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : raw.entrySet()) {
      String name = spelling(String.valueOf(entry.getKey()), schema.properties().keySet());
      Object given = entry.getValue();
      boolean mayBeAlias = depth == 1 && !schema.properties().containsKey(name);
      String meant = mayBeAlias ? aliases.get(spelling(name, aliases.keySet())) : null;
      if (meant != null) {
        name = meant;
        // The tool that the name comes from may take a list where this one takes a single value.
        given = given instanceof List<?> list && list.size() == 1 ? list.get(0) : given;
      }
      Schema field = schema.field(name);
      if (given == null) {
        if (field != null && keepsNull(field)) {
          fields.putIfAbsent(name, null);
        }
        continue;
      }
      if (field == null) {
        throw unknown(prefix + name, schema);
      }
      if (isLeftBlank(field, given)) {
        continue;
      }
      String path = prefix + Quote.line(name);
      Object value = value(field, path, given, depth + 1);
      Object earlier = fields.put(name, value);
      if (earlier != null && !earlier.equals(value)) {
        throw new ToolException("Argument " + path + " is given twice, with different values.");
      }
    }
    return Collections.unmodifiableMap(fields);
  }

  private boolean keepsNull(Schema schema) {
    return keepsNulls && schema.nullable();
  }

  /** Some models fill in every field, with "" for those that they do not mean to set. */
  private static boolean isLeftBlank(Schema schema, Object raw) {
    boolean takesText =
        schema.choices().isEmpty()
            ? schema.type() == JsonType.STRING || schema.type() == JsonType.ANY
            : schema.choices().contains("");
    return raw.equals("") && !takesText;
  }

  private Object value(Schema schema, String path, @Nullable Object raw, int depth) {
    if (depth > JsonText.MAX_DEPTH) {
      throw new ToolException(
          "The arguments are nested more than " + JsonText.MAX_DEPTH + " deep.");
    }
    Object value = raw == null ? null : convert(schema, path, raw, depth);
    if (value == null || !isAmong(schema.choices(), value)) {
      String wanted =
          schema.choices().isEmpty()
              ? schema.type().phrase
              : "one of " + String.join(", ", schema.choices());
      throw new ToolException(
          "Argument " + path + " must be " + wanted + ", not " + Quote.of(raw) + ".");
    }
    return value;
  }

  private static boolean isAmong(List<String> choices, Object value) {
    if (value instanceof Number number && !choices.isEmpty()) {
      Number given = real(number);
      return choices.stream().anyMatch(one -> Objects.equals(given, real(one)));
    }
    return choices.isEmpty() || choices.contains(value.toString());
  }

  private @Nullable Object convert(Schema schema, String path, Object raw, int depth) {
    return switch (schema.type() == JsonType.ANY ? typeOf(raw) : schema.type()) {
      case STRING -> isScalar(raw) ? spelling(raw.toString(), schema.choices()) : null;
      case BOOLEAN -> flag(raw);
      case INTEGER -> whole(raw);
      case NUMBER -> real(raw);
      case ARRAY -> items(schema.items(), path, raw, depth);
      case OBJECT ->
          decoded(raw, "{") instanceof Map<?, ?> map
              ? fields(schema, path + ".", map, depth)
              : null;
      case ANY -> null;
    };
  }

  private static JsonType typeOf(Object raw) {
    if (raw instanceof Number) {
      return raw instanceof Double || whole(raw) == null ? JsonType.NUMBER : JsonType.INTEGER;
    }
    if (raw instanceof Boolean) {
      return JsonType.BOOLEAN;
    }
    if (raw instanceof Collection) {
      return JsonType.ARRAY;
    }
    return raw instanceof Map ? JsonType.OBJECT : JsonType.STRING;
  }

  private static boolean isScalar(Object raw) {
    return raw instanceof CharSequence
        || raw instanceof Number
        || raw instanceof Boolean
        || raw instanceof Enum;
  }

  private List<@Nullable Object> items(Schema schema, String path, Object raw, int depth) {
    Collection<?> given = decoded(raw, "[") instanceof Collection<?> many ? many : List.of(raw);
    List<@Nullable Object> items = new ArrayList<>();
    for (Object item : given) {
      String where = path + "[" + items.size() + "]";
      items.add(item == null && keepsNull(schema) ? null : value(schema, where, item, depth + 1));
    }
    return Collections.unmodifiableList(items);
  }

  /** Returns the JSON that a string holds, or else {@code raw} itself. */
  private static @Nullable Object decoded(Object raw, String opening) {
    try {
      return raw instanceof String text && text.stripLeading().startsWith(opening)
          ? JsonText.read(text)
          : raw;
    } catch (JsonProcessingException notJson) {
      return raw;
    }
  }

  private static @Nullable Boolean flag(Object raw) {
    return switch (isScalar(raw) ? raw.toString().strip().toLowerCase(Locale.ROOT) : "") {
      case "true" -> Boolean.TRUE;
      case "false" -> Boolean.FALSE;
      default -> null;
    };
  }

  private static @Nullable Long whole(Object raw) {
    BigDecimal number = decimal(raw);
    try {
      return number == null ? null : number.longValueExact();
    } catch (ArithmeticException fractionOrTooLarge) {
      return null;
    }
  }

  /** Returns a {@code Double}, which is what tools expect, unless that would change the number. */
  private static @Nullable Number real(Object raw) {
    if (raw instanceof Double given) {
      return Double.isFinite(given) ? given : null;
    }
    BigDecimal number = decimal(raw);
    if (number == null || !Double.isFinite(number.doubleValue())) {
      return null;
    }
    // Java 17's Double.toString does not always give the shortest digits; Jackson's fast one does.
    if (new BigDecimal(NumberOutput.toString(number.doubleValue(), true)).compareTo(number) == 0) {
      return number.doubleValue();
    }
    Long whole = whole(raw);
    return whole == null ? number : whole;
  }

  private static @Nullable BigDecimal decimal(Object raw) {
    String text = isScalar(raw) ? raw.toString().strip() : "";
    try {
      return text.length() > MAX_NUMBER_LENGTH ? null : new BigDecimal(text);
    } catch (NumberFormatException notANumber) {
      return null;
    }
  }

  /** Returns the one known word that {@code given} spells in another style, or else itself. */
  private static String spelling(String given, Collection<String> known) {
    if (known.isEmpty() || known.contains(given)) {
      return given;
    }
    String folded = fold(given);
    List<String> matches = known.stream().filter(word -> fold(word).equals(folded)).toList();
    return matches.size() == 1 ? matches.get(0) : given;
  }

  // Only a hyphen between letters is dropped, so that -1 and 1, or -v and v, stay different.
  private static String fold(String word) {
    return word.strip().toLowerCase(Locale.ROOT).replaceAll("_|(?<=\\p{L})-(?=\\p{L})", "");
  }

  private static ToolException unknown(String path, Schema schema) {
    return new ToolException(
        "Unknown argument "
            + Quote.of(path)
            + (schema.properties().isEmpty()
                ? ". There are none."
                : ". The arguments are " + String.join(", ", schema.properties().keySet()) + "."));
  }
}
