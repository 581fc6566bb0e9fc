package dev.simmer.host.internal.schema;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.sdk.ToolSpec.Trait;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One tool's schema, and the way from a model's JSON to the tool's arguments: {@link #parse},
 * {@link #normalize}, {@link #bind}. Each step fails with a {@link ToolException} of one line.
 * Immutable.
 *
 * @param <A> the type of the arguments
 */
public final class ArgumentBinder<A> {
  private final String schemaJson;
  private final Schema schema;
  private final Normalizer normalizer;
  private final Function<Map<String, Object>, A> constructor;

  private ArgumentBinder(
      Map<?, ?> schema, Normalizer normalizer, Function<Map<String, Object>, A> constructor) {
    this.schemaJson = JsonText.write(schema);
    this.schema = Schema.ofArguments(schema);
    this.normalizer = normalizer;
    this.constructor = constructor;
  }

  /**
   * Returns the binder of a tool.
   *
   * @throws IllegalArgumentException if the record is unsupported, the schema is bad, or it lacks
   *     an argument that the spec declares to be a command or input
   */
  public static <A> ArgumentBinder<A> of(ToolSpec<A> spec) {
    try {
      ArgumentBinder<A> binder =
          spec.jsonSchema()
              .map(
                  json ->
                      new ArgumentBinder<A>(
                          readSchema(json),
                          new Normalizer(Map.of(), spec.has(Trait.TAKES_NULLS)),
                          spec.argumentType()::cast))
              .orElseGet(() -> ofRecord(spec.argumentType()));
      binder.checkDeclared("command", spec.commandArguments());
      binder.checkDeclared("input", spec.inputArguments());
      return binder;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("tool " + spec.name() + ": " + e.getMessage(), e);
    }
  }

  /**
   * Reads a JSON object. Blank text and {@code null} are no arguments. Numbers keep their digits,
   * so that {@code 1.10} is still that where a string is wanted.
   */
  @SuppressWarnings("unchecked") // JsonText reads an object as a map with String keys.
  public static Map<String, Object> parse(String json) {
    Object value;
    try {
      value = JsonText.read(json);
    } catch (JsonProcessingException e) {
      throw new ToolException(
          "The arguments are not valid JSON: " + JsonText.problem(e) + ". Send one JSON object.",
          e);
    }
    if (value == null) {
      return Map.of();
    }
    if (value instanceof Map<?, ?> fields) {
      return (Map<String, Object>) fields;
    }
    throw new ToolException("The arguments must be a JSON object, not " + Quote.of(value) + ".");
  }

  /** Writes the result of {@link #normalize} as JSON, on one line. */
  public static String write(Map<String, Object> normalized) {
    return JsonText.write(normalized);
  }

  /** Returns the JSON Schema of the arguments: compact, and the same bytes in every run. */
  public String schemaJson() {
    return schemaJson;
  }

  /**
   * Returns the arguments under the schema's names and in its types, as immutable {@code String},
   * {@code Boolean}, {@code Long}, {@code Double}, {@code List} and {@code Map}. A number that a
   * {@code Double} would change is a {@code Long} or a {@code BigDecimal}. Idempotent. A required
   * argument may still be missing, since a hook may yet supply it.
   */
  public Map<String, Object> normalize(Map<String, ?> raw) {
    return normalizer.arguments(schema, raw);
  }

  /** Returns what the tool takes, given the result of {@link #normalize}. */
  public A bind(Map<String, Object> normalized) {
    Validator.check(schema, "", normalized);
    return constructor.apply(normalized);
  }

  private static <A> ArgumentBinder<A> ofRecord(Class<A> type) {
    ArgumentRecord<A> record = new ArgumentRecord<>(type, List.of());
    return new ArgumentBinder<>(
        record.schema(),
        new Normalizer(record.aliases(), false),
        arguments -> record.create("", arguments));
  }

  private static Map<?, ?> readSchema(String json) {
    try {
      if (JsonText.read(json) instanceof Map<?, ?> schema && "object".equals(schema.get("type"))) {
        return schema;
      }
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("its schema is not valid JSON: " + JsonText.problem(e), e);
    }
    throw new IllegalArgumentException("its schema must be an object with \"type\":\"object\"");
  }

  // A guard's rules look these arguments up by name and read them as text. If a name were misspelt,
  // or a value were not text, the command would go unchecked.
  private void checkDeclared(String role, List<String> names) {
    for (String name : names) {
      Schema property = schema.properties().get(name);
      if (property == null) {
        throw new IllegalArgumentException(
            "its schema lacks the " + role + " argument " + Quote.of(name));
      }
      if ((property.type() == Schema.JsonType.ARRAY ? property.items() : property).type()
          != Schema.JsonType.STRING) {
        throw new IllegalArgumentException(
            "the " + role + " argument " + Quote.of(name) + " must be a string or a list of them");
      }
    }
  }
}
