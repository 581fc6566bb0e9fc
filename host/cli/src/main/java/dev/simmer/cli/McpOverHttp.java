package dev.simmer.cli;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.simmer.cli.http.EmbeddedServer;
import dev.simmer.cli.http.McpHttpPlugin;
import dev.simmer.host.Host;
import dev.simmer.mcp.McpServlet;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Runs {@code simmer mcp --http} until the process is told to end. */
record McpOverHttp(
    Console console,
    SessionOptions options,
    InetSocketAddress address,
    Optional<Duration> callLimit,
    Path directory) {
  /** A shorter token could be found by trying. */
  private static final int SHORTEST_TOKEN = 16;

  /** How long shutdown waits for open calls to be handed off, and for jobs that cannot move. */
  private static final Duration TIME_TO_DRAIN = Duration.ofSeconds(2);

  int serve() {
    // The settings are checked before a store is created.
    var unused = options.settings(console);
    McpHttpPlugin.Values settings = options.http();
    checkToken(settings.token());
    McpServlet.Builder builder = servlet(settings);
    try (Services services = Services.start(options, console)) {
      McpServlet servlet = builder.build(services.host());
      EmbeddedServer server = new EmbeddedServer(address, settings, servlet);
      services.beforeClose(
          () -> {
            drain(services.host());
            servlet.close();
            server.close();
          });
      announce(server.start());
      server.join();
      return ExitCode.OK;
    } catch (IOException e) {
      String cause = Throwables.getRootCause(e).getMessage();
      console.tell("Cannot listen on " + withPort(address.getPort()) + ": " + cause + ".");
      return ExitCode.FAILED;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return ExitCode.FAILED;
    }
  }

  private static void checkToken(String token) {
    String advice = " For example: export SIMMER_MCP_TOKEN=$(openssl rand -hex 32)";
    if (token.isEmpty()) {
      throw new UsageException(
          "--http needs the setting mcp.token, since whoever reaches the port could run commands."
              + advice);
    } else if (token.length() < SHORTEST_TOKEN || !token.matches("[!-~]+")) {
      throw new UsageException(
          "mcp.token must be %d or more ASCII characters, with no spaces.%s"
              .formatted(SHORTEST_TOKEN, advice));
    }
  }

  private McpServlet.Builder servlet(McpHttpPlugin.Values settings) {
    McpServlet.Builder servlet =
        McpServlet.builder()
            .sessions(settings.sessions())
            .calls(settings.calls())
            .requestsPerSecond(settings.requestsPerSecond())
            .customizer(
                (user, session) -> options.model().ifPresent(session.directory(directory)::model));
    callLimit.ifPresent(servlet::callLimit);
    try {
      return servlet.origins(settings.origins());
    } catch (IllegalArgumentException e) {
      throw new UsageException("mcp.origins: " + e.getMessage() + ".");
    }
  }

  private void announce(int port) {
    console.tell("Serving MCP at http://" + withPort(port) + EmbeddedServer.PATH);
    if (!address.getAddress().isLoopbackAddress()) {
      console.tell("The token crosses the network in the clear, unless a proxy adds TLS.");
    }
  }

  private HostAndPort withPort(int port) {
    return HostAndPort.fromParts(address.getHostString(), port);
  }

  private static void drain(Host host) {
    try {
      var unused = host.drain(TIME_TO_DRAIN);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
