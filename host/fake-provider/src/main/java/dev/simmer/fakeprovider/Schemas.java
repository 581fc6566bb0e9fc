package dev.simmer.fakeprovider;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The checks of a tool's JSON Schema that both providers make. */
final class Schemas {
  private static final Set<String> TYPES =
      Set.of("object", "array", "string", "number", "integer", "boolean", "null");
  private static final List<String> WITH_ONE_SCHEMA =
      List.of("items", "additionalProperties", "not", "if", "then", "else", "contains");
  private static final List<String> WITH_MANY_SCHEMAS =
      List.of(
          "properties",
          "patternProperties",
          "$defs",
          "definitions",
          "prefixItems",
          "oneOf",
          "anyOf",
          "allOf");

  private Schemas() {}

  /** Returns a schema and all that are nested in it. */
  static Stream<JsonNode> walk(JsonNode schema) {
    Stream<JsonNode> nested =
        Stream.concat(
            WITH_ONE_SCHEMA.stream().filter(schema::has).map(schema::get),
            WITH_MANY_SCHEMAS.stream().flatMap(keyword -> schema.path(keyword).valueStream()));
    return Stream.concat(Stream.of(schema), nested.flatMap(Schemas::walk));
  }

  /** Returns whether draft 2020-12 allows the schema. It does not allow a list as {@code items}. */
  static boolean isValid(JsonNode root) {
    return walk(root).allMatch(schema -> schema.isBoolean() || hasValidKeywords(schema));
  }

  static boolean combinesAtTheTop(JsonNode root) {
    return Stream.of("oneOf", "anyOf", "allOf").anyMatch(root::has);
  }

  private static boolean hasValidKeywords(JsonNode schema) {
    JsonNode type = schema.path("type");
    Stream<JsonNode> types = type.isValueNode() ? Stream.of(type) : type.valueStream();
    return schema.isObject()
        && types.allMatch(name -> TYPES.contains(name.asText()))
        && (!schema.has("required") || schema.get("required").isArray())
        && !schema.path("exclusiveMinimum").isBoolean()
        && !schema.path("exclusiveMaximum").isBoolean();
  }
}
