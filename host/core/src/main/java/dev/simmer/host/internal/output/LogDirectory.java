package dev.simmer.host.internal.output;

import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.LogFiles;
import dev.simmer.host.internal.output.spooling.SpoolDirectory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a host keeps its jobs' logs, private to the user and within a total size. Nothing is
 * created until a log needs the disk. Thread-safe.
 */
public final class LogDirectory implements AutoCloseable {
  private final SpoolDirectory spools;

  LogDirectory(
      @Nullable Path durableRoot, long maxJobBytes, long maxTotalBytes, LogFiles.Opener opener) {
    spools = new SpoolDirectory(durableRoot, maxJobBytes, maxTotalBytes, opener);
  }

  /** A directory among the system's temporary files, which {@link #close} deletes. */
  public static LogDirectory temporary(long maxJobBytes, long maxTotalBytes) {
    return new LogDirectory(null, maxJobBytes, maxTotalBytes, LogFiles::create);
  }

  /**
   * A directory that outlives the host. Several processes may share it; their logs and those of
   * earlier runs count toward the total.
   */
  public static LogDirectory durable(Path root, long maxJobBytes, long maxTotalBytes) {
    return new LogDirectory(root.toAbsolutePath(), maxJobBytes, maxTotalBytes, LogFiles::create);
  }

  /**
   * Opens what any process, even a killed one, left at a {@linkplain JobLog#persist location}. The
   * log ignores appends, and can be discarded.
   *
   * @return nothing if the log is gone, as it is once it was deleted to make room
   */
  public static Optional<JobLog> restore(Path location) {
    if (!Files.isDirectory(location) || !Files.isReadable(location)) {
      return Optional.empty();
    }
    return Optional.of(JobLog.restored(SpoolDirectory.restore(location), location));
  }

  /** Makes an empty log, with no I/O. The ids may be any text. */
  public JobLog create(String sessionId, String jobId, Secrets secrets) {
    return JobLog.writable(spools.newSpool(sessionId, jobId), secrets);
  }

  /** Frees all descriptors, and deletes a temporary directory. No new log reaches the disk. */
  @Override
  public void close() {
    spools.close();
  }
}
