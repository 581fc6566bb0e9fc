package dev.simmer.host.internal.cache;

import com.google.common.math.DoubleMath;
import java.time.Duration;
import java.util.List;

/** How long the recent jobs of one kind ran. Immutable. */
record Histogram(List<Bar> bars) {
  private static final int STEPS_PER_DOUBLING = 3;

  /** Spreads each job over about 25% either way, since the next one will not take just as long. */
  private static final int SHARPNESS = 7;

  private static final int WEIGHT_OF_FORESIGHT = 20;

  /**
   * The jobs that ran for about the same time.
   *
   * @param step that time, as {@link #stepOf} gives it
   * @param finished false for jobs that were cut short, of which we know only that they got so far
   * @param jobs how many there were. An old job counts as a fraction
   */
  record Bar(int step, boolean finished, double jobs) {
    double runningAt(double seconds) {
      double centre = Math.pow(2, (double) step / STEPS_PER_DOUBLING);
      return jobs / (1 + Math.pow(seconds / centre, SHARPNESS));
    }
  }

  /** Stands for a job's foreseen duration, so that one which is a little overdue is waited for. */
  static Histogram around(Duration foreseen) {
    return new Histogram(List.of(new Bar(stepOf(foreseen), true, WEIGHT_OF_FORESIGHT)));
  }

  /** Returns the place of a time on a logarithmic scale. */
  static int stepOf(Duration time) {
    return (int)
        Math.round(STEPS_PER_DOUBLING * DoubleMath.log2(Math.max(1.0, (double) time.toSeconds())));
  }

  /**
   * Returns the chance that a job which runs at {@code from} seconds has finished by {@code to}.
   * The chance that was {@code assumed} so far counts for as much as {@code assumedJobs} jobs.
   */
  double chanceOfFinishing(double from, double to, double assumed, double assumedJobs) {
    double running = assumedJobs;
    double finishing = assumedJobs * assumed;
    for (Bar bar : bars) {
      running += bar.runningAt(from);
      finishing += bar.finished() ? bar.runningAt(from) - bar.runningAt(to) : 0;
    }
    return finishing / running;
  }
}
