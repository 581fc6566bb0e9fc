package dev.simmer.store;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.simmer.host.inbox.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes an application's old rows and logs, once an hour, in batches that hold up no other write.
 * A session's row is never deleted, because it holds the last job number, and job ids must not be
 * reused.
 */
final class Expiry {
  private static final Logger LOG = LoggerFactory.getLogger(Expiry.class);
  private static final Duration EVERY = Duration.ofHours(1);
  private static final int BATCH = 500;

  private final Tables tables;
  private final Path logs;
  private final Duration retention;
  private volatile boolean started;
  private Instant due = Instant.MIN;

  Expiry(Tables tables, Path logs, Duration retention) {
    this.tables = tables;
    this.logs = logs;
    this.retention = retention;
  }

  /** Lets deleting begin, and returns whether it had not. */
  boolean start() {
    boolean first = !started;
    started = true;
    return first;
  }

  /**
   * Deletes one batch if that is due, and returns whether more is left. A failure is only logged,
   * since the next hour's run tries again.
   */
  boolean deleteSome() {
    Instant now = tables.clock.instant();
    if (!started
        || now.isBefore(due)
        || retention.compareTo(Duration.between(Instant.EPOCH, now)) > 0) {
      return false;
    }
    Instant cutoff = now.minus(retention);
    try {
      if (tables.database.transact(sql -> deleteRows(sql, cutoff))) {
        return true;
      }
      tables.database.write(tables.hosts::forgetLongGone);
      deleteLogs(cutoff.toEpochMilli());
    } catch (IOException | StoreException e) {
      LOG.warn("Old jobs could not be deleted: {}", e.getMessage());
    }
    due = now.plus(EVERY);
    return false;
  }

  private boolean deleteRows(Sql sql, Instant cutoff) throws SQLException {
    String application = tables.self.application();
    int jobs =
        sql.execute(
            """
            DELETE FROM simmer_jobs WHERE seq IN (
              SELECT seq FROM simmer_jobs job
              WHERE application = ? AND ended_at < ? AND NOT EXISTS (
                SELECT 1 FROM simmer_events
                WHERE application = job.application AND session_id = job.session_id
                  AND job_id = job.id AND acknowledged_at IS NULL)
              ORDER BY ended_at LIMIT ?)
            """,
            application,
            cutoff,
            BATCH);
    int events =
        sql.execute(
            """
            DELETE FROM simmer_events WHERE seq IN (
              SELECT seq FROM simmer_events WHERE application = ? AND acknowledged_at < ?
              ORDER BY acknowledged_at LIMIT ?)
            """,
            application,
            cutoff,
            BATCH);
    return jobs == BATCH || events == BATCH;
  }

  /**
   * Deletes the old logs that no job's row refers to. It lists the directory instead of following
   * the deleted rows, because another machine may have deleted the rows, and a killed host leaves
   * logs that never had one. It never deletes a path that it read from the database.
   */
  private void deleteLogs(long cutoff) throws IOException {
    if (!Files.isDirectory(logs)) {
      return;
    }
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(logs)) {
      for (Path log : entries) {
        if (log.toFile().lastModified() < cutoff
            && !tables.database.run(sql -> isRecorded(sql, log))) {
          deleteIfUntouchedSince(log, cutoff);
        }
      }
    }
  }

  /** Compares the name alone, since hosts may reach the directory by different paths. */
  static boolean isRecorded(Sql sql, Path log) throws SQLException {
    String name = String.valueOf(log.getFileName());
    return sql.exists("SELECT 1 FROM simmer_jobs WHERE log_name = ? LIMIT 1", name);
  }

  private static void deleteIfUntouchedSince(Path log, long cutoff) {
    try (Stream<Path> files = Files.walk(log)) {
      if (files.allMatch(file -> file.toFile().lastModified() < cutoff)) {
        MoreFiles.deleteRecursively(log, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException | UncheckedIOException e) {
      LOG.debug("Another host may be deleting the same log", e);
    }
  }
}
