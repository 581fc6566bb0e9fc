package dev.simmer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.sdk.JobStatus;
import dev.simmer.store.JdbcStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** A real server on a machine that suspends it, runs out of processes or locks its store. */
class HardshipIT extends EndToEnd {
  /** A user of whom nothing else runs, since the limit counts all of a user's processes. */
  private static final int LONE_USER = 61_000 + (int) (ProcessHandle.current().pid() % 4000);

  @Test
  void aCommandThatExitedWhileTheServerWasSuspendedHasNotTimedOut() throws Exception {
    try (McpServerProcess server = simmer.startMcp()) {
      server.bash("true");
      CompletableFuture<String> reply =
          server.start(
              "bash", Map.of("command", "echo $$ >shell; " + GATE + "; echo built", "timeout", 4));
      ProcessHandle shell = awaitProcessIn("shell");
      server.signal("STOP");
      openGate();
      awaitGone(shell);
      Thread.sleep(4500);
      server.signal("CONT");

      assertThat(reply.get()).isEqualTo("built\n");
    }
  }

  @Test
  void aCommandThatTakesEveryProcessIsStillHandedOffAndKilled() throws Exception {
    assumeTrue(
        System.getProperty("user.name").equals("root") && Files.exists(Path.of("/usr/bin/setpriv")),
        "needs root and setpriv, to become a user with a process limit of its own");
    String script =
        "cp -R \"$0\" simmer && chown -R %1$s . && ulimit -u 80 && exec setpriv --reuid %1$s --regid %1$s --clear-groups simmer/bin/simmer mcp --call-limit 3"
            .formatted(LONE_USER);
    try (McpServerProcess server =
        new McpServerProcess(
            simmer.command("bash", "-c", script, Simmer.INSTALLATION.toString()))) {
      server.bash("true");
      String hog = "for i in {1..100}; do sleep 60 & done; wait";
      assertThat(server.call("bash", Map.of("command", hog, "timeout", 6)))
          .contains("fork", "in the background as bash_2");

      // More waits than the server has threads for: each is answered, if only with a refusal.
      List<CompletableFuture<String>> waits =
          Stream.generate(() -> server.start("jobs", Map.of("action", "wait", "ids", "bash_2")))
              .limit(30)
              .toList();
      CompletableFuture.allOf(waits.toArray(CompletableFuture<?>[]::new)).get(1, TimeUnit.MINUTES);
      assertThat(waits)
          .map(CompletableFuture::join)
          .anyMatch(text -> text.contains("cannot start another thread"));

      Awaitility.await()
          .atMost(Simmer.HANG_GUARD)
          .until(
              () -> server.call("jobs", Map.of("action", "list")).contains("timed out after 6 s"));
      assertRunsACommand(server);
    }
  }

  /** On a busy machine even an echo can outlast a short call limit, so this may try again. */
  private static void assertRunsACommand(McpServerProcess server) {
    Awaitility.await()
        .pollDelay(Duration.ZERO)
        .atMost(Simmer.HANG_GUARD)
        .untilAsserted(() -> assertThat(server.bash("echo alive")).contains("alive\n"));
  }

  @Test
  void commandsRunWhileAnotherProgramLocksTheStore() throws Exception {
    try (McpServerProcess server = simmer.startMcp("--store", "s.db", "--call-limit", "1")) {
      server.call("jobs", Map.of("action", "list"));
      try (Connection other = DriverManager.getConnection("jdbc:sqlite:" + home.resolve("s.db"));
          Statement lock = other.createStatement()) {
        lock.execute("BEGIN EXCLUSIVE");
        assertThat(server.call("bash", Map.of("command", GATE)))
            .contains("bash_1", "store is down or slow");
        for (int i = 0; i < 101; i++) {
          assertRunsACommand(server);
        }
        assertThat(server.call("jobs", Map.of("action", "list")))
            .contains("bash_1", "still running");
      }
    }
  }

  @Test
  void aLargeStoreIsSearchedAndListedInASmallHeap() throws Exception {
    try (JdbcStore store = JdbcStore.open(home.resolve("s.db").toString())) {
      store.reserveJobNumbers("default", 1, 5000);
      for (int i = 1; i <= 700; i++) {
        store.write(ended("bash_" + i, "x".repeat(i < 500 ? 150_000 : 30_000)), null);
      }
    }
    simmer.with("SIMMER_JAVA_OPTS", "-Xmx64m");
    try (McpServerProcess server = simmer.startMcp("--store", "s.db")) {
      assertThat(onceTheStoreAnswers(server, "bash_output", Map.of("bash_id", "bsah_1")))
          .startsWith("There is no job");
      assertThat(onceTheStoreAnswers(server, "bash_output", Map.of("bash_id", "bash_7")))
          .contains("bash_7 exited");
      assertThat(onceTheStoreAnswers(server, "jobs", Map.of("action", "list")))
          .contains("bash_700");
    }
    assertThat(simmer.run("jobs", "--store", "s.db").assertExit(0).out()).hasLineCount(701);
  }

  /** On a loaded machine, a read of a large store can take longer than a call waits for it. */
  private static String onceTheStoreAnswers(
      McpServerProcess server, String tool, Map<String, ?> arguments) {
    return await()
        .atMost(Simmer.HANG_GUARD)
        .until(() -> server.call(tool, arguments), text -> !text.contains("not answering"));
  }

  private static JobRecord ended(String id, String output) {
    return new JobRecord(
        new JobRef("default", id),
        JobState.ENDED,
        new JobRecord.Origin("bash", Event.PROCESS_COMPLETED, Instant.now(), null, null),
        new JobRecord.Claim(1, 1, "earlier", false),
        new JobRecord.Display("", true, false, null, null, "", 0, 0),
        JobRecord.Continuation.NONE,
        JobRecord.Park.NONE,
        null,
        new JobRecord.Ending(JobStatus.EXITED, OptionalInt.of(0), false, "", output),
        List.of());
  }
}
