package dev.simmer.terminal.internal.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/**
 * What a relay says when it starts.
 *
 * @param relay its identity
 * @param directory where the remote's command has left it
 * @param variables those of its variables that the host must know, or that the scripts disturb
 */
record FarSide(String relay, String directory, Map<String, String> variables) {
  static FarSide parse(String relay, String facts) {
    Map<String, String> variables = new HashMap<>();
    for (String fact : new String(Base64.getDecoder().decode(facts), UTF_8).split("\0", -1)) {
      int equals = fact.indexOf('=');
      if (equals > 0) {
        variables.put(fact.substring(0, equals), fact.substring(equals + 1));
      }
    }
    String directory = variables.remove("PWD");
    return new FarSide(relay, directory == null ? "/" : directory, Map.copyOf(variables));
  }
}
