package dev.simmer.mcpclient;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills the host's variables into a list of servers. */
final class Variables {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(?:env:)?(\\w+)(?::-([^}]*))?}");

  /** Like other MCP clients, we keep the rest of the host's environment from a server. */
  private static final List<String> INHERITED =
      List.of("HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "USER");

  private final Map<String, String> environment;
  private final Credentials credentials;

  Variables(Map<String, String> environment, Credentials credentials) {
    this.environment = environment;
    this.credentials = credentials;
  }

  /** Replaces each {@code ${NAME}}, or throws IllegalArgumentException if one is not set. */
  String expand(String text) {
    return REFERENCE.matcher(text).replaceAll(match -> Matcher.quoteReplacement(valueOf(match)));
  }

  private String valueOf(MatchResult reference) {
    String name = reference.group(1);
    String fallback = reference.group(2);
    String value = environment.get(name);
    if (fallback != null && (value == null || value.isEmpty())) {
      return fallback;
    }
    if (value == null) {
      throw new IllegalArgumentException("the variable " + name + " is not set");
    }
    credentials.noteNamed(name, value);
    return value;
  }

  String expandHome(String path) {
    return path.startsWith("~/")
        ? environment.getOrDefault("HOME", System.getProperty("user.home")) + path.substring(1)
        : path;
  }

  /** Returns the whole environment of a server whose entry sets the variables {@code own}. */
  Map<String, String> serverEnvironment(Map<String, String> own) {
    Map<String, String> whole = new HashMap<>(environment);
    whole.keySet().retainAll(INHERITED);
    whole.putAll(own);
    return whole;
  }
}
