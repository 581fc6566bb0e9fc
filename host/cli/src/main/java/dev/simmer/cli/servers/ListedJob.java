package dev.simmer.cli.servers;

/**
 * A job as {@code simmer ps} shows it.
 *
 * @param alive whether the job, or anything that it started, is still running
 */
public record ListedJob(
    String id,
    String application,
    String state,
    boolean alive,
    long ageSeconds,
    String directory,
    String label,
    String lastLine) {}
