package dev.simmer.host.inbox;

/**
 * Names one job among those of all sessions.
 *
 * @param jobId the id that the model knows, such as {@code bash_1}
 * @since 0.3.0
 */
public record JobRef(String sessionId, String jobId) {}
