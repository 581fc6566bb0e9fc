package dev.simmer.store;

import static dev.simmer.store.contract.Samples.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.inbox.JobQuery;
import dev.simmer.store.contract.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two host processes share one store, and a session moves from one to the other. */
class TwoHostsTest {
  @TempDir Path directory;

  @Test
  void endingsFollowTheSessionThroughADatabaseRestart() throws Exception {
    PostgresServer server = PostgresServer.require();
    try (Place place = Place.postgres(server.url(), directory);
        AgentProcess first = new AgentProcess(place.url, directory.resolve("first"));
        AgentProcess second = new AgentProcess(place.url, directory.resolve("second"))) {
      moveTheSession(first, second, 4);
      finish(1);
      assertThat(second.awaitSaid("event", 1).get(0)).contains("bash_1 exited", "finished 1");
      second.awaitSaid("acknowledged", 1);

      server.crash();
      try {
        finish(2);
        await().until(() -> first.errors().contains("Could not write to the store"));
      } finally {
        server.start();
      }
      assertThat(second.awaitSaid("event", 2).get(1)).contains("bash_2 exited", "finished 2");
      finish(3);
      assertThat(second.awaitSaid("event", 3).get(2)).contains("bash_3 exited", "finished 3");
      assertThat(first.ask("open")).contains("is held by", "pid " + second.handle().pid());

      first.kill();
      assertThat(second.awaitSaid("event", 4).get(3)).contains("bash_4 lost", "begun 4");
      second.ask("settle");
      assertThat(second.said("event")).hasSize(4);
      assertThat(first.said("event")).isEmpty();
      assertThat(first.errors() + second.errors()).doesNotContain(Refusals.SECRET);
    }
  }

  @Test
  void processesOnOneFileDoTheSame() throws Exception {
    String file = directory.resolve("store.db").toString();
    try (AgentProcess first = new AgentProcess(file, directory.resolve("first"));
        AgentProcess second = new AgentProcess(file, directory.resolve("second"))) {
      moveTheSession(first, second, 2);
      finish(1);
      assertThat(second.awaitSaid("event", 1).get(0)).contains("bash_1 exited", "finished 1");

      first.kill();
      assertThat(second.awaitSaid("event", 2).get(1)).contains("bash_2 lost", "begun 2");
      assertThat(second.ask("bash_output {\"bash_id\":\"bash_2\"}")).contains("begun 2", "lost");

      assertThat(second.ask("bash {\"command\":\"echo quick\"}")).contains("quick");
      try (JdbcStore store = JdbcStore.open(file)) {
        assertThat(store.find(JobQuery.latest(10)))
            .as("a call that ends in the foreground records nothing")
            .extracting(job -> job.ref().jobId())
            .containsExactly("bash_2", "bash_1");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgres"})
  void checkpointedJobMovesWhenItsHostIsKilledAndWhenItClosesAndEndsOnce(String database)
      throws Exception {
    try (Place place = Place.of(database, directory);
        AgentProcess first = new AgentProcess(place.url, directory.resolve("first"));
        AgentProcess second = new AgentProcess(place.url, directory.resolve("second"));
        AgentProcess third = new AgentProcess(place.url, directory.resolve("third"))) {
      first.ask("open");
      assertThat(first.ask("build {\"doneFile\":\"../done\"}")).contains("build_1");
      first.kill();
      await().until(() -> second.ask("open").equals("ok"));
      JdbcStore store = place.open();
      await().until(() -> store.job(Samples.ref("build_1")).orElseThrow().claim().epoch() > 1);
      second.ask("release");
      assertThat(third.ask("open")).isEqualTo("ok");
      second.endInput();

      Files.createFile(directory.resolve("done"));

      assertThat(third.awaitSaid("event", 1).get(0))
          .contains("build_1 exited", "seen by pid " + third.handle().pid());
      third.ask("settle");
      assertThat(third.said("event")).hasSize(1);
      assertThat(second.said("event")).isEmpty();
    }
  }

  /** Starts jobs on the first host, each of which runs until it is told to finish. */
  private void moveTheSession(AgentProcess first, AgentProcess second, int jobs)
      throws IOException {
    assertThat(first.ask("open")).isEqualTo("ok");
    for (int job = 1; job <= jobs; job++) {
      // The numbers are put in by printf, so that the command is never mistaken for its output.
      String command =
          "printf 'begun %s\\\\n' N; until [ -e N ]; do sleep 0.1; done; printf 'finished %s' N"
              .replace("N", Integer.toString(job));
      first.ask("bash {\"command\":\"" + command + "\",\"run_in_background\":true}");
      first.ask("jobs {\"action\":\"wait\",\"ids\":[\"bash_" + job + "\"],\"pattern\":\"begun\"}");
    }
    String firstHost = "pid " + first.handle().pid();
    assertThat(second.ask("open")).contains("is held by", firstHost);

    first.ask("release");
    assertThat(second.ask("open")).isEqualTo("ok");
    await().until(() -> second.ask("bash_output {\"bash_id\":\"bash_1\"}").contains("begun 1"));
  }

  private void finish(int job) throws IOException {
    Files.createFile(directory.resolve("first").resolve(Integer.toString(job)));
  }
}
