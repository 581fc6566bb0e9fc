package dev.simmer.store;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.store.Sessions.Session;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Erases a session's jobs and events, and deletes this machine's logs of erased jobs. */
final class Erasure {
  private static final Logger LOG = LoggerFactory.getLogger(Erasure.class);
  private static final Duration FOLLOW_EVERY = Duration.ofSeconds(5);

  /** Allows for clocks that differ, and for a job that goes on printing while it is stopped. */
  private static final Duration OVERLAP = Duration.ofMinutes(1);

  /** A log's name is its session's id, its job's id and a suffix. Each id is cut to this. */
  private static final int LONGEST_ID_IN_NAME = 40;

  private final Tables tables;
  private final String application;
  private final Path logs;

  /** Only the {@link Watcher} uses these two. */
  private Instant followedUntil;

  private long followAtNanos = System.nanoTime();

  Erasure(Tables tables, Path logs, Duration retention) {
    this.tables = tables;
    this.logs = logs;
    application = tables.self.application();
    // The logs of what was erased before that have expired.
    Instant now = tables.clock.instant();
    boolean forEver = retention.compareTo(Duration.between(Instant.EPOCH, now)) > 0;
    followedUntil = forEver ? Instant.EPOCH : now.minus(retention);
  }

  boolean erase(String sessionId, long epoch) {
    Optional<Session> erased = tables.database.transact(sql -> deleteRows(sql, sessionId, epoch));
    erased.ifPresent(tables.changes::announce);
    deleteLogs(erased.stream().toList());
    return erased.isPresent();
  }

  /** Deletes the logs of the sessions that any host has lately erased. */
  void followOtherHosts() {
    if (System.nanoTime() - followAtNanos >= 0) {
      followAtNanos = System.nanoTime() + FOLLOW_EVERY.toNanos();
      Instant now = tables.clock.instant();
      String query = "SELECT * FROM simmer_sessions WHERE application = ? AND erased_at > ?";
      Instant since = followedUntil.minus(OVERLAP);
      deleteLogs(tables.database.run(sql -> sql.query(query, Session::read, application, since)));
      followedUntil = now;
    }
  }

  /** Lists the directory, because a job has a log before it has a row. */
  void deleteLogs(List<Session> sessions) {
    if (sessions.isEmpty() || !Files.isDirectory(logs)) {
      return;
    }
    Map<String, Erased> byName =
        sessions.stream().collect(toMap(Erasure::inName, Session::erased, (one, other) -> one));
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(logs)) {
      for (Path log : entries) {
        List<String> ids = Splitter.on('.').splitToList(String.valueOf(log.getFileName()));
        Erased erased = byName.get(ids.get(0));
        if (erased != null
            && ids.size() > 1
            && erased.includes(new JobRef(ids.get(0), ids.get(1)), Instant.MIN)
            && !tables.database.run(sql -> Expiry.isRecorded(sql, log))) {
          delete(log);
        }
      }
    } catch (IOException e) {
      LOG.warn("The logs of erased jobs could not be listed: {}", e.toString());
    }
  }

  /** A job that gets its row between the two locks may cause a deadlock, which a retry ends. */
  private Optional<Session> deleteRows(Sql sql, String sessionId, long epoch) throws SQLException {
    tables.jobWrites.lockUnended(sql, sessionId);
    if (tables.sessions.change(sql, sessionId).epoch() > epoch) {
      return Optional.empty();
    }
    for (String table : List.of("simmer_jobs", "simmer_events")) {
      sql.execute(
          "DELETE FROM %s WHERE application = ? AND session_id = ?".formatted(table),
          application,
          sessionId);
    }
    return sql.first(
        """
        UPDATE simmer_sessions SET erased_at = ?, erased_through = last_job_number
        WHERE application = ? AND id = ? RETURNING *
        """,
        Session::read,
        tables.clock.instant(),
        application,
        sessionId);
  }

  private static String inName(Session session) {
    return Ascii.truncate(session.id(), LONGEST_ID_IN_NAME, "").replaceAll("[^\\w-]", "_");
  }

  private static void delete(Path log) {
    try {
      MoreFiles.deleteRecursively(log, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      // Another host of this machine may have been deleting it too.
      if (Files.exists(log)) {
        LOG.warn("The log of an erased job could not be deleted: {}", e.toString());
      }
    }
  }
}
