package dev.simmer.sdk;

import java.io.IOException;
import java.util.List;

/**
 * Starts a program on another machine or in a container, where a session's commands are to run. The
 * terminal plugin starts a bash through it, and needs nothing more for terminals, stops and
 * reconnection.
 *
 * <pre>{@code
 * registry.addLauncher("box", (session, program) -> {
 *   List<String> line = new ArrayList<>(List.of("podman", "exec", "-i", boxOf(session)));
 *   line.addAll(program);
 *   return new ProcessBuilder(line).start();
 * });
 * }</pre>
 *
 * @see Registry#addLauncher
 * @since 0.3.0
 */
@FunctionalInterface
public interface RemoteLauncher {
  /**
   * Starts {@code program}, whose words need no quoting, with its three streams on pipes and no
   * terminal. The result may be a subclass of {@link Process} that wraps an API's streams.
   *
   * <p>This is called for the session's first command, after a connection has dropped or been idle,
   * and by a host that adopts a command. Each call for one session must reach the same place. It
   * may block, for example to create a container. If it throws, nothing is run.
   */
  Process start(ExtensionContext session, List<String> program) throws IOException;
}
