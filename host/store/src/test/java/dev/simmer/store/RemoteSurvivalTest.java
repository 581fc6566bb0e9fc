package dev.simmer.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.JobView;
import dev.simmer.host.Jobs;
import dev.simmer.store.contract.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Builds run on a remote while their connection is cut and their host is killed. The remote is the
 * one that {@code .ci/remote} names, or else a local program.
 */
@EnabledOnOs(OS.LINUX)
class RemoteSurvivalTest {
  private static final String REMOTE = System.getenv().getOrDefault("SIMMER_TEST_REMOTE", "env");
  private static final int CUTS =
      Boolean.getBoolean("simmer.soak") ? 200 : REMOTE.equals("env") ? 4 : 20;

  /** Prints numbered lines until it is told to end, and leaves a daemon in a session of its own. */
  private static final String BUILD =
      "setsid -f sleep 600 >/dev/null 2>&1; n=0; until [[ -e end ]]; do"
          + " seq -f 'line %%.0f' $((n + 1)) $((n += 200)); sleep 0.05; done;"
          + " echo $n >%1$s; exit 42";

  @TempDir Path directory;
  @TempDir Path spool;

  private final Random random = new Random(Long.getLong("simmer.seed", 27));

  @Test
  void theOutputIsWholeAndOnceAndNothingIsLeft() throws Exception {
    try (Place place = Place.sqlite(directory)) {
      try (AgentProcess first = start(place, "first")) {
        first.ask(
            "bash {\"run_in_background\": true, \"command\": \""
                + BUILD.formatted("bash_1")
                + "\"}");
        first.ask(
            "process {\"action\": \"start\", \"command\": \""
                + BUILD.formatted("process_2")
                + "\"}");
        cut(first, CUTS / 2);
      }
      // The next host has none of this one's files, as on another machine.
      Programs.run(directory, List.of("rm", "-r", "first"));

      try (AgentProcess second = start(place, "second")) {
        cut(second, CUTS / 2);
        Files.createFile(directory.resolve("end"));
        assertThat(second.awaitSaid("acknowledged", 2))
            .containsExactlyInAnyOrder("bash_1", "process_2");
        assertThat(second.said("event")).hasSize(2).allMatch(event -> event.contains("code 42"));
        assertThat(farProcesses()).anyMatch(process -> process.contains("sleep"));
        second.endInput();
      }

      Jobs jobs = Jobs.of(place.open());
      for (String id : List.of("bash_1", "process_2")) {
        JobView job = jobs.get(Samples.ref(id)).orElseThrow();
        int lines = Integer.parseInt(Files.readString(directory.resolve(id)).strip());
        String expected =
            IntStream.rangeClosed(1, lines).mapToObj(n -> "line " + n + "\n").collect(joining());
        String output = job.output(100_000_000);
        assertThat(job.exitCode()).hasValue(42);
        assertThat(output.startsWith(expected)).as(id).isTrue();
        assertThat(output.substring(expected.length())).matches("When the shell exited, .*\\s*");
        System.out.printf("%s: %d lines, whole and once, after %d cuts%n", id, lines, CUTS);
      }
      eventually()
          .untilAsserted(
              () -> {
                assertThat(farProcesses()).isEmpty();
                assertThat(spool).isEmptyDirectory();
              });
    }
  }

  private AgentProcess start(Place place, String name) throws IOException {
    AgentProcess agent =
        new AgentProcess(
            place.url,
            directory.resolve(name),
            Timeouts.STANDARD,
            Map.of(
                "SIMMER_TERMINAL_REMOTE",
                REMOTE + ",env,TMPDIR=" + spool,
                "SIMMER_TERMINAL_REMOTE_DIRECTORY",
                directory.toString(),
                "SIMMER_TERMINAL_SURVIVE_SECONDS",
                "120"));
    assertThat(agent.ask("open")).isEqualTo("ok");
    return agent;
  }

  /** Kills the host's ssh, or whatever it connects with, each time that it has got through. */
  private void cut(AgentProcess agent, int times) throws Exception {
    for (int i = 0; i < times; i++) {
      assertThat(agent.ask("process {\"action\": \"run\", \"command\": \"echo through\"}"))
          .startsWith("through");
      Thread.sleep(random.nextInt(100));
      List<ProcessHandle> clients = agent.handle().children().toList();
      assertThat(clients).hasSize(1).allMatch(ProcessHandle::destroyForcibly);
      eventually().until(() -> !clients.get(0).isAlive());
    }
  }

  private List<String> farProcesses() {
    return ProcessHandle.allProcesses()
        .filter(
            process -> {
              try {
                return Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1)
                    .contains("TMPDIR=" + spool);
              } catch (IOException goneOrNotOurs) {
                return false;
              }
            })
        .map(process -> process.info().toString())
        .toList();
  }

  private static ConditionFactory eventually() {
    return Awaitility.await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(20));
  }
}
