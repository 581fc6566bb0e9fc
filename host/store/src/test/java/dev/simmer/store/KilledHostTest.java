package dev.simmer.store;

import static dev.simmer.store.contract.Samples.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.simmer.store.contract.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One session, served by host after host, each of which is killed in the middle of its work. */
@EnabledOnOs(OS.LINUX)
class KilledHostTest {
  private static final int KILLS = Boolean.getBoolean("simmer.soak") ? 50 : 3;

  @TempDir Path directory;
  private final List<String> noticed = new ArrayList<>();
  private final Map<String, String> announced = new HashMap<>();
  private final Set<String> acknowledged = new HashSet<>();
  private int childrenSeen;

  @ParameterizedTest
  @CsvSource({"sqlite, 1", "postgres, 2"})
  void everyNoticeIsFollowedByAnEnding(String database, long seed) throws Exception {
    Random random = new Random(seed);
    Path home = directory.toRealPath().resolve("agent");
    try (Place place = Place.of(database, directory)) {
      for (int round = 0; round < KILLS; round++) {
        // The moment of the kill is counted in lines of output rather than in time, so that it
        // falls at similar points on a slow machine. Every fifth host is killed early, while it
        // opens the store or reports its predecessor's jobs.
        int lines = round % 5 == 1 ? 1 + random.nextInt(4) : 10 + random.nextInt(50);
        killAfter(new AgentProcess(place.url, home), lines, random, home);
      }
      try (AgentProcess last = new AgentProcess(place.url, home)) {
        assertThat(last.ask("open")).isEqualTo("ok");
        last.ask("settle");
        follow(last);
      }

      assertThat(noticed).isNotEmpty().doesNotHaveDuplicates();
      assertThat(announced.keySet()).containsAll(noticed);
      assertThat(Set.copyOf(announced.values())).containsExactlyInAnyOrder("exited", "lost");
      assertThat(childrenSeen).isPositive();
      assertThat(place.open().pending(Samples.SESSION, 1)).isEmpty();
      await().untilAsserted(() -> assertThat(survivors(List.of(), home)).isEmpty());
    }
  }

  private void killAfter(AgentProcess agent, int lines, Random random, Path home) throws Exception {
    List<ProcessHandle> children;
    try (agent) {
      agent.send("open");
      agent.send("churn " + random.nextLong());
      agent.awaitLines(lines);
      children = agent.handle().descendants().toList();
      LockSupport.parkNanos(random.nextInt(lines == 1 ? 800_000_000 : 20_000_000));
    }
    childrenSeen += children.size();
    await().untilAsserted(() -> assertThat(survivors(children, home)).isEmpty());
    assertThat(agent.said("done")).isSubsetOf("ok");
    follow(agent);
  }

  private void follow(AgentProcess agent) {
    for (String line : agent.lines()) {
      List<String> words = Splitter.on(' ').splitToList(line);
      switch (words.get(0)) {
        case "notice" -> noticed.add(words.get(1));
        case "acknowledged" -> acknowledged.add(words.get(1));
        case "event" -> {
          assertThat(acknowledged).as("acknowledged before").doesNotContain(words.get(1));
          announced.putIfAbsent(words.get(1), words.get(2));
          assertThat(announced)
              .as("a job has one ending")
              .containsEntry(words.get(1), words.get(2));
        }
        default -> {}
      }
    }
  }

  /** Finds the known children, and by their directory any that were started at the last moment. */
  private static List<String> survivors(List<ProcessHandle> children, Path home) {
    return ProcessHandle.allProcesses()
        .filter(
            process -> {
              try {
                return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"))
                        .equals(home)
                    || children.contains(process);
              } catch (IOException goneOrZombie) {
                return false;
              }
            })
        .map(process -> process.pid() + " " + process.info())
        .toList();
  }
}
