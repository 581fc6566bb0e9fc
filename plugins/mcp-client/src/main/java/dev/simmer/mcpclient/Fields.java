package dev.simmer.mcpclient;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.List;
import java.util.Map;

/** Finds the fields of a file that a person has typed. */
final class Fields {
  private Fields() {}

  /** Finds a field in any letter case, and with or without _ and -. A null counts as absent. */
  static JsonNode field(JsonNode object, String key) {
    List<JsonNode> found =
        object.properties().stream()
            .filter(field -> field.getKey().replaceAll("[-_ ]", "").equalsIgnoreCase(key))
            .map(Map.Entry::getValue)
            .filter(value -> !value.isNull())
            .toList();
    if (found.size() > 1) {
      throw new IllegalArgumentException(key + " is given twice");
    }
    return found.isEmpty() ? MissingNode.getInstance() : found.get(0);
  }

  /** Finds a field by a path such as {@code mcp.excluded}. */
  static JsonNode at(JsonNode object, String path) {
    int dot = path.indexOf('.');
    return dot < 0
        ? field(object, path)
        : at(field(object, path.substring(0, dot)), path.substring(dot + 1));
  }
}
