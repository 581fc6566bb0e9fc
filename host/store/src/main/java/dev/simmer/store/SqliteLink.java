package dev.simmer.store;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** A lock on one byte of a file. SQLite has no channel for hints. */
final class SqliteLink implements Link {
  private final Database database;
  private final Path lockFile;
  private final long hostId;

  SqliteLink(Database database, Path lockFile, long hostId) throws IOException {
    this.database = database;
    this.lockFile = lockFile;
    this.hostId = hostId;
    LockFile.lock(lockFile, hostId);
  }

  @Override
  public boolean keepLock() {
    return false;
  }

  @Override
  public int beat(String statement, Object... values) {
    return database.run(sql -> sql.execute(statement, values));
  }

  @Override
  public boolean receivesHints() {
    return false;
  }

  @Override
  public void send(Collection<Hint> hints) {}

  @Override
  public void sendMailAfterCommit(Sql sql, String sessionIds, List<String> values) {}

  @Override
  public List<Hint> receive(Duration patience) throws InterruptedException {
    Thread.sleep(patience.toMillis());
    return List.of();
  }

  @Override
  public void wakeReceiver() {}

  @Override
  public void close() {
    try {
      LockFile.unlock(lockFile, hostId);
    } catch (IOException ignored) {
      // The operating system drops the lock when the process exits.
    }
  }
}
