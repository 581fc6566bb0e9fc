package dev.simmer.host.internal.call;

import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.toolbox.ContextLoader;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolResult;
import java.util.Map;

/** A tool or its resumer, with its arguments bound. */
@FunctionalInterface
interface Work {
  ToolResult run(Job job) throws Exception;

  /** Returns the resumer of a tool that is known to have one. */
  static Work resumerOf(TrackedJob job, Toolbox toolbox) {
    Tool<Map<String, String>> resumer = toolbox.generation().resumer(job.tool()).orElseThrow();
    Map<String, String> saved = job.resumePoint().checkpoint().orElse(Map.of());
    return running -> ContextLoader.call(resumer, () -> resumer.run(saved, running));
  }
}
