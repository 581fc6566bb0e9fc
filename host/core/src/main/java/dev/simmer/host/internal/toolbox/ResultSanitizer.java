package dev.simmer.host.internal.toolbox;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.internal.output.cleaning.ModelText;
import dev.simmer.host.internal.output.masking.MaskedLogger;
import dev.simmer.host.internal.settings.HostSettings.Limits;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolResult;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The one way out for a call's texts: cleaned, masked and filtered by the hooks. The model's text
 * is also cut to size, but a detail, which a program parses, never is.
 */
public record ResultSanitizer(Toolbox toolbox, ToolCall call, Supplier<Limits> limits) {
  private static final Logger LOG = MaskedLogger.of(ResultSanitizer.class);
  private static final int DEEPEST_COUNTED = 16;

  public ToolResult prepare(ToolResult raw) {
    return withOnlyStatus(raw, text(raw.text()))
        .withDetails(details(raw.details()))
        .withAttachments(raw.attachments());
  }

  /** Returns a result with this text, which fails or exits as {@code raw} does. */
  static ToolResult withOnlyStatus(ToolResult raw, String text) {
    ToolResult result = raw.isError() ? ToolResult.error(text) : ToolResult.of(text);
    return raw.exitCode().isPresent() ? result.withExitCode(raw.exitCode().getAsInt()) : result;
  }

  /** Returns the result, or an error in its place if a detail is too large to pass on whole. */
  public ToolResult withinLimit(ToolResult returned) {
    int limit = limits.get().messageBytes();
    for (Map.Entry<String, Object> detail : returned.details().entrySet()) {
      if (size(detail.getValue(), 0) > limit) {
        return ToolResult.error(
            "%s ran, but its detail %s is over the limit of %s characters (limits.messageBytes). It said: %s"
                .formatted(call.tool(), detail.getKey(), limit, returned.text()));
      }
    }
    return returned;
  }

  /** Counts a detail's characters. One that holds itself is left out when it is copied. */
  private static long size(@Nullable Object value, int depth) {
    if (value instanceof Map<?, ?> map) {
      return size(map.values(), depth);
    } else if (value instanceof Collection<?> items) {
      return depth == DEEPEST_COUNTED
          ? 0
          : items.stream().mapToLong(item -> size(item, depth + 1)).sum();
    }
    return value instanceof CharSequence text ? text.length() : 1;
  }

  public String text(String raw) {
    return ModelText.cut(uncut(raw), limits.get().resultChars());
  }

  String uncut(String raw) {
    return filtered(ModelText.clean(raw));
  }

  String filtered(String raw) {
    String text = toolbox.secrets().mask(raw);
    try {
      for (ToolHook hook : toolbox.generation().hooks()) {
        text = requireNonNull(filter(hook, text));
      }
    } catch (Throwable e) {
      LOG.warn("A hook failed to filter a text of {}", call.tool(), e);
      return "[Withheld, because a plugin failed to filter this text.]";
    }
    return text;
  }

  private String filter(ToolHook hook, String text) {
    return ContextLoader.call(hook, () -> hook.filter(call, text));
  }

  /** Leaves out a detail that cannot be copied, such as a list that holds itself. */
  public Map<String, Object> details(Map<String, ?> raw) {
    Map<String, Object> details = new LinkedHashMap<>();
    raw.forEach(
        (name, value) -> {
          try {
            details.putAll(fields(Collections.singletonMap(name, value)));
          } catch (Throwable e) {
            LOG.warn("The detail {} of {} is left out: {}", name, call.tool(), e.toString());
          }
        });
    return details;
  }

  /** Copies details into plain JSON values, which also lets go of any plugin's objects. */
  private Map<String, Object> fields(Map<?, ?> raw) {
    Map<String, Object> fields = new LinkedHashMap<>();
    raw.forEach(
        (key, value) -> {
          String name = String.valueOf(key);
          if (value instanceof String text && isIdentifier(name)) {
            fields.put(name, toolbox.secrets().mask(text));
          } else if (value != null) {
            fields.put(name, value(value));
          }
        });
    return Collections.unmodifiableMap(fields);
  }

  private Object value(Object raw) {
    if (raw instanceof Map<?, ?> map) {
      return fields(map);
    } else if (raw instanceof Collection<?> items) {
      return items.stream().filter(Objects::nonNull).map(this::value).toList();
    }
    boolean plain =
        raw instanceof Boolean || (raw instanceof Number n && Double.isFinite(n.doubleValue()));
    return plain ? raw : uncut(raw.toString());
  }

  private static boolean isIdentifier(String name) {
    return name.equals("status") || name.equals("id") || name.endsWith("_id");
  }
}
