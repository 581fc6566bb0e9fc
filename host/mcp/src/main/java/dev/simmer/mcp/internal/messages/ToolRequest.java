package dev.simmer.mcp.internal.messages;

import dev.simmer.host.Call;
import dev.simmer.host.Session;
import dev.simmer.sdk.Attribute;
import io.modelcontextprotocol.modern.McpException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parameters of a {@code tools/call}. */
public record ToolRequest(String name, @Nullable Object arguments) {
  public static final Attribute<Object> META = Attribute.of("mcp.meta", Object.class);

  public static ToolRequest of(Map<?, ?> params) {
    if (!(params.get("name") instanceof String name)) {
      throw McpException.invalidParams("tools/call needs the tool's \"name\".");
    }
    return new ToolRequest(name, params.get("arguments"));
  }

  @SuppressWarnings("unchecked") // The keys of a JSON object are strings.
  public Call.Builder newCall(Session session) {
    Call.Builder call = session.newCall(name).acknowledgeByHand();
    if (arguments instanceof String text) {
      return call.arguments(text);
    } else if (arguments instanceof Map<?, ?> fields) {
      return call.arguments((Map<String, ?>) fields);
    } else if (arguments == null) {
      return call;
    }
    throw McpException.invalidParams("\"arguments\" must be an object.");
  }

  /** Returns whether this is a {@code jobs wait} for endings, rather than for a line of output. */
  public boolean awaitsEndings() {
    return name.equals("jobs") && is("action", "wait") && argument("pattern") == null;
  }

  /**
   * Returns whether the model asked for the background. The host may still be the one to hand such
   * a call off, if the command is slow to start or waits for approval.
   */
  public boolean asksForBackground() {
    return is("run_in_background", "true") || (name.equals("process") && is("action", "start"));
  }

  public boolean isWatch() {
    return name.equals("jobs") && is("action", "watch");
  }

  /** Returns the jobs that a call of {@code jobs} names. None means all that are running. */
  public List<?> jobIds() {
    Object ids = argument("ids");
    return ids instanceof List<?> list ? list : ids == null ? List.of() : List.of(ids);
  }

  /** The host takes a value in any letter case, and in quotes. */
  private boolean is(String key, String value) {
    return String.valueOf(argument(key)).equalsIgnoreCase(value);
  }

  private @Nullable Object argument(String key) {
    return arguments instanceof Map<?, ?> fields ? fields.get(key) : null;
  }
}
