package dev.simmer.mcp.internal.tasks;

import com.fasterxml.jackson.annotation.JsonValue;
import io.modelcontextprotocol.modern.McpSchema.Result;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A result that has a task's fields at its top level. */
record TaskResult(String resultType, Map<String, @Nullable Object> fields, Map<String, Object> meta)
    implements Result {
  @JsonValue
  Map<String, @Nullable Object> toJson() {
    Map<String, @Nullable Object> json = new LinkedHashMap<>(fields);
    json.put("resultType", resultType);
    json.put("_meta", meta);
    return json;
  }
}
