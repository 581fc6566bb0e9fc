package dev.simmer.examples.service;

import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolSpec;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Gives the agent a tool that waits for a webhook, and holds no thread meanwhile. */
@Component
record CiPlugin(PretendCiServer server) implements ToolPlugin {
  record Checks() {}

  @Override
  public void register(Registry registry) {
    registry.addTool(
        ToolSpec.builder("ci", "Runs the project's checks on the CI server.", Checks.class)
            .timing(checks -> Timing.standard().killAfter(Duration.ofHours(1)))
            .build(),
        (checks, job) -> {
          job.describe("Checks on the CI server");
          server.start(job.callback().url());
          job.handOff();
          return job.park();
        });
  }
}
