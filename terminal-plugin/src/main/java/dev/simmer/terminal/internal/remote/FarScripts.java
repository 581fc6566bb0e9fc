package dev.simmer.terminal.internal.remote;

import static dev.simmer.terminal.internal.engine.Prelude.quote;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.simmer.terminal.internal.engine.BundledScript;
import java.time.Duration;
import java.util.List;

/** The scripts that run on a remote, and the numbers on which they and the host must agree. */
final class FarScripts {
  /** One bare word, because ssh has a shell read its arguments again and podman does not. */
  static final List<String> PROGRAM = List.of("bash");

  static final int SEGMENT_BYTES = 256 * 1024;
  static final int KEPT_SEGMENTS = 128;

  /** After this much silence, the far side takes a connection for dead. */
  static final Duration LEASE = Duration.ofSeconds(20);

  private static final String CONSTANTS =
      "segment_bytes=%s kept_segments=%s lease=%s\n"
          .formatted(SEGMENT_BYTES, KEPT_SEGMENTS, centiseconds(LEASE));

  private static final String KEEPER =
      CONSTANTS
          + assignment("leader_script", script("remote/report.sh", "engine/leader.sh"))
          + script(
              "remote/processes.sh", "remote/activity.sh", "remote/streams.sh", "remote/keeper.sh");

  private static final String RELAY =
      CONSTANTS
          + assignment("keeper_script", KEEPER)
          + script("remote/processes.sh", "remote/relay.sh");

  private static final String BOOTSTRAP =
      """
      [[ -t 0 ]] && echo 'It must not ask for a terminal, as -t does.' && exit 2; \
      read -rN %s SIMMER_OWN_SCRIPT && export SIMMER_OWN_SCRIPT && \
      exec "$BASH" --norc -p -c 'eval "$SIMMER_OWN_SCRIPT"' "$BASH"; exit
      """;

  private FarScripts() {}

  /**
   * Returns the input that turns {@link #PROGRAM} into a relay.
   *
   * @param predecessor the relay of the last connection, which the new one ends
   */
  static byte[] bootstrap(String predecessor) {
    String relay = assignment("predecessor", predecessor) + RELAY;
    return (BOOTSTRAP.formatted(relay.length()) + relay).getBytes(US_ASCII);
  }

  static long centiseconds(Duration time) {
    return time.toMillis() / 10;
  }

  private static String script(String... resources) {
    return new BundledScript(resources).text().replaceAll("(?m)^ *#.*\n", "");
  }

  private static String assignment(String name, String value) {
    return name + "=" + quote(value) + "\n";
  }
}
