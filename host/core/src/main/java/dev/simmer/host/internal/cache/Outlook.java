package dev.simmer.host.internal.cache;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What earlier jobs say of when a running job will end. Immutable.
 *
 * @param history of each of the job's kinds, from the widest to the narrowest
 * @param elapsed how long the job has run
 * @param untilTimeout how much longer it can run at most
 */
record Outlook(List<Histogram> history, Duration elapsed, Optional<Duration> untilTimeout) {
  static final Outlook UNKNOWN = new Outlook(List.of(), Duration.ZERO, Optional.empty());

  /** Until jobs say otherwise, each refresh is expected to save this multiple of its cost. */
  private static final double FIRST_GUESS = 2;

  /** For how many jobs the first guess counts against all jobs, and each kind against the next. */
  private static final double WEIGHT_OF_WIDER_KIND = 2;

  private static final int FURTHEST_REFRESH = 100;

  /**
   * Returns whether some number of further refreshes, from one to {@code affordable}, costs no more
   * in expectation than to stop now. A job that ends while they last saves one miss.
   *
   * @param price the cost of a refresh as a share of the cost of a miss
   */
  boolean repays(double price, Duration interval, double affordable) {
    double stillRunning = 1;
    double gain = 0;
    for (int sent = 0; sent < Math.min(affordable, FURTHEST_REFRESH); sent++) {
      double ends = chanceOfEnding(interval, sent, Math.min(1, FIRST_GUESS * price));
      gain += stillRunning * (ends - price);
      if (gain >= 0) {
        return true;
      }
      stillRunning *= 1 - ends;
    }
    return false;
  }

  /** Returns the chance that a job which outlasts so many intervals ends in the next. */
  private double chanceOfEnding(Duration interval, int outlasted, double firstGuess) {
    Duration ahead = interval.multipliedBy(outlasted + 1L);
    if (untilTimeout.filter(left -> left.compareTo(ahead) <= 0).isPresent()) {
      return 1;
    }
    double to = elapsed.plus(ahead).toSeconds();
    double chance = firstGuess;
    for (Histogram kind : history) {
      chance = kind.chanceOfFinishing(to - interval.toSeconds(), to, chance, WEIGHT_OF_WIDER_KIND);
    }
    return chance;
  }
}
