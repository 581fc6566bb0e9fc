package dev.simmer.mcp.internal.http;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toUnmodifiableSet;

import com.google.common.base.Ascii;
import java.util.Collection;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The web pages that may call the endpoint. A program that is no browser sends no origin. */
public record Origins(Set<String> listed) {
  private static final Pattern ORIGIN = Pattern.compile("[a-z][a-z0-9+.-]*://[^/?#*@\\s]+");
  private static final Pattern LOOPBACK =
      Pattern.compile("(localhost|127\\.0\\.0\\.1|\\[::1\\])(:\\d+)?");

  /** Takes origins as people write them, and refuses what no browser would send. */
  public static Origins of(Collection<String> origins) {
    return new Origins(origins.stream().map(Origins::asSent).collect(toUnmodifiableSet()));
  }

  /**
   * The server's own origin counts only on loopback, since a foreign page can point its own name at
   * this server.
   */
  boolean allow(@Nullable String origin, @Nullable String host) {
    return origin == null
        || listed.contains(Ascii.toLowerCase(origin))
        || (host != null && LOOPBACK.matcher(host).matches() && origin.equals("http://" + host));
  }

  private static String asSent(String written) {
    String origin =
        Ascii.toLowerCase(written.strip())
            .replaceFirst("/$", "")
            .replaceFirst("^(?:(http://.*):80|(https://.*):443)$", "$1$2");
    checkArgument(
        ORIGIN.matcher(origin).matches(),
        "\"%s\" is not an origin, such as https://app.example.com",
        written);
    return origin;
  }
}
