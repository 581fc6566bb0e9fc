package dev.simmer.host.internal.output.spooling;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** Makes a host's temporary directory, and deletes those that killed hosts have left behind. */
public final class TemporaryRoot {
  private static final String PREFIX = "simmer-logs-";

  /** A live host in another container looks dead from here, so recent logs are left alone. */
  private static final Duration GRACE = Duration.ofDays(1);

  private TemporaryRoot() {}

  public static Path createIn(Path parent) throws IOException {
    Path root = Files.createTempDirectory(parent, PREFIX);
    long cutoff = Instant.now().minus(GRACE).toEpochMilli();
    for (Path other : LogFiles.list(parent)) {
      if (String.valueOf(other.getFileName()).startsWith(PREFIX)
          && other.toFile().lastModified() < cutoff
          && isDirectoryOfSameUser(other, root)) {
        ForeignLog.in(other, "").stream()
            .filter(log -> log.orphaned() && log.changedMillis() < cutoff)
            .forEach(log -> LogFiles.deleteLog(log.location()));
        LogFiles.delete(other);
      }
    }
    return root;
  }

  private static boolean isDirectoryOfSameUser(Path other, Path own) {
    try {
      return Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own));
    } catch (IOException e) {
      return false;
    }
  }
}
