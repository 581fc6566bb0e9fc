package dev.simmer.examples.ci;

import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.ToolResult;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;

/** Starts builds on the CI server. Each is a parked job, until the server calls back. */
record Builds(Function<ExtensionContext, Login> logins) {
  ToolResult start(Pipeline pipeline, Job job) throws IOException, InterruptedException {
    Login login = logins.apply(job.context());
    // The provider's id for the call lets a person find the conversation from the build.
    String cause = job.call().id().orElse(job.id());
    Map<String, Object> order =
        Map.of("pipeline", pipeline, "cause", cause, "webhook", job.callback().url());
    String number = login.server.post("builds", login.ticket(), order).path("number").asText();
    job.describe("build " + number + " of " + pipeline.branch());
    job.checkpoint(Map.of("build", number));
    return job.park();
  }

  /** Runs, on any host, when the server has called back or the job is stopped. */
  ToolResult resume(Map<String, String> saved, Job job) throws IOException, InterruptedException {
    Login login = logins.apply(job.context());
    String number = saved.get("build");
    if (job.isStopping()) {
      login.server.delete("builds/" + number, login.ticket());
      return ToolResult.of("");
    } else if (job.callbackBody().isEmpty()) {
      return job.park(); // The last host died just before it parked the job.
    } else if (job.callbackBody().get().equals("passed")) {
      return ToolResult.of("Build " + number + " passed.");
    }
    byte[] screenshot = login.server.download("builds/" + number + "/screenshot", login.ticket());
    return ToolResult.error("Build " + number + " failed.")
        .withAttachment("failure.png", "image/png", screenshot);
  }
}
