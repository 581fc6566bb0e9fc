package dev.simmer.examples.ci;

import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolSpec.Trait;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says who may build, and which builds a person must approve. */
final class HouseRules implements ToolHook {
  /** A hook sees the calls of every plugin, and a tool's traits say what kind of tool it is. */
  @Override
  public void check(ToolCall call) {
    if (!call.has(Trait.CLOSED_WORLD)
        && call.attribute(Attribute.USER).equals(Optional.of("guest"))) {
      throw new ToolException("A guest may not use tools that reach other systems.");
    }
  }

  /** The host has already checked the arguments, and spelt each choice as the schema does. */
  @Override
  public Optional<String> question(ToolCall call) {
    boolean deploys =
        call.tool().equals(CiPlugin.BUILD)
            && call.arguments().get("steps") instanceof List<?> steps
            && steps.stream()
                .anyMatch(
                    step -> step instanceof Map<?, ?> map && "deploy".equals(map.get("kind")));
    return deploys ? Optional.of("This build deploys.") : Optional.empty();
  }

  @Override
  public boolean needsAnotherApprover(ToolCall call) {
    return true;
  }
}
