package dev.simmer.store;

import com.google.common.collect.Iterables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The table of sessions. A transaction that locks several kinds of row takes a job's first, then
 * its session's, and then events and messages, so that no two wait for each other.
 */
final class Sessions {
  /** More job numbers than one session reserves while a standby lags. */
  private static final long NUMBERS_SKIPPED_PER_FAILOVER = 100_000;

  private static final int IDS_PER_QUERY = 500;

  private final Backend backend;
  private final String application;

  record Session(
      String id, long holderId, long epoch, long epochHostId, long changes, Erased erased) {
    static Session read(Row row) throws SQLException {
      return new Session(
          row.text("id"),
          row.number("holder_id"),
          row.number("epoch"),
          row.number("epoch_host_id"),
          row.number("changes"),
          Erased.read(row));
    }
  }

  Sessions(Backend backend, String application) {
    this.backend = backend;
    this.application = application;
  }

  /** Counts a change to the session, creating its row if need be, and locks that row. */
  Session change(Sql sql, String id) throws SQLException {
    return sql.query(
            """
            INSERT INTO simmer_sessions (application, id, changes) VALUES (?, ?, 1)
            ON CONFLICT (application, id) DO UPDATE SET changes = simmer_sessions.changes + 1
            RETURNING *
            """,
            Session::read,
            application,
            id)
        .get(0);
  }

  /** Counts a change to a session that has a row, and gives that row once it has been sent. */
  Supplier<Optional<Session>> changeLater(Sql sql, String id) throws SQLException {
    return sql.firstLater(
        "UPDATE simmer_sessions SET changes = changes + 1 WHERE application = ? AND id = ? RETURNING *",
        Session::read,
        application,
        id);
  }

  /**
   * Gives the session to a host if {@code holderId} has it, and then returns its row. The new epoch
   * is above any that the session has had, even one that a failover has lost.
   */
  Supplier<Optional<Session>> takeLater(Sql sql, String id, long holderId, long hostId)
      throws SQLException {
    return sql.firstLater(
        """
        UPDATE simmer_sessions SET holder_id = ?, epoch_host_id = ?, unassigned = FALSE,
          changes = changes + 1, epoch = CASE WHEN epoch < %1$s THEN %1$s ELSE epoch + 1 END
        WHERE application = ? AND id = ? AND holder_id = ? RETURNING *
        """
            .formatted("(%s - 1) * %s".formatted(backend.timeline(), 1L << Integer.SIZE)),
        Session::read,
        hostId,
        hostId,
        application,
        id,
        holderId);
  }

  void give(Sql sql, String id, long hostId, long epoch) throws SQLException {
    sql.execute(
        """
        UPDATE simmer_sessions SET holder_id = ?, epoch_host_id = ?, epoch = ?, unassigned = FALSE
        WHERE application = ? AND id = ?
        """,
        hostId,
        hostId,
        epoch,
        application,
        id);
  }

  /** Frees the session if that hold is still its last, and then returns its row. */
  List<Session> release(Sql sql, String id, long hostId, long epoch) throws SQLException {
    return sql.query(
        """
        UPDATE simmer_sessions SET holder_id = 0, changes = changes + 1
        WHERE application = ? AND id = ? AND holder_id = ? AND epoch <= ? RETURNING *
        """,
        Session::read,
        application,
        id,
        hostId,
        epoch);
  }

  long reserveJobNumbers(Sql sql, String id, long atLeast, int count) throws SQLException {
    change(sql, id);
    long timeline = sql.numbers("SELECT " + backend.timeline()).get(0);
    long free =
        sql.query(
                """
                SELECT last_job_number, coalesce(session.timeline, store.timeline) AS timeline
                FROM simmer_sessions session, simmer_store store
                WHERE application = ? AND session.id = ?
                """,
                row ->
                    row.number("last_job_number")
                        + 1
                        + Math.abs(timeline - row.number("timeline"))
                            * NUMBERS_SKIPPED_PER_FAILOVER,
                application,
                id)
            .get(0);
    long first = Math.max(free, atLeast);
    sql.execute(
        "UPDATE simmer_sessions SET last_job_number = ?, timeline = ? WHERE application = ? AND id = ?",
        first + count - 1,
        timeline,
        application,
        id);
    return first;
  }

  /** Deletes a row that was made only to be locked, so that it is not listed as a session. */
  void deleteIfUnused(Sql sql, String id) throws SQLException {
    sql.execute(
        """
        DELETE FROM simmer_sessions AS session
        WHERE application = ? AND id = ? AND epoch = 0 AND last_job_number = 0
          AND NOT EXISTS (SELECT 1 FROM simmer_jobs
            WHERE application = session.application AND session_id = session.id)
        """,
        application,
        id);
  }

  /** Returns the rows of those of the sessions that have one. */
  List<Session> read(Sql sql, Collection<String> ids) throws SQLException {
    List<Session> found = new ArrayList<>();
    for (List<String> some : Iterables.partition(ids, IDS_PER_QUERY)) {
      found.addAll(
          sql.query(
              "SELECT * FROM simmer_sessions WHERE application = ? AND id IN (%s)"
                  .formatted(Sql.parameters(some)),
              Session::read,
              application,
              some));
    }
    return found;
  }

  List<Session> heldBy(Sql sql, long hostId) throws SQLException {
    return sql.query(
        "SELECT * FROM simmer_sessions WHERE holder_id = ? AND holder_id > 0",
        Session::read,
        hostId);
  }

  static List<String> applications(Sql sql) throws SQLException {
    return sql.strings(
        "SELECT DISTINCT application FROM simmer_sessions WHERE application <> ?",
        Inheritance.UNCLAIMED);
  }

  List<String> ids(Sql sql) throws SQLException {
    return sql.strings("SELECT id FROM simmer_sessions WHERE application = ?", application);
  }
}
