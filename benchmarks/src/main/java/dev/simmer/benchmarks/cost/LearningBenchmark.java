package dev.simmer.benchmarks.cost;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** {@code benchmarks/run learning}: how soon the cost settles after the workload has changed. */
public final class LearningBenchmark {
  static final int JOBS_PER_POINT = 10;

  private static final int JOBS = 100;
  private static final int HOSTS = 40;
  private static final long SEED = 270;

  private LearningBenchmark() {}

  /** Prints both curves, as JSON if asked, and redraws their chart in the checkout. */
  public static void main(String[] args) throws IOException, InterruptedException {
    boolean json = Options.wantsJson("learning", args);
    Map<String, List<Double>> curves = new LinkedHashMap<>();
    curves.put("hours to builds", curve(Workload.HOURS, Workload.BUILDS, HOSTS));
    curves.put("builds to hours", curve(Workload.BUILDS, Workload.HOURS, HOSTS));
    if (json) {
      System.out.println(new ObjectMapper().writeValueAsString(curves));
    } else {
      System.out.printf("Optimum = 1, for each %d jobs after the change%n", JOBS_PER_POINT);
      curves.forEach(
          (change, curve) -> {
            System.out.print(change);
            curve.forEach(point -> System.out.printf(Locale.ROOT, "%7.2f", point));
            System.out.println();
          });
    }
    Files.writeString(
        Path.of(System.getProperty("simmer.root"), "docs", "learning.svg"),
        LearningChart.draw(curves));
  }

  /** Returns the cost of each ten jobs after the change, as a multiple of their optimum. */
  static List<Double> curve(Workload before, Workload after, int hosts)
      throws InterruptedException {
    SplittableRandom random = new SplittableRandom(SEED);
    double[] cost = new double[JOBS / JOBS_PER_POINT];
    double[] optimum = new double[cost.length];
    for (int host = 0; host < hosts; host++) {
      try (Simulation simulation = new Simulation(Policy.SIMMER)) {
        simulation.multipleOfOptimum(before.sample(JOBS, random));
        List<Step> steps = after.sample(JOBS, random);
        for (int i = 0; i < JOBS; i++) {
          Step step = steps.get(i);
          cost[i / JOBS_PER_POINT] += step.weight() * simulation.costOf(step);
          optimum[i / JOBS_PER_POINT] += step.weight() * step.optimum();
        }
      }
    }
    return IntStream.range(0, cost.length).mapToObj(i -> cost[i] / optimum[i]).toList();
  }
}
