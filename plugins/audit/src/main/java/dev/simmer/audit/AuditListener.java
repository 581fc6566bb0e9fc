package dev.simmer.audit;

import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.ToolCall;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Decides what the trail says of each step of a call. A job's output is not part of it. */
final class AuditListener implements SessionListener {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private final TrailFile trail;

  AuditListener(TrailFile trail) {
    this.trail = trail;
  }

  @Override
  public void onCall(ToolCall call) {
    write("call", call, request(call));
  }

  @Override
  public void onRefusal(Outcome outcome) {
    Map<String, Object> fields = request(outcome.call());
    fields.put("reason", outcome.result().text());
    write("refusal", outcome.call(), fields);
  }

  @Override
  public void onDecision(Decision decision) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("job", decision.jobId());
    fields.put("approved", decision.approved());
    decision.decidedBy().map(decision.call().context()::mask).ifPresent(by -> fields.put("by", by));
    if (!decision.approved()) {
      fields.put("reason", decision.reason());
    }
    write("decision", decision.call(), fields);
  }

  @Override
  public void onHandOff(Outcome outcome) {
    write("hand_off", outcome.call(), progress(outcome));
  }

  @Override
  public void onEnding(Outcome outcome) {
    Map<String, Object> fields = progress(outcome);
    outcome.status().ifPresent(status -> fields.put("status", status.toString()));
    outcome.result().exitCode().ifPresent(code -> fields.put("exitCode", code));
    fields.put("error", outcome.result().isError());
    write("ending", outcome.call(), fields);
  }

  @Override
  public void onHandOver(Outcome outcome) {
    write("hand_over", outcome.call(), progress(outcome));
  }

  private static Map<String, Object> request(ToolCall call) {
    UnaryOperator<String> mask = call.context()::mask;
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("directory", mask.apply(call.context().directory().toString()));
    fields.put("arguments", masked(call.arguments(), mask));
    return fields;
  }

  private static Map<String, Object> progress(Outcome outcome) {
    Map<String, Object> fields = new LinkedHashMap<>();
    outcome.jobId().ifPresent(id -> fields.put("job", id));
    fields.put("elapsedMs", outcome.elapsed().toMillis());
    outcome.requestedBy().map(outcome.call().context()::mask).ifPresent(by -> fields.put("by", by));
    return fields;
  }

  /**
   * Masks each key and value separately, before the JSON is written. A secret that holds a quote
   * would not be found once JSON had escaped it.
   */
  private static @Nullable Object masked(@Nullable Object value, UnaryOperator<String> mask) {
    if (value instanceof Map<?, ?> map) {
      Map<String, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(mask.apply(String.valueOf(key)), masked(item, mask)));
      return copy;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(item -> masked(item, mask)).toList();
    }
    String text = String.valueOf(value);
    String masked = mask.apply(text);
    return masked.equals(text) ? value : masked;
  }

  private void write(String event, ToolCall call, Map<String, Object> fields) {
    Map<String, Object> line = new LinkedHashMap<>();
    line.put("time", TIME.format(Instant.now()));
    line.put("event", event);
    line.put("pid", ProcessHandle.current().pid());
    line.put("session", call.context().mask(call.context().sessionId()));
    line.put("call", call.number());
    line.put("tool", call.context().mask(call.tool()));
    call.attribute(Attribute.USER)
        .map(call.context()::mask)
        .ifPresent(user -> line.put("user", user));
    call.id().map(call.context()::mask).ifPresent(id -> line.put("callId", id));
    line.putAll(fields);
    try {
      trail.append(JsonLine.of(line));
    } catch (IOException e) {
      throw new UncheckedIOException(
          "The audit trail lacks the \"" + event + "\" line of call " + call.number(), e);
    }
  }
}
