package dev.simmer.benchmarks.parked;

import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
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
import java.net.Socket;
import java.time.Duration;

/** The same waits on Temporal's development server, as workflows that each take one signal. */
public final class Temporal {
  /** A workflow that waits. */
  @WorkflowInterface
  public interface Waits {
    @WorkflowMethod
    void await();

    @SignalMethod
    void signal(String text);
  }

  /** The workflow's code. */
  public static final class Receiver implements Waits {
    private String signal = "";

    @Override
    public void await() {
      System.out.println("waiting");
      Workflow.await(() -> !signal.isEmpty());
      Resumes.report(signal);
    }

    @Override
    public void signal(String text) {
      signal = text;
    }
  }

  private Temporal() {}

  /** Starts the worker, given the server's address and the number of waits. */
  public static void main(String[] args) {
    WorkflowClient client = connect(args[0]);
    WorkerFactory workers = WorkerFactory.newInstance(client);
    workers.newWorker("parked").registerWorkflowImplementationTypes(Receiver.class);
    workers.start();
    for (int i = 0; i < Integer.parseInt(args[1]); i++) {
      client
          .newUntypedWorkflowStub(
              "Waits",
              WorkflowOptions.newBuilder()
                  .setTaskQueue("parked")
                  .setWorkflowId("wait-" + i)
                  .build())
          .start();
    }
    Worker.serve(line -> {});
  }

  static double resumeMedianMs(Latency latency) throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Process server =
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
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      awaitListening(server, port);
      WorkflowClient client = connect("127.0.0.1:" + port);
      try (Worker worker = new Worker(Temporal.class, "127.0.0.1:" + port, "" + latency.waits())) {
        latency.awaitAllWaiting(worker);
        return latency.medianMs(
            worker,
            i -> client.newUntypedWorkflowStub("wait-" + i).signal("signal", Resumes.signal(i)));
      } finally {
        client.getWorkflowServiceStubs().shutdownNow();
      }
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  /** Temporal's client gives up on a server that takes more than a few seconds to start. */
  private static void awaitListening(Process server, int port) throws InterruptedException {
    while (server.isAlive()) {
      try {
        new Socket(InetAddress.getLoopbackAddress(), port).close();
        return;
      } catch (IOException notYet) {
        Thread.sleep(100);
      }
    }
  }

  private static WorkflowClient connect(String target) {
    return WorkflowClient.newInstance(
        WorkflowServiceStubs.newConnectedServiceStubs(
            WorkflowServiceStubsOptions.newBuilder().setTarget(target).build(),
            Duration.ofMinutes(1)));
  }
}
