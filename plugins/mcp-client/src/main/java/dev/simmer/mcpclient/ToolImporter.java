package dev.simmer.mcpclient;

import static java.util.Objects.requireNonNullElse;

import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.slf4j.LoggerFactory;

/** Starts the servers, and registers a tool for each of theirs. */
final class ToolImporter {
  record NoArguments() {}

  private final Registry registry;
  private final Credentials credentials;
  private final ToolNames names = new ToolNames();

  ToolImporter(Registry registry, Credentials credentials) {
    this.registry = registry;
    this.credentials = credentials;
  }

  /** Starts all the servers at once, and returns when each has listed its tools or failed. */
  void offerToolsOf(List<ServerEntry> entries, Duration startLimit) {
    List<RemoteServer> servers =
        entries.stream().map(entry -> new RemoteServer(entry, credentials, startLimit)).toList();
    registry.onClose(() -> closeTogether(servers));
    Map<RemoteServer, CompletableFuture<List<RemoteTool>>> listings = new LinkedHashMap<>();
    servers.forEach(server -> listings.put(server, inBackground(server, server::tools)));
    listings.forEach(
        (server, listing) -> {
          try {
            listing.join().forEach(tool -> offer(server, tool));
          } catch (CompletionException e) {
            warn(String.valueOf(requireNonNullElse(e.getCause(), e).getMessage()));
            offerRetry(server);
          }
        });
  }

  private static <T> CompletableFuture<T> inBackground(RemoteServer server, Callable<T> work) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return work.call();
          } catch (Exception e) {
            throw new CompletionException(e);
          }
        },
        task -> Threads.start(server.name(), "start", task));
  }

  private static void closeTogether(List<RemoteServer> servers) {
    servers.stream()
        .map(
            server ->
                CompletableFuture.runAsync(
                    server::close, task -> Threads.start(server.name(), "close", task)))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private void offer(RemoteServer server, RemoteTool tool) {
    try {
      registry.addTool(
          tool.spec(names.claim(server.name(), tool.name())),
          (arguments, job) -> server.call(tool, arguments, job));
    } catch (RuntimeException invalidSchema) {
      warn(
          "A tool of the MCP server "
              + server.name()
              + " is left out: "
              + invalidSchema.getMessage());
    }
  }

  /**
   * Offers a tool that starts the server again and says what is wrong. It cannot call the server's
   * tools, since such calls would get past the hooks that know those tools by name.
   */
  private void offerRetry(RemoteServer server) {
    registry.addTool(
        ToolSpec.of(
            names.claim(server.name(), "start"),
            "The MCP server "
                + server.name()
                + " failed to start, so its tools are missing. This tries again and says why.",
            NoArguments.class),
        (arguments, job) ->
            ToolResult.of(
                "The MCP server "
                    + server.name()
                    + " works now. To get its "
                    + server.tools().size()
                    + " tools, ask the user to restart or reload Simmer."));
  }

  private static void warn(String problem) {
    LoggerFactory.getLogger(McpClientPlugin.class)
        .warn("{}", problem.replaceAll("\\p{Cntrl}+", " "));
  }
}
