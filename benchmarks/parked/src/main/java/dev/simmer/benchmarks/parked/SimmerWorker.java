package dev.simmer.benchmarks.parked;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.store.JdbcStore;
import dev.simmer.waits.WaitsPlugin;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A host that opens each session that has mail, and releases it once it has nothing to do. */
final class SimmerWorker {
  record NoArguments() {}

  private final Host host;

  private SimmerWorker(JdbcStore store) {
    host =
        Host.builder()
            .configuration(Configuration.builder().set("waits.enabled", true).build())
            .store(store)
            .plugin(new WaitsPlugin())
            .plugin(SimmerWorker::addTool)
            .build();
    host.onMail(this::wake);
  }

  public static void main(String[] args) {
    SimmerWorker worker =
        new SimmerWorker(JdbcStore.builder(args[0]).logDirectory(Path.of(args[1])).open());
    Worker.serve(worker::obey);
  }

  private static void addTool(Registry registry) {
    registry.addTool(
        ToolSpec.of("build", "Waits for a callback.", NoArguments.class),
        (none, job) -> {
          System.out.println("token " + job.callback().token());
          job.checkpoint(Map.of());
          return job.park();
        });
    registry.addResumer(
        "build",
        (saved, job) -> {
          job.callbackBody().ifPresent(Resumes::report);
          return job.callbackBody().map(ToolResult::of).orElseGet(job::park);
        });
  }

  private void obey(String command) {
    List<String> words = List.of(command.split(" ", -1));
    String answer =
        switch (words.get(0)) {
          case "park" ->
              park(words.get(1), Integer.parseInt(words.get(2)), words.get(3), words.get(4));
          case "footprint" -> footprint();
          case "message" -> answerAMessage();
          default -> throw new IllegalArgumentException(command);
        };
    System.out.println(words.get(0) + " " + answer);
  }

  private String park(String sessionId, int count, String tool, String arguments) {
    Session session = host.newSession().id(sessionId).callLimit(Duration.ofMillis(1)).open();
    for (int i = 0; i < count; i++) {
      session.call(tool, arguments).result().join();
      while (!session.isIdle()) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
      }
    }
    session.release();
    return sessionId;
  }

  /** Opens a conversation and runs a tool in it, as a user's message would have it. */
  private String answerAMessage() {
    try (Session session = host.newSession().open()) {
      return session.call("jobs", Map.of("action", "list")).result().join().text();
    }
  }

  private String footprint() {
    System.gc();
    return ManagementFactory.getThreadMXBean().getThreadCount()
        + " "
        + ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private void wake(String id) {
    Session session = host.newSession().id(id).open();
    session.onWake(
        batch ->
            batch.events().forEach(event -> System.out.println("woken " + id + "/" + event.id())));
    try {
      // Waiting here is what bounds the sessions in memory, as the host makes few such calls at
      // once.
      session.awaitNothingOwed(Duration.ofMinutes(1));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    session.release();
  }
}
