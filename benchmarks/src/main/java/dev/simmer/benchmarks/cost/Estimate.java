package dev.simmer.benchmarks.cost;

import com.google.common.math.StatsAccumulator;
import java.util.SplittableRandom;

/** A policy's cost on a workload, as a multiple of the optimum. */
record Estimate(double multiple, double standardError) {
  private static final long SEED = 270;
  private static final int REPLICATES = 4;

  /**
   * Plays {@code steps} steps, in independent samples whose spread gives the error. Each sample has
   * a new host, which knows nothing.
   */
  static Estimate of(Policy policy, Workload workload, int steps) throws InterruptedException {
    SplittableRandom random = new SplittableRandom(SEED);
    StatsAccumulator multiples = new StatsAccumulator();
    for (int i = 0; i < REPLICATES; i++) {
      try (Simulation simulation = new Simulation(policy)) {
        multiples.add(
            simulation.multipleOfOptimum(
                policy == Policy.SIMMER_KINDS
                    ? workload.sampleOfKinds(steps / REPLICATES, random)
                    : workload.sample(steps / REPLICATES, random)));
      }
    }
    return new Estimate(
        multiples.mean(), multiples.sampleStandardDeviation() / Math.sqrt(REPLICATES));
  }
}
