package dev.simmer.benchmarks.cost;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.random.RandomGenerator;

/** A distribution of steps. A command's time is log-linear between the given quantiles. */
enum Workload {
  /** The quantiles from 0.5 to 0.99 are fitted to TraceLab's figures; see docs/cost.md. */
  TYPICAL(
      "Typical commands",
      new double[] {0, 0.5, 0.61, 0.88, 0.9, 0.96, 0.99, 0.999, 1},
      new double[] {0.01, 0.3, 1, 10, 13.6, 60, 216, 1800, 14_400}),
  BUILDS("Builds of 1 to 45 min", new double[] {0, 1}, new double[] {60, 2700}),
  HOURS("Jobs of ½ to 8 hours", new double[] {0, 1}, new double[] {1800, 28_800}),
  MIXED("Builds and hours", BUILDS, HOURS);

  private static final double MEDIAN_GENERATION_SECONDS = 5.7;
  private static final double GENERATION_SIGMA = 1.1;
  private static final double RERUN_SIGMA = 0.25;
  private static final int KINDS = 40;
  private static final int PROGRAMS = 10;
  private static final double KIND_SIGMA = 0.5;
  private static final double LONG_STEPS = 0.75;
  private static final double GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
  private static final double LOGISTIC_SCALE = 0.8;

  private record Band(double share, double shortest, double longest) {
    double secondsAt(double position) {
      return shortest * Math.pow(longest / shortest, position);
    }

    boolean isLong() {
      return shortest >= 60;
    }
  }

  final String title;

  @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list of records.
  private final List<Band> bands;

  Workload(String title, double[] quantiles, double[] seconds) {
    this.title = title;
    List<Band> between = new ArrayList<>();
    for (int i = 1; i < quantiles.length; i++) {
      between.add(new Band(quantiles[i] - quantiles[i - 1], seconds[i - 1], seconds[i]));
    }
    bands = List.copyOf(between);
  }

  Workload(String title, Workload... parts) {
    this.title = title;
    bands =
        Arrays.stream(parts)
            .flatMap(part -> part.bands.stream())
            .map(band -> new Band(band.share() / parts.length, band.shortest(), band.longest()))
            .toList();
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * Draws weighted steps, in random order. The policies differ only on the rare long steps, so the
   * sample has more of those, and the weights correct for that. Within a band the steps are evenly
   * spaced from a random offset.
   */
  List<Step> sample(int size, RandomGenerator random) {
    List<Step> steps = new ArrayList<>();
    for (Band band : bands) {
      int perBand = Math.max(1, (int) Math.round(size * shareOfSample(band)));
      double commandShift = random.nextDouble();
      double generationShift = random.nextDouble();
      double[] deviates = new double[perBand];
      double totalWeight = 0;
      for (int i = 0; i < perBand; i++) {
        deviates[i] = logistic((i * GOLDEN_RATIO + generationShift) % 1);
        totalWeight += normalOverLogistic(deviates[i]);
      }
      for (int i = 0; i < perBand; i++) {
        double position = (i + commandShift) / perBand;
        double command = band.secondsAt(position);
        steps.add(
            new Step(
                seconds(MEDIAN_GENERATION_SECONDS * Math.exp(GENERATION_SIGMA * deviates[i])),
                seconds(command),
                seconds(command * Math.exp(RERUN_SIGMA * random.nextGaussian())),
                "job run",
                band.share() * normalOverLogistic(deviates[i]) / totalWeight));
      }
    }
    Collections.shuffle(steps, new Random(random.nextLong()));
    return steps;
  }

  /** Draws steps of 40 kinds. The medians are evenly spaced quantiles, dealt out at random. */
  List<Step> sampleOfKinds(int size, RandomGenerator random) {
    List<Double> medians = new ArrayList<>();
    for (int i = 0; i < KINDS; i++) {
      medians.add(quantile((i + random.nextDouble()) / KINDS));
    }
    Collections.shuffle(medians, new Random(random.nextLong()));
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      int kind = random.nextInt(KINDS);
      steps.add(
          new Step(
              seconds(
                  MEDIAN_GENERATION_SECONDS * Math.exp(GENERATION_SIGMA * random.nextGaussian())),
              seconds(medians.get(kind) * Math.exp(KIND_SIGMA * random.nextGaussian())),
              Duration.ZERO,
              "program%d %c".formatted(kind % PROGRAMS, 'a' + kind / PROGRAMS),
              1));
    }
    return steps;
  }

  private double quantile(double share) {
    double left = share;
    for (Band band : bands) {
      if (left < band.share()) {
        return band.secondsAt(left / band.share());
      }
      left -= band.share();
    }
    return bands.get(bands.size() - 1).longest();
  }

  /** The long steps keep their true proportions, because the host learns from them. */
  private double shareOfSample(Band band) {
    long shortBands = bands.stream().filter(each -> !each.isLong()).count();
    double longShare = bands.stream().filter(Band::isLong).mapToDouble(Band::share).sum();
    return band.isLong()
        ? band.share() / longShare * (shortBands == 0 ? 1 : LONG_STEPS)
        : (1 - LONG_STEPS) / shortBands;
  }

  /**
   * Returns a quantile of the logistic distribution. Its tails are fatter than the normal
   * distribution's, so the sample includes the rare generations that outlast the cache.
   */
  private static double logistic(double quantile) {
    return LOGISTIC_SCALE * Math.log(quantile / (1 - quantile));
  }

  /**
   * Returns the normal density divided by the logistic one, up to a constant. Weighting by it turns
   * a logistic sample into a normal one.
   */
  private static double normalOverLogistic(double deviate) {
    double cosh = Math.cosh(deviate / LOGISTIC_SCALE / 2);
    return Math.exp(-deviate * deviate / 2) * cosh * cosh;
  }

  private static Duration seconds(double seconds) {
    return Duration.ofNanos((long) Math.ceil(seconds * 1e9));
  }
}
