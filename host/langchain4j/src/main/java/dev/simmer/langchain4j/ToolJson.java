package dev.simmer.langchain4j;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.model.chat.request.json.JsonObjectSchema;
import dev.langchain4j.model.chat.request.json.JsonRawSchema;
import dev.simmer.dialogue.spi.ToolSchemas;
import dev.simmer.host.ToolDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Map;

/** Converts between the host's JSON and LangChain4j's typed schemas. */
final class ToolJson {
  static final ObjectMapper JSON =
      new ObjectMapper()
          .registerModule(new SimpleModule().addSerializer(Double.class, new PlainDigits()));

  private ToolJson() {}

  static ToolSpecification specificationOf(ToolDefinition tool) {
    ObjectNode schema = (ObjectNode) parse(ToolSchemas.acceptable(tool.inputSchema()));
    // LangChain4j refuses a whole schema for one top-level keyword that it has no field for.
    schema.retain("type", "description", "properties", "required", "additionalProperties");
    if (!schema.path("additionalProperties").isBoolean()) {
      schema.remove("additionalProperties");
    }
    ObjectNode named =
        JSON.createObjectNode().put("name", tool.name()).put("description", tool.description());
    try {
      return ToolSpecification.fromJson(named.deepCopy().set("parameters", schema).toString());
    } catch (IllegalArgumentException notItsDialect) {
      // The provider is left to judge the schema. If it refuses, only this tool is left out.
      JsonObjectSchema.Builder raw = JsonObjectSchema.builder();
      schema
          .path("properties")
          .forEachEntry((name, each) -> raw.addProperty(name, JsonRawSchema.from(each.toString())));
      raw.required(schema.path("required").valueStream().map(JsonNode::asText).toList());
      return ToolSpecification.fromJson(named.toString()).toBuilder()
          .parameters(raw.build())
          .build();
    }
  }

  static String schemaOf(ToolSpecification tool) {
    JsonNode schema = parse(tool.toJson()).path("parameters");
    return schema.isObject() ? schema.toString() : "{\"type\":\"object\",\"properties\":{}}";
  }

  static String write(Map<String, Object> arguments) throws JsonProcessingException {
    return JSON.writeValueAsString(arguments);
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes 12345678 and not 1.2345678E7: the host gives a {@code number} as a {@code Double}. */
  private static final class PlainDigits extends JsonSerializer<Double> {
    @Override
    public void serialize(Double value, JsonGenerator out, SerializerProvider context)
        throws IOException {
      BigDecimal shortest = new BigDecimal(NumberOutput.toString(value, true));
      out.writeNumber(shortest.stripTrailingZeros().toPlainString());
    }
  }
}
