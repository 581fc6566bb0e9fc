package dev.simmer.temporal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.simmer.sdk.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the settings say of one workflow.
 *
 * @param tool the name under which the model calls it
 * @param schema the JSON Schema of the tool's arguments
 * @param parameters the arguments that are the workflow's parameters, in order
 */
record WorkflowSpec(
    String tool,
    String type,
    String taskQueue,
    String description,
    Optional<String> schema,
    List<String> parameters,
    Duration timeout) {
  static WorkflowSpec from(Settings settings, String tool) {
    return new WorkflowSpec(
        tool,
        required(settings, tool + ".workflow"),
        required(settings, tool + ".taskQueue"),
        required(settings, tool + ".description"),
        settings.text(tool + ".schema"),
        settings.texts(tool + ".parameters"),
        Duration.ofSeconds(settings.integer(tool + ".timeoutSeconds", 0, 0)));
  }

  /** Returns the schema, or one in which each parameter is a required string. */
  String schemaOrStrings() {
    if (schema.isPresent()) {
      return schema.get();
    }
    ObjectNode strings =
        JsonNodeFactory.instance
            .objectNode()
            .put("type", "object")
            .put("additionalProperties", false);
    ObjectNode properties = strings.putObject("properties");
    ArrayNode required = strings.putArray("required");
    for (String name : parameters) {
      properties.putObject(name).put("type", "string");
      required.add(name);
    }
    return strings.toString();
  }

  /** With a schema and no parameters, the arguments together are the workflow's one parameter. */
  List<@Nullable Object> input(Map<String, Object> arguments) {
    return parameters.isEmpty() && schema.isPresent()
        ? List.of(arguments)
        : parameters.stream().map(arguments::get).toList();
  }

  private static String required(Settings settings, String key) {
    return settings.text(key).orElseThrow(() -> settings.invalid(key, "must be set"));
  }
}
