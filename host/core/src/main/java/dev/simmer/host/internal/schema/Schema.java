package dev.simmer.host.internal.schema;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The keywords of a JSON Schema that the host enforces. Other keywords, such as {@code anyOf} or
 * {@code pattern}, reach the model, but the tool has to check them itself.
 *
 * @param element the schema of a list's items, if it has one
 * @param additional the schema of fields that are not properties, or null if there may be none
 * @param choices the strings that are allowed, or empty for any
 * @param nullable whether the schema allows {@code null}
 */
record Schema(
    JsonType type,
    boolean nullable,
    Map<String, Schema> properties,
    List<String> required,
    @Nullable Schema additional,
    @Nullable Schema element,
    List<String> choices,
    @Nullable Number minimum,
    @Nullable Number maximum) {
  static final Schema ANY =
      new Schema(JsonType.ANY, true, Map.of(), List.of(), null, null, List.of(), null, null);

  enum JsonType {
    STRING("a string"),
    BOOLEAN("true or false"),
    INTEGER("a whole number"),
    NUMBER("a number"),
    ARRAY("a list"),
    OBJECT("an object"),
    ANY("a JSON value");

    final String phrase;

    JsonType(String phrase) {
      this.phrase = phrase;
    }

    String keyword() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Reads a tool's schema, or throws IllegalArgumentException. */
  static Schema ofArguments(Map<?, ?> json) {
    return read(json, "its schema");
  }

  Schema items() {
    return element == null ? ANY : element;
  }

  /** Returns the schema of an object's field, or null if it may have no such field. */
  @Nullable Schema field(String name) {
    return type == JsonType.ANY ? ANY : properties.getOrDefault(name, additional);
  }

  private static Schema read(@Nullable Object value, String where) {
    if (value instanceof Boolean) {
      return ANY;
    }
    if (!(value instanceof Map<?, ?> json)) {
      throw new IllegalArgumentException(where + " must be an object, not " + Quote.of(value));
    }
    Map<String, Schema> properties = new LinkedHashMap<>();
    Map<?, ?> declared = keyword(json, "properties", Map.class, where);
    if (declared != null) {
      declared.forEach(
          (name, schema) -> properties.put(name.toString(), read(schema, "the schema of " + name)));
    }
    Schema additional = additional(json, where);
    List<String> required = strings(keyword(json, "required", List.class, where));
    for (String name : required) {
      if (additional == null && !properties.containsKey(name)) {
        throw new IllegalArgumentException(where + " requires " + name + ", which it lacks");
      }
    }
    return new Schema(
        type(json.get("type"), where),
        allowsNull(json),
        properties,
        required,
        additional,
        json.get("items") instanceof Map<?, ?> items ? read(items, where) : null,
        strings(keyword(json, "enum", List.class, where)),
        keyword(json, "minimum", Number.class, where),
        keyword(json, "maximum", Number.class, where));
  }

  private static boolean allowsNull(Map<?, ?> json) {
    Object type = json.get("type");
    boolean byType =
        type == null
            || type.equals("null")
            || (type instanceof List<?> union && union.contains("null"))
            || Boolean.TRUE.equals(json.get("nullable"));
    return byType
        && (!(json.get("enum") instanceof List<?> choices)
            || choices.stream().anyMatch(Objects::isNull));
  }

  // JSON Schema allows unknown fields by default. They are refused here, because a tool that
  // ignored a misspelt argument would do the wrong thing.
  private static @Nullable Schema additional(Map<?, ?> json, String where) {
    Object additional = json.get("additionalProperties");
    if (List.of("patternProperties", "allOf", "anyOf", "oneOf", "$ref").stream()
        .anyMatch(json::containsKey)) {
      return ANY;
    }
    if (additional == null) {
      return json.containsKey("properties") ? null : ANY;
    }
    return additional.equals(false) ? null : read(additional, where);
  }

  private static JsonType type(@Nullable Object keyword, String where) {
    if (keyword == null || keyword.equals("null")) {
      return JsonType.ANY;
    }
    if (keyword instanceof List<?> union) {
      List<JsonType> types =
          union.stream().filter(one -> !"null".equals(one)).map(one -> type(one, where)).toList();
      return types.size() == 1 ? types.get(0) : JsonType.ANY;
    }
    for (JsonType type : JsonType.values()) {
      if (type != JsonType.ANY && type.keyword().equals(keyword)) {
        return type;
      }
    }
    throw new IllegalArgumentException(where + " has the unknown type " + Quote.of(keyword));
  }

  private static <T> @Nullable T keyword(Map<?, ?> json, String name, Class<T> kind, String where) {
    Object value = json.get(name);
    if (value != null && !kind.isInstance(value)) {
      throw new IllegalArgumentException(where + " cannot have " + Quote.of(value) + " as " + name);
    }
    return kind.cast(value);
  }

  private static List<String> strings(@Nullable List<?> values) {
    return values == null
        ? List.of()
        : values.stream().filter(Objects::nonNull).map(Object::toString).toList();
  }
}
