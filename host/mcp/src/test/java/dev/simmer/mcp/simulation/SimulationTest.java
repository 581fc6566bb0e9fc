package dev.simmer.mcp.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Plays seeded stories of calls and faults through the real host, from a call through the store to
 * a wake or an MCP reply. To replay one, add {@code -Dsimmer.seed=N}.
 */
class SimulationTest {
  @Test
  void noEndingIsLostAndNoDeadlineIsMissed() {
    Long only = Long.getLong("simmer.seed");
    long count = Long.getLong("simmer.seeds", Boolean.getBoolean("simmer.soak") ? 100_000 : 300);
    LongStream seeds = only != null ? LongStream.of(only) : LongStream.range(0, count);
    long promised = seeds.parallel().map(SimulationTest::play).sum();
    assertThat(promised)
        .as("endings that were promised")
        .isGreaterThanOrEqualTo(only != null ? 0 : count);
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
