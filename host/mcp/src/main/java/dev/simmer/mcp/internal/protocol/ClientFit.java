package dev.simmer.mcp.internal.protocol;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Comparators;
import dev.simmer.host.Session;
import dev.simmer.mcp.internal.companion.Wakes;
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

  /** Proxies commonly cut a request that is silent for 60 s. */
  private static final Duration LONGEST_REMOTE_LIMIT = Duration.ofSeconds(50);

  private final Session session;
  private final SessionServer.Options options;
  private final Wakes wakes;
  private final List<String> experimental;
  private boolean cancelsAnsweredCalls;

  ClientFit(Session session, Wakes wakes, SessionServer.Options options) {
    this.session = session;
    this.wakes = wakes;
    this.options = options;
    experimental = options.experimental();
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
    return !wakes.arePromised();
  }

  /** Returns whether the client cancels every call once it has the result, which means nothing. */
  boolean cancelsAnsweredCalls() {
    return cancelsAnsweredCalls;
  }

  void meet(@Nullable Object clientInfo) {
    if (clientInfo instanceof Map<?, ?> info && info.get("name") instanceof String name) {
      cancelsAnsweredCalls = name.equals("opencode");
      if (name.equals("pi")) {
        wakes.neverKeepWarm();
      } else if (name.equals("claude-code")) {
        wakes.limitRefreshesInARow(() -> claudesStopHookCap() / 2);
      }
      Duration limit = CALL_LIMITS.get(name);
      if (options.fitCallLimit() && limit != null) {
        session
            .control()
            .limitCalls(options.remote() ? Comparators.min(limit, LONGEST_REMOTE_LIMIT) : limit);
      }
    }
  }

  /**
   * Returns how often in a row Claude Code lets a hook wake the model. After that a one-shot run
   * exits and its jobs die, so refreshes must leave enough wakes for real news.
   */
  private int claudesStopHookCap() {
    String cap =
        session
            .extensionContext()
            .childEnvironment()
            .getOrDefault("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP", "");
    return cap.equals("0")
        ? Integer.MAX_VALUE
        : cap.matches("\\d{1,9}") ? Integer.parseInt(cap) : 8;
  }

  String instructions(boolean clientHasTasks) {
    StringJoiner text = new StringJoiner("\n\n");
    text.add(PURPOSE + "\n" + Roots.announcement(session)).add(session.systemPrompt());
    if (offersTasks() && clientHasTasks) {
      text.add(TASKS);
    }
    return text.toString().strip();
  }
}
