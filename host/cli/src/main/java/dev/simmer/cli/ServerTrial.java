package dev.simmer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.simmer.cli.setup.Application;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Starts a server as an application would, and asks for its tools. */
final class ServerTrial {
  private static final long PATIENCE_SECONDS = 120;
  private static final String REQUEST =
      """
      {"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}
      """;

  private ServerTrial() {}

  static int countTools(
      Path launcher, Application application, List<String> options, Console console)
      throws IOException, InterruptedException {
    Path errors = Files.createTempFile("simmer-doctor", null);
    try {
      ProcessBuilder builder =
          new ProcessBuilder(launcher.toString(), "mcp", "--app", application.toString())
              .redirectError(errors.toFile());
      builder.command().addAll(options);
      builder.environment().clear();
      builder.environment().putAll(console.environment());
      JsonNode tools = new ObjectMapper().readTree(reply(builder.start())).at("/result/tools");
      if (!tools.isArray()) {
        throw new UsageException("Its server does not start. " + Files.readString(errors));
      }
      return tools.size();
    } finally {
      Files.delete(errors);
    }
  }

  private static String reply(Process server) throws InterruptedException {
    CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS)
        .execute(server::destroyForcibly);
    try (var requests = server.outputWriter(UTF_8)) {
      requests.append(REQUEST).flush();
      return String.valueOf(server.inputReader(UTF_8).readLine());
    } catch (IOException exitedAtOnce) {
      return "";
    } finally {
      server.waitFor();
    }
  }
}
