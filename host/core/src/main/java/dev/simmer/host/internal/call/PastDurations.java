package dev.simmer.host.internal.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.Files;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ToolCall;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** How long commands last took on this host, by directory. It keeps those most recently used. */
public final class PastDurations {
  private static final int COMMANDS_KEPT = 1000;

  /** No longer text is a path, and splitting one into its names could fill the heap. */
  private static final int LONGEST_PATH = 4096;

  /** Keyed by a hash, since a command can be long and can hold a secret. */
  private final Map<HashCode, Duration> durations =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  synchronized Optional<Duration> of(HashCode command) {
    return Optional.ofNullable(durations.get(command));
  }

  synchronized void remember(HashCode command, Duration took) {
    durations.put(command, took);
    if (durations.size() > COMMANDS_KEPT) {
      durations.remove(durations.keySet().iterator().next());
    }
  }

  /** Identifies a call's commands, if it has any, with their directory and their user. */
  static Optional<HashCode> keyOf(ToolCall call) {
    if (call.commands().isEmpty()) {
      return Optional.empty();
    }
    String directory = call.context().directory().normalize().toString();
    if (call.arguments().get("cwd") instanceof String cwd && cwd.length() <= LONGEST_PATH) {
      directory = Files.simplifyPath(cwd.startsWith("/") ? cwd : directory + "/" + cwd);
    }
    String user = call.attribute(Attribute.USER).orElse("");
    String key = user + '\0' + directory + '\0' + String.join("\0", call.commands());
    return Optional.of(Hashing.farmHashFingerprint64().hashBytes(key.getBytes(UTF_8)));
  }
}
