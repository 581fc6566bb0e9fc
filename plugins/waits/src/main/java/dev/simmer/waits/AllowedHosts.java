package dev.simmer.waits;

import dev.simmer.sdk.Settings;
import dev.simmer.sdk.ToolException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The hosts that a model may have Simmer ask. An entry is a name or an address, with a port if only
 * that one is allowed. {@code *.example.com} stands for every name under {@code example.com}.
 */
record AllowedHosts(List<String> entries) {
  private static final Pattern ENTRY =
      Pattern.compile("((\\*\\.)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?|\\[[0-9a-f:.]+\\])(:\\d{1,5})?");

  static AllowedHosts from(Settings settings) {
    List<String> entries =
        settings.texts("hosts").stream()
            .map(entry -> entry.strip().toLowerCase(Locale.ROOT))
            .toList();
    if (!entries.stream().allMatch(entry -> ENTRY.matcher(entry).matches())) {
      throw settings.invalid(
          "hosts",
          "must list hosts and no URLs, such as ci.example.com, *.example.com or localhost:8080");
    }
    return new AllowedHosts(entries);
  }

  /** Returns the URL, or refuses the call unless it is on an allowed host. */
  URI check(String url) {
    try {
      return check(new URI(url.strip()));
    } catch (URISyntaxException e) {
      throw new ToolException("That is not a URL: " + e.getMessage(), e);
    }
  }

  URI check(URI url) {
    String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
    if (!List.of("http", "https").contains(scheme)
        || url.getHost() == null
        || url.getUserInfo() != null) {
      throw new ToolException("Only an http or https URL with a host and no login can be awaited.");
    }
    String host = url.getHost().toLowerCase(Locale.ROOT);
    int defaultPort = scheme.equals("http") ? 80 : 443;
    String withPort = host + ":" + (url.getPort() < 0 ? defaultPort : url.getPort());
    if (entries.stream().noneMatch(entry -> matches(entry, host) || matches(entry, withPort))) {
      throw new ToolException(
          "%s was not asked, as it is not in waits.hosts: %s."
              .formatted(withPort, String.join(", ", entries)));
    }
    return url;
  }

  private static boolean matches(String entry, String host) {
    return entry.startsWith("*.") ? host.endsWith(entry.substring(1)) : host.equals(entry);
  }
}
