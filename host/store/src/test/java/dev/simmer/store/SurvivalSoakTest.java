package dev.simmer.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import dev.simmer.host.JobView;
import dev.simmer.host.Jobs;
import dev.simmer.sdk.JobStatus;
import dev.simmer.store.contract.Samples;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Host after host is killed while numbered lines flow, on terminals and on pipes. */
@EnabledOnOs(OS.LINUX)
class SurvivalSoakTest {
  private static final int KILLS =
      Integer.getInteger("simmer.kills", Boolean.getBoolean("simmer.soak") ? 100 : 3);
  private static final int JOBS_PER_HOST = 2;

  /** What a job was told to do. */
  private record Counter(String id, int lines, int exitCode) {}

  @TempDir Path directory;
  private final List<Counter> noticed = new ArrayList<>();
  private final Map<String, String> endings = new HashMap<>();
  private final Set<String> acknowledged = new HashSet<>();

  @Test
  @Timeout(value = 30, unit = MINUTES)
  void eachJobEndsOnceWithItsExitCodeAndEveryGapIsStated() throws Exception {
    Random random = new Random(Long.getLong("simmer.seed", 16));
    try (Place place = Place.sqlite(directory)) {
      long leftRunning = 0;
      boolean sawProcesses = false;
      for (int round = 0; round < KILLS; round++) {
        // Every fourth host is killed while it adopts, or while it hands its own jobs off.
        int lines = round % 4 == 1 ? 1 + random.nextInt(3) : 2 + JOBS_PER_HOST;
        killAfter(start(place, random.nextLong(), JOBS_PER_HOST), lines, random.nextInt(400));
        leftRunning += noticed.stream().filter(job -> !endings.containsKey(job.id())).count();
        sawProcesses |= !processesOfTheTest().isEmpty();
      }
      assertThat(sawProcesses).isTrue();
      Process last = start(place, 0, 0);
      last.inputReader().lines().forEach(this::follow);
      assertThat(last.waitFor()).as(Files.readString(directory.resolve("errors"))).isZero();

      JdbcStore store = place.open();
      int gaps = 0;
      for (Counter counter : noticed) {
        JobView job = Jobs.of(store).get(Samples.ref(counter.id())).orElseThrow();
        assertThat(job.status()).as("%s: %s", counter, job.output()).isEqualTo(JobStatus.EXITED);
        assertThat(job.exitCode()).as("%s", counter).hasValue(counter.exitCode());
        assertThat(endings).containsKey(counter.id());
        gaps += statedGaps(counter, job.output(10_000_000));
      }
      assertThat(leftRunning).isPositive();
      // A command whose host died before it was on record is killed when its time is up.
      await().atMost(3, MINUTES).untilAsserted(() -> assertThat(processesOfTheTest()).isEmpty());
      System.out.printf(
          "%d kills left a job running %d times. %d jobs ended, with %d stated gaps.%n",
          KILLS, leftRunning, noticed.size(), gaps);
    }
  }

  private Process start(Place place, long seed, int jobs) throws IOException {
    ProcessBuilder host =
        new ProcessBuilder(
            Programs.java(
                directory,
                CountingHost.class,
                place.url,
                place.logs.toString(),
                Long.toString(seed),
                Integer.toString(jobs)));
    // Every process that the host starts gets this, its own helpers too.
    host.environment().merge("PATH", ":" + directory, String::concat);
    return host.directory(directory.toFile())
        .redirectError(Redirect.appendTo(directory.resolve("errors").toFile()))
        .start();
  }

  /** Counting lines first makes a kill fall at a similar point on a slow machine. */
  private void killAfter(Process host, int lines, int millis) throws Exception {
    try (BufferedReader said = host.inputReader()) {
      for (int steps = 0; steps < lines; ) {
        String line = said.readLine();
        assertThat(line).as(Files.readString(directory.resolve("errors"))).isNotNull();
        follow(line);
        steps += line.startsWith("open") || line.startsWith("notice") ? 1 : 0;
      }
      Thread.sleep(millis);
      host.toHandle().destroyForcibly();
      said.lines().forEach(this::follow);
    } finally {
      host.destroyForcibly().waitFor();
    }
  }

  private void follow(String line) {
    List<String> words = Splitter.on(' ').splitToList(line);
    switch (words.get(0)) {
      case "notice" ->
          noticed.add(
              new Counter(
                  words.get(1), Integer.parseInt(words.get(2)), Integer.parseInt(words.get(3))));
      case "acknowledged" -> acknowledged.add(words.get(1));
      case "event" -> {
        assertThat(acknowledged).as("acknowledged before").doesNotContain(words.get(1));
        endings.putIfAbsent(words.get(1), words.get(2));
        assertThat(endings).as("a job has one ending").containsEntry(words.get(1), words.get(2));
      }
      default -> {}
    }
  }

  /** Checks that the lines count up, and skip or break off only at a note. Counts those notes. */
  private static int statedGaps(Counter counter, String output) {
    List<String> lines = output.lines().filter(line -> !line.isEmpty()).toList();
    int last = 0;
    int gaps = 0;
    boolean maySkip = false;
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (isNote(line)) {
        maySkip = true;
        gaps++;
      } else if (line.matches("<\\d+>")) {
        int number = Integer.parseInt(line.substring(1, line.length() - 1));
        assertThat(number)
            .as("%s", counter)
            .isBetween(last + 1, maySkip ? counter.lines() : last + 1);
        last = number;
        maySkip = false;
      } else {
        assertThat(i + 1 < lines.size() && isNote(lines.get(i + 1)))
            .as("%s has a note after the broken line %s", counter, line)
            .isTrue();
      }
    }
    assertThat(maySkip || last == counter.lines()).as("%s ends at %d", counter, last).isTrue();
    return gaps;
  }

  private static boolean isNote(String line) {
    return line.startsWith("[Missing here: ");
  }

  private List<String> processesOfTheTest() {
    return ProcessHandle.allProcesses()
        .filter(
            process -> {
              try {
                return Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1)
                    .contains(":" + directory);
              } catch (IOException goneOrNotOurs) {
                return false;
              }
            })
        .map(process -> process.pid() + " " + process.info())
        .toList();
  }
}
