package dev.simmer.benchmarks.parked;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Signals and their echoes. A signal holds its wait's number and the time at which it was sent. */
final class Resumes {
  private Resumes() {}

  static String signal(int number) {
    return number + " " + micros();
  }

  /**
   * Prints the wait's number and how many microseconds its signal took. A worker calls it first.
   */
  static void report(String signal) {
    long now = micros();
    int space = signal.indexOf(' ');
    System.out.println(
        "resumed "
            + signal.substring(0, space)
            + " "
            + (now - Long.parseLong(signal.substring(space + 1))));
  }

  private static long micros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }
}
