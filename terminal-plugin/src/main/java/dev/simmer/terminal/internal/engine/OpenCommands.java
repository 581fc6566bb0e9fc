package dev.simmer.terminal.internal.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.sdk.Job;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The commands that still have processes, oldest first. A session's list of jobs also holds
 * hundreds of finished ones, and searching that would slow every short call. Thread-safe.
 */
final class OpenCommands {
  @GuardedBy("this")
  private final Map<String, Map<RunningCommand, String>> jobIdsBySession = new HashMap<>();

  synchronized void add(RunningCommand running, Job job) {
    String sessionId = job.context().sessionId();
    jobIdsBySession.computeIfAbsent(sessionId, id -> new LinkedHashMap<>()).put(running, job.id());
    running.onClose(() -> remove(sessionId, running));
  }

  /** Returns the id of the session's first job that runs {@code command} in the background. */
  synchronized Optional<String> inBackground(String sessionId, Command command) {
    for (var entry : jobIdsBySession.getOrDefault(sessionId, Map.of()).entrySet()) {
      if (entry.getKey().isInBackground(command)) {
        return Optional.of(entry.getValue());
      }
    }
    return Optional.empty();
  }

  private synchronized void remove(String sessionId, RunningCommand running) {
    jobIdsBySession.computeIfPresent(
        sessionId,
        (id, jobIds) -> {
          jobIds.remove(running);
          return jobIds.isEmpty() ? null : jobIds;
        });
  }
}
