package dev.simmer.mcp.internal.protocol;

import static java.util.stream.Collectors.toMap;

import dev.simmer.host.Session;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Suits the session's call limit and the server's instructions to the client that is calling. */
final class ClientFit {
  /** Some clients show the model only this line until it asks for more. */
  private static final String PURPOSE =
      "Runs shell commands and other slow tools, such as builds and tests, without killing or"
          + " polling them: long work goes on in the background, and its result comes once.";

  private static final String TASKS =
      "If your application turns a slow call into a task, the result comes by itself. Do not use"
          + " `jobs` to wait for it. `jobs` with the action `list` gives the job's id.";

  /** By the {@code clientInfo.name} of each client. Any other keeps the session's own limit. */
  private static final Map<String, Duration> CALL_LIMITS =
      Map.of(
          // It moves a call to the background at 120 s, where the model cannot see the job.
          "claude-code", Duration.ofSeconds(110),
          // It calls tools from a script, which the model has to poll after 30 s.
          "codex-mcp-client", Duration.ofSeconds(25),
          // These wait longer, so the limit only has to keep a five-minute cache alive.
          "gemini-cli-mcp-client", Duration.ofSeconds(240),
          "opencode", Duration.ofSeconds(240),
          "pi", Duration.ofSeconds(240));

  private final Session session;
  private final boolean choosesCallLimit;
  private final boolean offersTasks;
  private final List<String> experimental;
  private boolean cancelsAnsweredCalls;

  ClientFit(
      Session session, boolean choosesCallLimit, boolean offersTasks, List<String> experimental) {
    this.experimental = experimental;
    this.session = session;
    this.choosesCallLimit = choosesCallLimit;
    this.offersTasks = offersTasks;
  }

  /**
   * Returns the capabilities that every version of the protocol has, in a map that may be added to.
   */
  Map<String, Object> capabilities() {
    Map<String, Object> capabilities = new LinkedHashMap<>(Map.of("tools", Map.of()));
    if (!experimental.isEmpty()) {
      capabilities.put(
          "experimental", experimental.stream().collect(toMap(name -> name, name -> Map.of())));
    }
    return capabilities;
  }

  boolean offersTasks() {
    return offersTasks;
  }

  /** Returns whether the client cancels every call once it has the result, which means nothing. */
  boolean cancelsAnsweredCalls() {
    return cancelsAnsweredCalls;
  }

  void meet(@Nullable Object clientInfo) {
    if (clientInfo instanceof Map<?, ?> info && info.get("name") instanceof String name) {
      cancelsAnsweredCalls = name.equals("opencode");
      Duration limit = CALL_LIMITS.get(name);
      if (choosesCallLimit && limit != null) {
        session.limitCalls(limit);
      }
    }
  }

  String instructions(boolean clientHasTasks) {
    StringJoiner text = new StringJoiner("\n\n");
    text.add(PURPOSE + "\n" + Roots.announcement(session)).add(session.systemPrompt());
    if (offersTasks && clientHasTasks) {
      text.add(TASKS);
    }
    return text.toString().strip();
  }
}
