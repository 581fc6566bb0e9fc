package dev.simmer.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.simmer.terminal.internal.linux.ProcFs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** With {@code terminal.surviveSeconds}, a host is killed while PostgreSQL is down. */
@EnabledOnOs(OS.LINUX)
class SurvivalInOutageTest {
  private static final Duration HANG = Duration.ofMinutes(1);
  private static final Timeouts QUICK_TO_TAKE_OVER =
      new Timeouts(HANG, Duration.ofSeconds(1), Duration.ZERO, HANG, Place.HEARTBEAT);
  private static final String START =
      "bash {\"run_in_background\":true,\"command\":"
          + "\"echo $$ >pid; until [ -e gate ]; do sleep 0.02; done; echo last words; exit 3\"}";

  @TempDir Path directory;
  private PostgresServer server;
  private Place place;

  @BeforeEach
  void create() throws Exception {
    server = PostgresServer.require();
    place = Place.postgres(server.url(), directory);
  }

  @AfterEach
  void close() throws Exception {
    Files.writeString(directory.resolve("gate"), "");
    if (place != null) {
      server.start();
      place.close();
    }
  }

  @Test
  void anExitCodeIsKeptUntilTheStoreHasIt() throws Exception {
    try (AgentProcess first = open()) {
      first.ask(START);
      server.crash();
      Files.createFile(directory.resolve("gate"));
      // Once the host has told its own agent, it has done all that it does when a command ends.
      await()
          .atMost(HANG)
          .until(() -> first.ask("bash_output {\"id\":\"bash_1\"}").contains("code 3"));
    }
    server.start();

    assertNextHostReportsTheEnding();
  }

  @Test
  void aCommandThatTheStoreNeverHeardOfDiesWithItsHost() throws Exception {
    int pid;
    try (AgentProcess first = open()) {
      // This reserves the numbers of jobs, so that the next can start without the store.
      first.ask("bash {\"command\":\"true\"}");
      server.crash();
      assertThat(first.ask(START)).contains("in the background");
      pid = pid();
    }

    await().atMost(HANG).until(() -> ProcFs.stat(pid) == null);
  }

  @Test
  @EnabledIfSystemProperty(named = "simmer.soak", matches = "true")
  void oneThatTheStoreHearsOfLateIsAdopted() throws Exception {
    try (AgentProcess first = open()) {
      first.ask("bash {\"command\":\"true\"}");
      server.crash();
      first.ask(START);
      server.start();
      await()
          .atMost(HANG)
          .until(
              () ->
                  !place
                      .strings("SELECT 1 FROM simmer_jobs WHERE checkpoint LIKE '%keeper%'")
                      .isEmpty());
      // The host hears the store's answer a moment after the row can be read.
      first.ask("bash {\"command\":\"sleep 1\"}");
    }
    Files.createFile(directory.resolve("gate"));

    assertNextHostReportsTheEnding();
  }

  private void assertNextHostReportsTheEnding() throws IOException {
    try (AgentProcess next = open()) {
      List<String> events = next.awaitSaid("event", 1);
      assertThat(events.get(0)).contains("exited with code 3", "last words");
    }
  }

  private AgentProcess open() throws IOException {
    AgentProcess agent =
        new AgentProcess(
            place.url,
            directory,
            QUICK_TO_TAKE_OVER,
            Map.of("SIMMER_TERMINAL_SURVIVE_SECONDS", "600"));
    await().atMost(HANG).until(() -> agent.ask("open").equals("ok"));
    return agent;
  }

  private int pid() throws IOException {
    Path file = directory.resolve("pid");
    await().atMost(HANG).until(() -> Files.exists(file) && Files.size(file) > 0);
    return Integer.parseInt(Files.readString(file).strip());
  }
}
