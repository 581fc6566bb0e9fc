import dev.simmer.sdk.Progress;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tools that MCP's conformance suite calls by name. */
public final class FixtureTools implements ToolPlugin {
  private static final String ANY_ARGUMENTS = "{\"type\":\"object\",\"additionalProperties\":true}";

  private static final String SCHEMA_2020_12 =
      """
      {"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object",
       "$defs": {"address": {"$anchor": "addressDef", "type": "object",
         "properties": {"street": {"type": "string"}, "city": {"type": "string"}}}},
       "properties": {"name": {"type": "string"}, "address": {"$ref": "#/$defs/address"},
         "contactMethod": {"type": "string", "enum": ["phone", "email"]},
         "phone": {"type": "string"}, "email": {"type": "string"}},
       "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
       "if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]},
       "then": {"required": ["phone"]}, "else": {"required": ["email"]},
       "additionalProperties": false}""";

  private static final byte[] PNG =
      Base64.getDecoder()
          .decode(
              "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==");

  /** An approval is the only input for which Simmer asks a client. */
  private static final List<String> NEED_APPROVAL =
      List.of(
          "confirm_delete",
          "test_streaming_elicitation",
          "test_input_required_result_elicitation",
          "test_input_required_result_request_state",
          "test_input_required_result_tampered_state");

  @Override
  public void register(Registry registry) {
    answers(registry);
    tasks(registry);
    NEED_APPROVAL.forEach(name -> reply(registry, name, ToolResult.of("state-ok")));
    registry.addHook(
        new ToolHook() {
          @Override
          public Optional<String> question(ToolCall call) {
            return Optional.of("Go on?").filter(asked -> NEED_APPROVAL.contains(call.tool()));
          }
        });
  }

  private static void answers(Registry registry) {
    ToolResult text = ToolResult.of("This is a simple text response for testing.");
    ToolResult image = text.withAttachment("dot.png", "image/png", PNG);
    byte[] note = "A note.".getBytes(StandardCharsets.UTF_8);
    reply(registry, "test_simple_text", text);
    reply(registry, "test_logging_tool", text);
    reply(registry, "test_image_content", image);
    reply(registry, "test_audio_content", text.withAttachment("a.wav", "audio/wav", new byte[44]));
    reply(registry, "test_embedded_resource", text.withAttachment("a.txt", "text/plain", note));
    reply(registry, "test_multiple_content_types", image.withAttachment("a.txt", "text/plain", note));
    reply(registry, "test_error_handling", ToolResult.error("This tool always fails."));
    registry.addTool(
        ToolSpec.builder("json_schema_2020_12_tool", "Has a rich schema.", SCHEMA_2020_12).build(),
        (arguments, job) -> text);
    add(registry, "greet", Timing.standard(), (given, job) -> ToolResult.of("Hello, " + given.get("name") + "!"));
    add(
        registry,
        "test_tool_with_progress",
        Timing.standard(),
        (given, job) -> {
          for (int done = 0; done <= 100; done += 25) {
            job.progress(Progress.of(done, 100));
            job.sleep(Duration.ofMillis(250));
          }
          return text;
        });
  }

  /** A call becomes a task when it is handed off, which these tools are at once. */
  private static void tasks(Registry registry) {
    Timing atOnce = Timing.standard().waitAtMost(Duration.ofMillis(1));
    add(
        registry,
        "slow_compute",
        atOnce,
        (given, job) -> {
          job.sleep(Duration.ofSeconds(Long.parseLong(String.valueOf(given.get("seconds")))));
          return ToolResult.of("Done.");
        });
    add(
        registry,
        "failing_job",
        atOnce,
        (given, job) -> {
          job.sleep(Duration.ofSeconds(1));
          return ToolResult.error("This job always fails.");
        });
  }

  private static void reply(Registry registry, String name, ToolResult result) {
    add(registry, name, Timing.standard(), (given, job) -> result);
  }

  private static void add(
      Registry registry, String name, Timing timing, Tool<Map<String, Object>> tool) {
    registry.addTool(
        ToolSpec.builder(name, "A fixture.", ANY_ARGUMENTS).timing(given -> timing).build(), tool);
  }
}
