package dev.simmer.cli.stats;

/** What is counted. */
public enum Count {
  HAND_OFFS,
  WAKES,
  REFRESHES,

  /** How long the jobs that were handed off ran, from their call to their ending. */
  JOB_SECONDS
}
