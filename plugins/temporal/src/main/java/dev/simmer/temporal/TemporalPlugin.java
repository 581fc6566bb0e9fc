package dev.simmer.temporal;

import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Settings;
import dev.simmer.sdk.ToolPlugin;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.serviceclient.RpcRetryOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.util.List;
import java.util.Optional;
import org.pf4j.Extension;

/**
 * Offers each Temporal workflow that {@code temporal.tools} names as a tool. A call starts the
 * workflow once and parks its job. The workflow's result is the job's, and a stop cancels it.
 *
 * @since 0.3.0
 */
@Extension
public final class TemporalPlugin implements ToolPlugin {
  /** Creates the plugin, which takes everything from the settings. */
  public TemporalPlugin() {}

  @Override
  public void register(Registry registry) {
    Settings settings = registry.settings("temporal");
    String target = settings.text("target").orElse("127.0.0.1:7233");
    String namespace = settings.text("namespace").orElse("default");
    Optional<String> apiKey = settings.secret("apiKey");
    boolean tls = settings.flag("tls", apiKey.isPresent());
    List<WorkflowSpec> workflows =
        settings.texts("tools").stream().map(name -> WorkflowSpec.from(settings, name)).toList();
    if (workflows.isEmpty()) {
      return;
    }
    WorkflowServiceStubsOptions.Builder options =
        WorkflowServiceStubsOptions.newBuilder().setTarget(target).setEnableHttps(tls);
    apiKey.ifPresent(key -> options.addApiKey(() -> key));
    // Two attempts are enough, because a job whose request fails is parked and asks again.
    options.setRpcRetryOptions(
        RpcRetryOptions.newBuilder().setMaximumAttempts(2).validateBuildWithDefaults());
    WorkflowServiceStubs service = WorkflowServiceStubs.newServiceStubs(options.build());
    registry.onClose(service::shutdownNow);
    WorkflowClient client =
        WorkflowClient.newInstance(
            service, WorkflowClientOptions.newBuilder().setNamespace(namespace).build());
    workflows.forEach(workflow -> new WorkflowTool(client, workflow).addTo(registry));
  }
}
