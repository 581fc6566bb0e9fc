package dev.simmer.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A plugin for a jar. Its tool answers with the jar's greeting, once a file exists if told to. */
public final class GreetingPlugin implements ToolPlugin {
  record Arguments(@Nullable String after) {}

  @Override
  public void register(Registry registry) {
    String name = registry.settings("greeter").text("name").orElse("world");
    registry.addTool(
        ToolSpec.of("greet", "Greets.", Arguments.class),
        (arguments, job) -> {
          while (arguments.after() != null && Files.notExists(Path.of(arguments.after()))) {
            job.handOff();
            job.sleep(Duration.ofMillis(50));
          }
          try (InputStream greeting = GreetingPlugin.class.getResourceAsStream("/greeting.txt")) {
            return ToolResult.of(new String(greeting.readAllBytes(), UTF_8) + ", " + name);
          }
        });
  }
}
