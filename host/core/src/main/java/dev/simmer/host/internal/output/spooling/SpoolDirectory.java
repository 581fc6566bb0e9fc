package dev.simmer.host.internal.output.spooling;

import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.spi.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The directory of a host's spools, private to the user and within a total size. Nothing is created
 * until a log needs the disk. Thread-safe.
 */
public final class SpoolDirectory implements AutoCloseable {
  private static final CharMatcher UNSAFE_IN_NAME =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.anyOf("0123456789_-"))
          .negate()
          .precomputed();
  private static final int MAX_ID_IN_NAME = 40;

  private final @Nullable Path durableRoot;
  private final long maxJobBytes;
  private final LogFiles.Opener opener;
  private final Quota quota;
  private final long pid = ProcessHandle.current().pid();
  private final String run = Long.toHexString(ThreadLocalRandom.current().nextLong());
  private final AtomicLong serial = new AtomicLong();

  @GuardedBy("this")
  private @Nullable Path temporaryRoot;

  @GuardedBy("this")
  private boolean closed;

  /** Without a {@code durableRoot}, the directory is temporary. */
  public SpoolDirectory(
      @Nullable Path durableRoot, long maxJobBytes, long maxTotalBytes, LogFiles.Opener opener) {
    this.durableRoot = durableRoot;
    this.maxJobBytes = Math.min(maxJobBytes, maxTotalBytes);
    this.opener = opener;
    this.quota = new Quota(maxTotalBytes, this::foreignLogs);
  }

  /** Makes an empty spool, with no I/O. The ids may be any text. */
  public Spool newSpool(String sessionId, String jobId) {
    String name =
        String.join(
            ".", safe(sessionId), safe(jobId), pid + "-" + run + "-" + serial.incrementAndGet());
    return new Spool(this, name, maxJobBytes);
  }

  /** Opens the files that any process, even a killed one, left at a location. */
  public static Spool restore(Path location) {
    Spool spool = new Spool(new SpoolDirectory(null, 0, 0, LogFiles::create), "", 0);
    spool.load(location);
    return spool;
  }

  /** Frees all descriptors, and deletes a temporary directory. No new log reaches the disk. */
  @Override
  public void close() {
    Path temporary;
    synchronized (this) {
      closed = true;
      temporary = temporaryRoot;
    }
    quota.spools().forEach(durableRoot == null ? Spool::discard : Spool::finish);
    if (temporary != null) {
      LogFiles.delete(temporary);
    }
  }

  Quota quota() {
    return quota;
  }

  LogFiles.Opener opener() {
    return opener;
  }

  /** Creates a log's directory. The lock makes sure that {@link #close} sees every spool. */
  synchronized Path createLog(String name, Spool spool) throws IOException {
    if (closed) {
      throw new IOException("the host is closed");
    }
    Path log = root().resolve(name);
    OwnerOnly.createDirectories(log);
    quota.track(spool);
    return log;
  }

  @GuardedBy("this")
  private Path root() throws IOException {
    if (durableRoot != null) {
      return durableRoot;
    }
    // If the system has cleaned it away, make a new one: another user may have taken the old name.
    if (temporaryRoot == null || !Files.isDirectory(temporaryRoot)) {
      temporaryRoot = TemporaryRoot.createIn(Path.of(System.getProperty("java.io.tmpdir")));
    }
    return temporaryRoot;
  }

  private List<ForeignLog> foreignLogs() {
    return durableRoot == null ? List.of() : ForeignLog.in(durableRoot, run);
  }

  private static String safe(String id) {
    String start = id.substring(0, Math.min(id.length(), MAX_ID_IN_NAME));
    return UNSAFE_IN_NAME.replaceFrom(start, '_');
  }
}
