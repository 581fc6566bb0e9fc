package dev.simmer.host.internal.schema;

import dev.simmer.sdk.ToolException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that normalized arguments have every required field, and numbers within their bounds. */
final class Validator {
  private Validator() {}

  static void check(Schema schema, String path, @Nullable Object value) {
    if (value instanceof Map<?, ?> fields) {
      checkFields(schema, path.isEmpty() ? "" : path + ".", fields);
    } else if (value instanceof List<?> items) {
      for (int i = 0; i < items.size(); i++) {
        check(schema.items(), path + "[" + i + "]", items.get(i));
      }
    } else if (value instanceof Number number) {
      Number minimum = schema.minimum();
      if (minimum != null && compare(number, minimum) < 0) {
        throw outOfRange(path, "at least " + minimum, number);
      }
      Number maximum = schema.maximum();
      if (maximum != null && compare(number, maximum) > 0) {
        throw outOfRange(path, "at most " + maximum, number);
      }
    }
  }

  private static int compare(Number value, Number bound) {
    return value instanceof Double real
        ? (int) Math.signum(real - bound.doubleValue())
        : new BigDecimal(value.toString()).compareTo(new BigDecimal(bound.toString()));
  }

  static ToolException outOfRange(String path, String range, Number value) {
    return new ToolException("Argument " + path + " must be " + range + ", not " + value + ".");
  }

  private static void checkFields(Schema schema, String prefix, Map<?, ?> fields) {
    List<String> missing = new ArrayList<>();
    for (String name : schema.required()) {
      if (!fields.containsKey(name)) {
        missing.add(prefix + name + choices(schema.properties().getOrDefault(name, Schema.ANY)));
      }
    }
    if (!missing.isEmpty()) {
      throw new ToolException(
          (missing.size() == 1 ? "Missing argument: " : "Missing arguments: ")
              + String.join(", ", missing)
              + ".");
    }
    fields.forEach(
        (name, value) -> {
          Schema field = schema.field(name.toString());
          check(field == null ? Schema.ANY : field, prefix + Quote.line(name.toString()), value);
        });
  }

  private static String choices(Schema schema) {
    return schema.choices().isEmpty()
        ? ""
        : " (one of " + String.join(", ", schema.choices()) + ")";
  }
}
