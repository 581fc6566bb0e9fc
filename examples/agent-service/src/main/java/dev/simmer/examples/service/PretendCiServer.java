package dev.simmer.examples.service;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import org.springframework.web.util.UriComponentsBuilder;

/**
 * Stands in for another system, which posts to a webhook ten seconds after it was asked to. It
 * keeps the webhooks in files, since a real one would not forget them when this service restarts.
 */
@Component
@EnableScheduling
final class PretendCiServer {
  private static final Logger LOG = LoggerFactory.getLogger(PretendCiServer.class);
  private static final Duration RUN_TIME = Duration.ofSeconds(10);

  private final Path runs;
  private final Environment environment;

  PretendCiServer(@Value("${service.directory}") String directory, Environment environment)
      throws IOException {
    runs = Files.createDirectories(Path.of(directory, "ci"));
    this.environment = environment;
  }

  void start(String webhook) throws IOException {
    Files.writeString(runs.resolve(UUID.randomUUID().toString()), webhook);
  }

  @Scheduled(fixedDelay = 1000)
  void reportFinishedRuns() throws IOException {
    try (Stream<Path> files = Files.list(runs)) {
      for (Path run : files.toList()) {
        if (Files.getLastModifiedTime(run).toInstant().plus(RUN_TIME).isBefore(Instant.now())) {
          report(run);
        }
      }
    }
  }

  private void report(Path run) throws IOException {
    // The service may have been started on any free port, or on another one since.
    String port = environment.getProperty("local.server.port");
    var webhook = UriComponentsBuilder.fromUriString(Files.readString(run)).port(port).build();
    try {
      boolean tryAgain =
          RestClient.create()
              .post()
              .uri(webhook.toUri())
              .body("All 128 checks passed.")
              .exchangeForRequiredValue(
                  (request, answer) -> answer.getStatusCode().is5xxServerError());
      if (!tryAgain) {
        Files.deleteIfExists(run);
      }
    } catch (RestClientException e) {
      LOG.debug("The service did not take a webhook, which will be posted again");
    }
  }
}
