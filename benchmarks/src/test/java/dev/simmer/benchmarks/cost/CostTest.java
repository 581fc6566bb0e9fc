package dev.simmer.benchmarks.cost;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.ImmutableTable;
import com.google.common.math.Stats;
import java.io.StringReader;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xml.sax.InputSource;

@Timeout(300)
class CostTest {
  private static final int STEPS = Boolean.getBoolean("simmer.soak") ? 3200 : 480;

  /**
   * The expected costs follow from the prices: 0.1 for a cache hit, 1.25 for a miss, and 0.004 for
   * each turn after the first.
   */
  @ParameterizedTest
  @CsvSource({
    "POLL,           10,   35, 0.412",
    "BLOCK,          10,  280, 0.1",
    "BLOCK,          10,  295, 1.25",
    "FIXED_60,       10,  350, 0.204",
    "FIXED_60,       10,  400, 1.354",
    "FIXED_120,      10,  400, 0.204",
    "FIXED_60_WARM,  10, 1100, 0.504",
    "FIXED_60_WARM,  10, 1200, 1.654",
    "CALL_DEADLINE,  40,  400, 1.354",
    "TURN_DEADLINE,  40,  400, 0.204",
    "TURN_DEADLINE,  10, 1200, 1.354",
    "SIMMER,         10,    1, 0.1",
    "SIMMER,         10, 1200, 0.504",
    "SIMMER,         10, 9000, 2.454",
    "PEER,           10, 1200, 0.5",
    "PEER,           10, 9000, 2.55",
    "SIMMER_FORESEEN, 10, 1200, 0.504",
    "SIMMER_FORESEEN, 10, 9000, 1.354",
    "COMPANION,      10, 1200, 0.516",
    "CLAUDE_CODE,    10, 1200, 0.62",
  })
  void aStepCostsWhatThePolicyImplies(Policy policy, int generation, int command, double cost)
      throws Exception {
    try (Simulation simulation = new Simulation(policy)) {
      Step step = new Step(ofSeconds(generation), ofSeconds(command), ofSeconds(command), "job", 1);

      assertThat(simulation.costOf(step)).isCloseTo(cost, within(1e-9));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "SIMMER, TYPICAL, 1.02",
    "SIMMER, HOURS, 1.2",
    "SIMMER_FORESEEN, HOURS, 1.17",
    "SIMMER, MIXED, 1.45",
    "SIMMER_KINDS, MIXED, 1.33",
    "COMPANION, BUILDS, 1.25"
  })
  void simmerComesCloseToTheOptimum(Policy policy, Workload workload, double most)
      throws Exception {
    assertThat(Estimate.of(policy, workload, STEPS).multiple()).isBetween(1.0, most);
  }

  @Test
  void simmerTiesWithThePeerOnBuilds() throws Exception {
    double peer = Estimate.of(Policy.PEER, Workload.BUILDS, STEPS).multiple();

    assertThat(Estimate.of(Policy.SIMMER, Workload.BUILDS, STEPS).multiple())
        .isBetween(1.0, 1.12)
        .isCloseTo(peer, within(0.02));
  }

  @ParameterizedTest
  @CsvSource({"HOURS, BUILDS, 1.1", "BUILDS, HOURS, 1.16"})
  void theCostSettlesWithinFiftyJobsOfAChange(Workload before, Workload after, double settled)
      throws Exception {
    List<Double> curve = LearningBenchmark.curve(before, after, 1);

    assertThat(curve.get(0)).isGreaterThan(1.2 * settled);
    assertThat(Stats.meanOf(curve.subList(5, 10))).isLessThan(1.1 * settled);
  }

  @Test
  void aSampleHasTheStatedDistribution() {
    List<Step> steps = Workload.TYPICAL.sample(8000, new SplittableRandom(1));

    assertThat(share(steps, step -> true)).isCloseTo(1, within(1e-9));
    assertThat(share(steps, step -> step.command().toMillis() < 300)).isCloseTo(0.5, within(1e-3));
    assertThat(share(steps, step -> step.command().toSeconds() >= 216))
        .isCloseTo(0.01, within(1e-4));
    assertThat(share(steps, step -> step.generation().toMillis() < 5700))
        .isCloseTo(0.5, within(5e-3));
    // Two standard deviations above the median: 5.7 s times e to the 2.2.
    assertThat(share(steps, step -> step.generation().toMillis() > 51_443))
        .isCloseTo(0.02275, within(1e-3));
    // One standard deviation above: e to the 0.25.
    assertThat(
            steps.stream()
                    .filter(step -> step.earlierRun().toNanos() > 1.284 * step.command().toNanos())
                    .count()
                / 8000.0)
        .isCloseTo(0.1587, within(0.01));
  }

  @Test
  void resultsAreWrittenAsJsonAndAsAChart() throws Exception {
    var results =
        ImmutableTable.<Policy, Workload, Estimate>builder()
            .put(Policy.BLOCK, Workload.HOURS, new Estimate(1.012345, 0))
            .put(Policy.PEER, Workload.HOURS, new Estimate(25, 0))
            .put(Policy.SIMMER, Workload.HOURS, new Estimate(24.9, 0))
            .put(Policy.SIMMER_FORESEEN, Workload.HOURS, new Estimate(1.1, 0))
            .buildOrThrow();

    var chart =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(Chart.draw(results))));

    assertThat(chart.getDocumentElement().getTextContent())
        .contains("1.01", "25.0")
        .containsSubsequence(
            "against pi\nties", "blocking\nloses", "against pi\nwins", "blocking\nloses");
    assertThat(CostBenchmark.json(results))
        .isEqualTo(
            "{\"hours\":{\"block\":1.0123,\"blockRefresh\":25.0,\"simmer\":24.9,\"simmerForeseen\":1.1}}");
  }

  private static double share(List<Step> steps, Predicate<Step> which) {
    return steps.stream().filter(which).mapToDouble(Step::weight).sum();
  }
}
