package dev.simmer.host.internal.toolbox;

import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A call as hooks and listeners see it. It refers to no plugin's classes. */
public record HostCall(
    long number,
    String tool,
    Map<String, Object> arguments,
    Optional<Map<String, Object>> original,
    List<String> commands,
    List<String> inputs,
    Set<ToolSpec.Trait> traits,
    Caller caller,
    ExtensionContext context)
    implements ToolCall {

  /** What listeners are told. */
  public record Outcome(
      ToolCall call,
      ToolResult result,
      Optional<String> jobId,
      Optional<JobStatus> status,
      Optional<String> requestedBy,
      Duration elapsed)
      implements SessionListener.Outcome {}

  public static HostCall withoutArguments(long number, String tool, ExtensionContext context) {
    return new HostCall(
        number,
        tool,
        Map.of(),
        Optional.empty(),
        List.of(),
        List.of(),
        Set.of(),
        Caller.UNKNOWN,
        context);
  }

  public HostCall madeBy(Caller known) {
    return new HostCall(
        number, tool, arguments, original, commands, inputs, traits, known, context);
  }

  public HostCall with(ToolSpec<?> spec, Map<String, Object> normalized) {
    return new HostCall(
        number,
        tool,
        normalized,
        original.or(() -> Optional.of(normalized)),
        texts(normalized, spec.commandArguments()),
        texts(normalized, spec.inputArguments()),
        spec.traits(),
        caller,
        context);
  }

  @Override
  public Map<String, Object> originalArguments() {
    return original.orElse(arguments);
  }

  @Override
  public Optional<String> id() {
    return caller.callId();
  }

  @Override
  public <T> Optional<T> attribute(Attribute<T> key) {
    return caller.attributes().get(key).or(() -> context.attribute(key));
  }

  @Override
  public boolean has(ToolSpec.Trait trait) {
    return traits.contains(trait);
  }

  private static List<String> texts(Map<String, Object> arguments, List<String> names) {
    List<String> texts = new ArrayList<>();
    for (String name : names) {
      Object value = Objects.requireNonNullElse(arguments.get(name), List.of());
      for (Object text : value instanceof List<?> several ? several : List.of(value)) {
        texts.add(String.valueOf(text));
      }
    }
    return Collections.unmodifiableList(texts);
  }
}
