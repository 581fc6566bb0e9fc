package dev.simmer.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.reflect.Reflection;
import dev.simmer.host.Call;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.inbox.MemoryStore;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.sdk.ToolResult;
import dev.simmer.testkit.TestHost;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowStub;
import io.temporal.failure.ApplicationFailure;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import io.temporal.worker.WorkerFactory;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs against Temporal's development server, which is the {@code temporal} on the path. */
class TemporalPluginTest {
  private static final Set<String> STARTED = ConcurrentHashMap.newKeySet();

  private static Process server;
  private static String target;
  private static WorkflowClient client;
  private static WorkerFactory workers;

  /** A workflow that knows nothing of Simmer. */
  @WorkflowInterface
  public interface Refund {
    @WorkflowMethod
    Map<String, Object> refund(String order, int cents);

    @SignalMethod
    void settle();
  }

  public static class Refunds implements Refund {
    private boolean settled;

    @Override
    public Map<String, Object> refund(String order, int cents) {
      STARTED.add(Workflow.getInfo().getRunId());
      if (cents < 0) {
        throw ApplicationFailure.newNonRetryableFailure("The amount is negative", "Invalid");
      }
      Workflow.await(() -> settled);
      return Map.of(order, cents);
    }

    @Override
    public void settle() {
      settled = true;
    }
  }

  @RegisterExtension
  final TestHost host = withRefund(TestHost.of(new TemporalPlugin())).restartable();

  private static TestHost withRefund(TestHost host) {
    return host.systemClock()
        .setting("temporal.target", target)
        .setting("temporal.tools", List.of("refund"))
        .setting("temporal.refund.workflow", "Refund")
        .setting("temporal.refund.taskQueue", "payments")
        .setting("temporal.refund.description", "Refunds an order.")
        .setting("temporal.refund.parameters", List.of("order", "cents"))
        .setting(
            "temporal.refund.schema",
            "{\"type\":\"object\",\"properties\":{\"order\":{\"type\":\"string\"},\"cents\":{\"type\":\"integer\"}}}");
  }

  @BeforeAll
  static void startTemporal() throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    try {
      server =
          new ProcessBuilder(
                  "temporal",
                  "server",
                  "start-dev",
                  "--headless",
                  "--ip",
                  "127.0.0.1",
                  "--port",
                  "" + port)
              .redirectErrorStream(true)
              .redirectOutput(Path.of("target", "temporal.log").toFile())
              .start();
    } catch (IOException missing) {
      assumeTrue(System.getenv("CI") != null, "the command temporal is not installed");
      throw missing;
    }
    target = "127.0.0.1:" + port;
    client =
        WorkflowClient.newInstance(
            WorkflowServiceStubs.newServiceStubs(
                WorkflowServiceStubsOptions.newBuilder().setTarget(target).build()));
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(() -> client.listExecutions("").count() == 0);
    workers = WorkerFactory.newInstance(client);
    workers.newWorker("payments").registerWorkflowImplementationTypes(Refunds.class);
    workers.start();
  }

  @AfterAll
  static void stopTemporal() throws InterruptedException {
    if (workers != null) {
      workers.shutdownNow();
    }
    if (server != null) {
      server.destroyForcibly().waitFor();
    }
  }

  @BeforeEach
  void forgetEarlierRuns() {
    STARTED.clear();
  }

  private WorkflowStub awaitWorkflow() {
    host.awaitUntil(
        "the park",
        () -> !STARTED.isEmpty() && host.session().jobs().get(0).state() == JobState.PARKED);
    return client.newUntypedWorkflowStub(host.session().jobs().get(0).label());
  }

  @Test
  void workflowStartsOnceThoughItsHostsGoAndItsResultIsTheEnding() {
    host.call("refund", Map.of("order", "A7", "cents", 1250));
    WorkflowStub workflow = awaitWorkflow();

    host.restart();
    host.restart();
    workflow.signal("settle");

    assertThat(host.awaitEvent().text()).contains("{\"A7\":1250}");
    assertThat(STARTED).hasSize(1);
  }

  @Test
  void hostThatDiesRightAfterTheStartLeadsToNoSecondRun() {
    MemoryStore shared = InboxStore.inMemory();
    MemoryStore dying = shared.anotherHost("dying");
    AtomicInteger writes = new AtomicInteger();
    // The first write has the workflow's input. The host does not live to make another.
    InboxStore once =
        Reflection.newProxy(
            InboxStore.class,
            (proxy, method, arguments) -> {
              if (method.getName().equals("write") && writes.incrementAndGet() > 1) {
                throw new StoreException("The host is dead.");
              }
              return method.invoke(dying, arguments);
            });
    try (TestHost first =
            withRefund(TestHost.of(new TemporalPlugin()))
                .customize(builder -> builder.store(once));
        TestHost next =
            withRefund(TestHost.of(new TemporalPlugin()))
                .customize(builder -> builder.store(shared))) {
      first
          .mainSession(session -> session.id("s"))
          .call("refund", Map.of("order", "B1", "cents", 5));
      first.awaitUntil("the start", () -> !STARTED.isEmpty());
      String id = first.session().jobs().get(0).label();
      client.newUntypedWorkflowStub(id).signal("settle");
      dying.setGone(true);

      assertThat(next.mainSession(session -> session.id("s")).awaitEvent().text())
          .contains("{\"B1\":5}");
      assertThat(STARTED).hasSize(1);
    }
  }

  @Test
  void stopCancelsTheWorkflow() {
    Call call = host.call("refund", Map.of("order", "A8", "cents", 1));
    WorkflowStub workflow = awaitWorkflow();

    host.session().jobs().get(0).stop("ada");

    assertThat(host.await(call).text()).contains("told to cancel", "killed by ada");
    host.awaitUntil(
        "the cancellation",
        () ->
            workflow.describe().getStatus()
                == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_CANCELED);
  }

  @Test
  void failureGivesItsReason() {
    ToolResult result = host.run("refund", Map.of("order", "A9", "cents", -1));

    assertThat(result.isError()).isTrue();
    assertThat(result.text()).isEqualTo("The workflow did not complete: The amount is negative");
  }
}
