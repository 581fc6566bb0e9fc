package dev.simmer.mcpclient;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.sdk.ToolSpec.Trait;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A tool as its server lists it. */
record RemoteTool(JsonNode json) {
  /** The keywords whose lists are sets, which a server may write in another order at each start. */
  private static final Set<String> UNORDERED = Set.of("required", "enum", "type");

  String name() {
    return json.path("name").asText();
  }

  JsonNode schema() {
    return json.path("inputSchema");
  }

  boolean requiresTask() {
    return json.at("/execution/taskSupport").asText().equals("required");
  }

  ToolSpec<Map<String, Object>> spec(String offeredName) {
    ObjectNode schema = schema() instanceof ObjectNode given ? given.deepCopy() : Json.object();
    schema.putIfAbsent("type", schema.textNode("object"));
    String description = json.path("description").asText(json.path("title").asText(name()));
    ToolSpec.Builder<Map<String, Object>> spec =
        ToolSpec.builder(offeredName, description, Json.write(sorted(schema, false)))
            .traits(Trait.TAKES_NULLS);
    JsonNode hints = json.path("annotations");
    if (hints.path("readOnlyHint").asBoolean(false)) {
      spec.traits(Trait.READ_ONLY);
    }
    if (!hints.path("destructiveHint").asBoolean(true)) {
      spec.traits(Trait.NON_DESTRUCTIVE);
    }
    if (hints.path("idempotentHint").asBoolean(false)) {
      spec.traits(Trait.IDEMPOTENT);
    }
    if (!hints.path("openWorldHint").asBoolean(true)) {
      spec.traits(Trait.CLOSED_WORLD);
    }
    return spec.build();
  }

  /** Puts a schema into one order, because it is part of the cached prompt. */
  private static JsonNode sorted(JsonNode node, boolean unordered) {
    if (node instanceof ArrayNode array) {
      List<JsonNode> items = new ArrayList<>();
      array.forEach(item -> items.add(sorted(item, false)));
      if (unordered) {
        items.sort(Comparator.comparing(JsonNode::toString));
      }
      return array.arrayNode().addAll(items);
    }
    ObjectNode copy = Json.object();
    node.properties().stream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            field ->
                copy.set(
                    field.getKey(), sorted(field.getValue(), UNORDERED.contains(field.getKey()))));
    return node.isObject() ? copy : node;
  }
}
