package dev.simmer.benchmarks.cost;

import java.time.Duration;

/**
 * The model generates, and then one command runs while the agent has nothing else to do.
 *
 * @param earlierRun how long the same command took the time before
 * @param kind the program and its subcommand
 * @param weight how much of the workload this step stands for
 */
record Step(
    Duration generation, Duration command, Duration earlierRun, String kind, double weight) {
  /** Returns what someone would pay who knew beforehand how long the command takes. */
  double optimum() {
    double lifetimes = (double) generation.plus(command).toNanos() / Bill.LIFETIME.toNanos();
    return Math.min(Bill.WRITE, Bill.READ * Math.ceil(lifetimes));
  }
}
