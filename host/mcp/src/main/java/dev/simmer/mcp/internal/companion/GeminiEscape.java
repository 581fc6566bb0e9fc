package dev.simmer.mcp.internal.companion;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.simmer.host.time.HostClock;
import dev.simmer.mcp.internal.transport.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that the user of Gemini CLI has pressed Escape during one call. Gemini CLI sends no
 * cancellation and runs no hook then. Its only sign is a line in the conversation's transcript,
 * whose path a hook has passed on before the call.
 */
final class GeminiEscape {
  private static final Logger LOG = LoggerFactory.getLogger(GeminiEscape.class);
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(250);

  private final HostClock clock;
  private final Path transcript;
  private final String tool;
  private final Instant calledAt;
  private final CompletableFuture<Boolean> pressed = new CompletableFuture<>();
  private long bytesRead;

  private GeminiEscape(HostClock clock, Path transcript, String tool) throws IOException {
    this.clock = clock;
    this.transcript = transcript;
    this.tool = tool;
    calledAt = clock.instant();
    bytesRead = Files.size(transcript);
  }

  /**
   * Returns a future that completes if the call that has just arrived is cancelled. Cancel the
   * future to stop looking.
   *
   * @param hookInput the file in which the hook leaves its input. It is empty under other clients
   */
  static CompletableFuture<Boolean> watch(HostClock clock, Path hookInput, String tool) {
    try {
      if (Files.size(hookInput) > 0) {
        JsonNode input = Json.mapper().readTree(hookInput.toFile());
        var escape = new GeminiEscape(clock, Path.of(input.path("transcript_path").asText()), tool);
        clock.schedule(CHECK_INTERVAL, escape::check);
        return escape.pressed;
      }
    } catch (IOException | InvalidPathException e) {
      LOG.debug("Escape will not stop this call", e);
    }
    return new CompletableFuture<>();
  }

  private void check() {
    if (pressed.isDone()) {
      return;
    }
    try {
      for (String line : newLines().lines().toList()) {
        if (Json.mapper().readTree(line).path("toolCalls").valueStream().anyMatch(this::cancels)) {
          pressed.complete(true);
        }
      }
      clock.schedule(CHECK_INTERVAL, this::check);
    } catch (IOException | DateTimeParseException e) {
      LOG.debug("Escape will not stop this call", e);
    }
  }

  /** Returns nothing until the last line is whole. */
  private String newLines() throws IOException {
    try (InputStream in = Files.newInputStream(transcript)) {
      in.skipNBytes(bytesRead);
      byte[] added = in.readAllBytes();
      if (added.length == 0 || added[added.length - 1] != '\n') {
        return "";
      }
      bytesRead += added.length;
      return new String(added, UTF_8);
    }
  }

  /** A message is written again whenever it changes, so an old cancellation can come twice. */
  private boolean cancels(JsonNode call) {
    return call.path("status").asText().equals("cancelled")
        && call.path("name").asText().equals("mcp_simmer_" + tool)
        && Instant.parse(call.path("timestamp").asText()).isAfter(calledAt);
  }
}
