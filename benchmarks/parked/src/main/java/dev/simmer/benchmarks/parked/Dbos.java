package dev.simmer.benchmarks.parked;

import dev.dbos.transact.DBOS;
import dev.dbos.transact.DBOSClient;
import dev.dbos.transact.StartWorkflowOptions;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.workflow.Workflow;
import java.time.Duration;

/** The same waits on DBOS, as workflows that each receive one message. */
public final class Dbos {
  private static final String TOPIC = "signal";

  /** A workflow that waits. */
  public interface Waits {
    void await();
  }

  /** The workflow's code. */
  public record Receiver(DBOS dbos) implements Waits {
    @Override
    @Workflow
    public void await() {
      System.out.println("waiting");
      dbos.<String>recv(TOPIC, Duration.ofHours(1)).ifPresent(Resumes::report);
    }
  }

  private Dbos() {}

  /** Starts the worker, given the database's URL, user and password, and the number of waits. */
  public static void main(String[] args) {
    DBOS dbos =
        new DBOS(
            DBOSConfig.defaults("parked")
                .withDatabaseUrl(args[0])
                .withDbUser(args[1])
                .withDbPassword(args[2]));
    Waits waits = dbos.registerProxy(Waits.class, new Receiver(dbos));
    dbos.launch();
    for (int i = 0; i < Integer.parseInt(args[3]); i++) {
      dbos.startWorkflow(() -> waits.await(), new StartWorkflowOptions("wait-" + i));
    }
    Worker.serve(line -> {});
  }

  static double resumeMedianMs(Database database, Latency latency) throws Exception {
    String[] login = database.urlUserAndPassword();
    try (Worker worker =
        new Worker(Dbos.class, login[0], login[1], login[2], "" + latency.waits())) {
      latency.awaitAllWaiting(worker);
      try (DBOSClient client = new DBOSClient(login[0], login[1], login[2])) {
        return latency.medianMs(
            worker, i -> client.send("wait-" + i, Resumes.signal(i), TOPIC, "signal-" + i));
      }
    }
  }
}
