package dev.simmer.benchmarks.cost;

import dev.simmer.host.Host;
import dev.simmer.host.config.Configuration;
import dev.simmer.sdk.RefreshPolicy;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** A way of waiting: the host's settings, and what the agent does around it. */
enum Policy {
  POLL("poll10", "Poll every 10 s"),
  BLOCK("block", "Block"),
  FIXED_60("handOff60", "Hand off at 60 s"),
  FIXED_120("handOff120", "Hand off at 120 s"),
  FIXED_60_WARM("handOff60Refresh3", "Hand off at 60 s, up to 3 refreshes"),
  CALL_DEADLINE("handOff270", "Hand off 270 s into the call"),
  TURN_DEADLINE("turnDeadline", "Hand off at the turn's deadline"),
  PEER("blockRefresh", "pi: block, and refresh for an hour"),
  SIMMER("simmer", "Simmer: hand off, and keep warm"),
  SIMMER_KINDS("simmerKinds", "Simmer, on 40 kinds of command"),
  SIMMER_FORESEEN("simmerForeseen", "Simmer, if it has run before"),
  COMPANION("simmerCompanion", "Over MCP, with --keep-warm"),
  CLAUDE_CODE("simmerClaudeCode", "The same in Claude Code");

  static final int POLL_SECONDS = 10;

  private static final Duration PEERS_HORIZON = Duration.ofHours(1);

  /** Five cents, in input tokens at three dollars a million. */
  private static final double PEERS_LEAST_SAVING = 0.05 / 3e-6;

  final String key;
  final String title;

  Policy(String key, String title) {
    this.key = key;
    this.title = title;
  }

  Host.Builder host() {
    Host.Builder host = Host.builder().configuration(configuration());
    return switch (this) {
      case PEER ->
          host.waitPolicy(request -> Optional.empty()).refreshPolicy(Policy::peerRefreshes);
      case FIXED_60_WARM -> host.refreshPolicy(request -> true);
      default -> host;
    };
  }

  boolean isSimmer() {
    return key.startsWith("simmer");
  }

  /** Returns the call limit of the coding agent, if the host is behind an MCP server. */
  Optional<Duration> companionsCallLimit() {
    return switch (this) {
      case COMPANION -> Optional.of(Duration.ofMinutes(4));
      case CLAUDE_CODE -> Optional.of(Duration.ofSeconds(110));
      default -> Optional.empty();
    };
  }

  private Configuration configuration() {
    Configuration.Builder settings = Configuration.builder().environment(Map.of());
    Configuration.Builder chosen =
        switch (this) {
          case POLL -> fixed(settings, POLL_SECONDS).set("events.notify", "off");
          case BLOCK -> settings.set("promptCache.cacheAwareTimeouts", false);
          case FIXED_60 -> fixed(settings, 60);
          case FIXED_120 -> fixed(settings, 120);
          case FIXED_60_WARM -> fixed(settings, 60).set("promptCache.keepWarm.maxRefreshes", 3);
          default -> settings;
        };
    return chosen.build();
  }

  boolean keepsWarm() {
    return this == FIXED_60_WARM || this == PEER || (isSimmer() && companionsCallLimit().isEmpty());
  }

  /**
   * Returns whether the agent tells the host when each request starts. Only keeping warm and the
   * turn's deadline need that.
   */
  boolean reportsRequests() {
    return keepsWarm() || this == TURN_DEADLINE;
  }

  /** The peer refreshes at 90% of the lifetime, which for five minutes is Simmer's deadline too. */
  private static boolean peerRefreshes(RefreshPolicy.Request request) {
    double saving = request.missCost().orElseThrow() - request.refreshCost().orElseThrow();
    return saving >= PEERS_LEAST_SAVING && request.sinceLastRequest().compareTo(PEERS_HORIZON) <= 0;
  }

  private static Configuration.Builder fixed(Configuration.Builder settings, int seconds) {
    return settings.set("wait.policy", "fixed").set("wait.seconds", seconds);
  }
}
