package dev.simmer.dialogue.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites a tool's JSON Schema into the part of that language which the frameworks pass on and the
 * providers take. The result may allow more than the original, against which the host still checks
 * each call.
 *
 * @since 0.3.0
 */
public final class ToolSchemas {
  /** References can make a small schema stand for a huge one. Past this they are left open. */
  private static final int MAX_REFERENCES = 200;

  private static final List<String> COMBINATIONS = List.of("allOf", "anyOf", "oneOf");
  private static final Set<String> ONE_SCHEMA =
      Set.of("items", "not", "if", "then", "else", "contains", "propertyNames");
  private static final Set<String> NAMED_SCHEMAS =
      Set.of("properties", "patternProperties", "dependentSchemas");

  private static final LoadingCache<String, String> REWRITTEN =
      CacheBuilder.newBuilder()
          .maximumSize(1_000)
          .build(CacheLoader.from(schema -> new ToolSchemas(Json.parse(schema)).rewrite(schema)));

  private final JsonNode root;
  private final Set<String> open = new HashSet<>(Set.of("#"));
  private int references;

  private ToolSchemas(JsonNode root) {
    this.root = root;
  }

  /**
   * Returns a schema of an object with properties, which has no reference, no tuple, no {@code
   * true} or {@code false} in the place of a schema, and no combination at its top. One that is
   * like that already comes back unchanged.
   */
  public static String acceptable(String schema) {
    return REWRITTEN.getUnchecked(schema);
  }

  private String rewrite(String original) {
    ObjectNode top = asOneObject(simplified(root));
    top.remove(List.of("enum", "const", "not"));
    return top.equals(root) ? original : top.toString();
  }

  private ObjectNode simplified(JsonNode schema) {
    ObjectNode simple = Json.MAPPER.createObjectNode();
    if (schema.path("$ref").isTextual()) {
      simple.setAll(resolved(schema.path("$ref").asText()));
    }
    for (Map.Entry<String, JsonNode> field : schema.properties()) {
      String key = field.getKey();
      JsonNode value = field.getValue();
      if (NAMED_SCHEMAS.contains(key)) {
        ObjectNode named = simple.withObjectProperty(key);
        value.properties().stream()
            .filter(each -> !isFalse(each.getValue()))
            .forEach(each -> named.set(each.getKey(), simplified(each.getValue())));
      } else if (COMBINATIONS.contains(key)) {
        simple.set(key, allSimplified(value));
      } else if (ONE_SCHEMA.contains(key)
          || (key.equals("additionalProperties") && value.isObject())) {
        simple.set(key, simplified(value));
      } else {
        simple.set(key, value);
      }
    }
    simple.remove(List.of("$ref", "$defs", "definitions", "prefixItems", "additionalItems"));
    JsonNode tuple = schema.has("prefixItems") ? schema.path("prefixItems") : schema.path("items");
    if (tuple.isArray() && !tuple.isEmpty()) {
      ArrayNode items = allSimplified(tuple);
      describe(simple, "The items are, in this order: " + items);
      simple.putObject("items").set("anyOf", items);
    } else if (simple.path("type").asText().equals("array")) {
      // OpenAI refuses an array that says nothing of its items.
      simple.withObjectProperty("items");
    }
    return simple;
  }

  private ArrayNode allSimplified(JsonNode schemas) {
    ArrayNode all = Json.MAPPER.createArrayNode();
    schemas.forEach(each -> all.add(simplified(each)));
    return all;
  }

  /** Where a schema refers to itself, only its type is given. */
  private ObjectNode resolved(String reference) {
    JsonNode target =
        reference.equals("#") || reference.startsWith("#/")
            ? root.at(decoded(reference.substring(1)))
            : Json.MAPPER.missingNode();
    if (references++ >= MAX_REFERENCES || !open.add(reference)) {
      ObjectNode shallow = Json.MAPPER.createObjectNode();
      return simplified(target.has("type") ? shallow.set("type", target.get("type")) : shallow);
    }
    ObjectNode inlined = simplified(target);
    open.remove(reference);
    return inlined;
  }

  /** Offers the properties of all the alternatives, and requires those that each of them does. */
  private static ObjectNode asOneObject(ObjectNode schema) {
    ObjectNode properties = schema.put("type", "object").withObjectProperty("properties");
    Set<String> required = requiredBy(schema);
    for (String combination : COMBINATIONS) {
      List<Set<String>> demands = new ArrayList<>();
      for (JsonNode part : schema.path(combination)) {
        ObjectNode object = asOneObject((ObjectNode) part);
        object.path("properties").properties().forEach(each -> offer(properties, each));
        demands.add(requiredBy(object));
      }
      boolean needsAll = combination.equals("allOf");
      demands.stream()
          .flatMap(Set::stream)
          .filter(name -> needsAll || demands.stream().allMatch(each -> each.contains(name)))
          .forEach(required::add);
      schema.remove(combination);
    }
    if (!required.isEmpty()) {
      required.forEach(schema.putArray("required")::add);
    }
    return schema;
  }

  private static void offer(ObjectNode properties, Map.Entry<String, JsonNode> property) {
    JsonNode known = properties.putIfAbsent(property.getKey(), property.getValue());
    if (known != null && !known.equals(property.getValue())) {
      ArrayNode either = properties.putObject(property.getKey()).putArray("anyOf");
      if (known.size() == 1 && known.get("anyOf") instanceof ArrayNode earlier) {
        either.addAll(earlier);
      } else {
        either.add(known);
      }
      either.add(property.getValue());
    }
  }

  private static Set<String> requiredBy(JsonNode schema) {
    Set<String> names = new LinkedHashSet<>();
    schema.path("required").forEach(name -> names.add(name.asText()));
    return names;
  }

  private static void describe(ObjectNode schema, String sentence) {
    schema.put("description", (schema.path("description").asText() + " " + sentence).strip());
  }

  private static boolean isFalse(JsonNode schema) {
    return schema.isBoolean() && !schema.asBoolean();
  }

  private static String decoded(String pointer) {
    try {
      return URLDecoder.decode(pointer.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return pointer;
    }
  }
}
