package dev.simmer.mcpclient;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * One server of the file.
 *
 * @param offers whether the file leaves a tool of this name turned on
 */
record ServerEntry(String name, Address address, Predicate<String> offers) {
  /** How to reach a server. */
  sealed interface Address {}

  /** A program that speaks MCP on its standard input and output. */
  record Stdio(List<String> command, Path directory, Map<String, String> environment)
      implements Address {}

  /** An endpoint that speaks Streamable HTTP. */
  record Http(URI url, Map<String, String> headers) implements Address {}

  /** An entry with a mistake, which keeps no other server from working. */
  record Unusable(String mistake) implements Address {}
}
