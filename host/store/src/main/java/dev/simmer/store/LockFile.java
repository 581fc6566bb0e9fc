package dev.simmer.store;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * An empty file in which each host locks the byte whose offset is its id. Give its real path.
 *
 * <p>POSIX locks belong to the process, and closing any descriptor of a file drops all of the
 * process's locks on it. So the stores of one JVM share one channel, and the last of them closes
 * it. This class makes only non-blocking calls on the channel, because an interrupt during a
 * blocking call would close it.
 */
final class LockFile {
  @GuardedBy("LockFile.class")
  private static final Map<Path, LockFile> OPEN = new HashMap<>();

  private final FileChannel channel;
  private final Map<Long, FileLock> lockedHere = new HashMap<>();

  private LockFile(Path path) throws IOException {
    channel = FileChannel.open(path, READ, WRITE);
  }

  static void lock(Path path, long hostId) throws IOException {
    use(
        path,
        file -> {
          FileLock lock = file.channel.tryLock(hostId, 1, false);
          if (lock == null) {
            throw new IOException("another program has locked " + path);
          }
          file.lockedHere.put(hostId, lock);
        });
  }

  /** Returns those of the hosts that have their lock. */
  static Set<Long> locked(Path path, Collection<Long> hostIds) throws IOException {
    Set<Long> locked = new HashSet<>();
    use(
        path,
        file -> {
          for (long hostId : hostIds) {
            if (file.isLocked(hostId)) {
              locked.add(hostId);
            }
          }
        });
    return locked;
  }

  static void unlock(Path path, long hostId) throws IOException {
    use(
        path,
        file -> {
          FileLock lock = file.lockedHere.remove(hostId);
          if (lock != null) {
            lock.release();
          }
        });
  }

  private interface Use {
    void of(LockFile file) throws IOException;
  }

  private static synchronized void use(Path path, Use use) throws IOException {
    LockFile file = OPEN.get(path);
    if (file == null) {
      file = new LockFile(PrivateFiles.createFile(path));
      OPEN.put(path, file);
    }
    try {
      use.of(file);
    } finally {
      if (file.lockedHere.isEmpty()) {
        OPEN.remove(path);
        file.channel.close();
      }
    }
  }

  private boolean isLocked(long hostId) throws IOException {
    if (lockedHere.containsKey(hostId)) {
      return true;
    }
    // The probe is a shared lock. If it were exclusive, two processes that probed at once could
    // each mistake the other's probe for the host's lock.
    try (FileLock probe = channel.tryLock(hostId, 1, true)) {
      return probe == null;
    }
  }
}
