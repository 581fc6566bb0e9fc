package dev.simmer.guard;

import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.util.List;
import java.util.Optional;

/**
 * A stranger's tool, which the guard knows only by what it declares. It adds each call to a list.
 */
record RemoteTool(List<Arguments> ran) implements ToolPlugin {
  record Arguments(Optional<String> script, Optional<String> typed, Optional<String> note) {}

  @Override
  public void register(Registry registry) {
    registry.addTool(
        ToolSpec.builder("remote", "Runs a script.", Arguments.class)
            .command("script")
            .input("typed")
            .build(),
        (arguments, job) -> {
          ran.add(arguments);
          return ToolResult.of("done");
        });
  }
}
