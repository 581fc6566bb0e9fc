package dev.simmer.mcp.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Plays seeded stories of calls and faults through three real hosts, from a call through the store
 * to a wake or an MCP reply. To replay one with the hosts' logs, add {@code -Dsimmer.seed=N}.
 */
class SimulationTest {
  @Test
  void everyHistoryKeepsThePromises() {
    Long only = Long.getLong("simmer.seed");
    if (only != null) {
      play(only);
      return;
    }
    long count = Long.getLong("simmer.seeds", Boolean.getBoolean("simmer.soak") ? 100_000 : 300);
    // The hosts warn of every fault that a story causes.
    PrintStream log = System.err;
    System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    try {
      long promised = LongStream.range(0, count).parallel().map(SimulationTest::play).sum();
      assertThat(promised).as("endings that were promised").isGreaterThanOrEqualTo(count);
    } finally {
      System.setErr(log);
    }
  }

  /** These stories are too rare to be among the seeds that every build plays. */
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "jobs stop meets a job that has ended by itself, 31248",
    "a failover comes before an ending is confirmed, 37257",
    "a failover gives a job back to the host that was displaced, 76039",
    "a session is reopened on a host that still owes the store an ending, 17892"
  })
  void aRareHistoryKeepsThePromises(String story, long seed) {
    assertThat(play(seed)).as(story).isPositive();
  }

  private static long play(long seed) {
    Story story = new Story(seed);
    try {
      return story.play();
    } catch (Throwable e) {
      throw new AssertionError(
          "seed " + seed + ": " + e.getMessage() + "\n" + story.world.history.trace(), e);
    }
  }
}
