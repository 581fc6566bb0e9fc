package dev.simmer.mcpclient;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the secrets in a list of servers, by the names and the forms that they come under. */
final class Credentials {
  private static final String SECRET_WORD =
      "token|secret|password|passwd|passphrase|authorization|cookie|credentials?"
          + "|(?:api|access|secret|private|license|account)[-_]?key"
          + "|(?<![a-z])(?:pass|pwd|pat|auth|sig)";

  /** Any key is a secret among variables and headers, but not in {@code --sort-key name}. */
  private static final Pattern SECRET_VARIABLE =
      Pattern.compile("(?i)(?:key|" + SECRET_WORD + ")$");

  private static final String SECRET_OPTION = "(?:" + SECRET_WORD + "|(?<![a-z][-_]?)key)";
  private static final Pattern SECRET_FLAG =
      Pattern.compile("(?i)^-[\\w.-]*?" + SECRET_OPTION + "$");

  /** As in a URL's query, a connection string, a header, JSON or a script for a shell. */
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?i)(?:--[\\w.-]*?%1$s +|%1$s[\"']? *[=:] *)[\"']?(?:(?:Bearer|Basic|Token) +)?([^\\s&;\"']+)"
              .formatted(SECRET_OPTION));

  private static final Pattern URL_USER = Pattern.compile("://([^\\s:/?#]*)(?::([^\\s/]*))?@");

  /** Masking a short value such as "root" everywhere would spoil any output that has that word. */
  private static final int SHORTEST_EVERYWHERE = 8;

  private static final int SHORTEST = 4;

  /** A URL's user that is this long, and has no password, is a token. */
  private static final int SHORTEST_TOKEN = 16;

  /** A switch, or the path of a file that holds the secret. */
  private static final Pattern NO_SECRET =
      Pattern.compile("(?i)true|false|none|(?:~|\\.\\.?)/.*|--.*");

  private final Set<String> values = new HashSet<>();

  /** Notes the value of a variable or a header. */
  void noteNamed(String name, String value) {
    if (SECRET_VARIABLE.matcher(name).find()) {
      add(value.replaceFirst("(?i)^(Bearer|Basic|Token) +", ""));
    }
  }

  /** Notes each argument that follows a flag such as {@code --token}. */
  void noteArguments(List<String> arguments) {
    for (int i = 1; i < arguments.size(); i++) {
      if (SECRET_FLAG.matcher(arguments.get(i - 1)).find()) {
        add(arguments.get(i));
      }
    }
  }

  /** Notes the secrets inside any value of the file. */
  void noteWithin(String text) {
    ASSIGNMENT.matcher(text).results().forEach(assignment -> addEncoded(assignment.group(1)));
    for (Matcher url = URL_USER.matcher(text); url.find(); ) {
      String user = url.group(1);
      String password = url.group(2);
      if (password == null || password.isEmpty()) {
        addEncoded(user.length() < SHORTEST_TOKEN ? "" : user);
      } else if (password.length() < SHORTEST_EVERYWHERE || password.equals(user)) {
        // The password may be a common word, but "user:password" is safe to mask everywhere.
        add(user + ":" + password);
        add(password.equals(user) ? "" : password);
      } else {
        addEncoded(password);
      }
    }
  }

  List<String> toMaskEverywhere() {
    return values.stream().filter(value -> value.length() >= SHORTEST_EVERYWHERE).toList();
  }

  /** Masks the short secrets too, in a server's failure, which is where it quotes its settings. */
  String maskAll(String failure) {
    String masked = failure;
    for (String value :
        values.stream().sorted(Comparator.comparingInt(String::length).reversed()).toList()) {
      masked = masked.replace(value, "[masked]");
    }
    return masked;
  }

  private void addEncoded(String value) {
    add(value);
    try {
      add(URLDecoder.decode(value.replace("+", "%2B"), UTF_8));
    } catch (IllegalArgumentException notEncoded) {
      // The value is not percent-encoded, so it has no second form to mask.
    }
  }

  private void add(String value) {
    if (value.length() >= SHORTEST && !NO_SECRET.matcher(value).matches()) {
      values.add(value);
    }
  }
}
