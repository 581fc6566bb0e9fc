package dev.simmer.store;

import static java.util.stream.Collectors.joining;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobRequest;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The conditional writes to a job's row. Each must run in a transaction. */
final class JobWrites {
  /** An update leaves the first two as they are, and works the third out. */
  private static final Set<String> NOT_COPIED = Set.of("session_id", "id", "needs_host_at");

  private final Backend backend;
  private final String application;
  private final long hostId;

  JobWrites(Backend backend, String application, long hostId) {
    this.backend = backend;
    this.application = application;
    this.hostId = hostId;
  }

  /**
   * Replaces the row unless it is later than {@code job}, and returns whether it is this host's.
   */
  boolean write(Sql sql, JobRecord job, Instant now) throws SQLException {
    Map<String, @Nullable Object> columns = JobColumns.of(job, hostId, now);
    List<Long> written = sql.numbers(upsert(columns.keySet()), application, columns.values());
    if (written.isEmpty()) {
      return sql.exists(
          """
          SELECT 1 FROM simmer_jobs
          WHERE application = ? AND session_id = ? AND id = ? AND epoch = ? AND epoch_host_id = ?
          """,
          application,
          job.ref().sessionId(),
          job.ref().jobId(),
          job.claim().epoch(),
          hostId);
    }
    for (String hash : job.park().tokenHashes()) {
      sql.executeLater(
          "INSERT INTO simmer_tokens (job_seq, hash) VALUES (?, ?) ON CONFLICT DO NOTHING",
          written.get(0),
          hash);
    }
    return true;
  }

  /** Locks a session's jobs, for a transaction that goes on to lock the session. */
  void lockUnended(Sql sql, String sessionId) throws SQLException {
    sql.executeLater(
        "SELECT 1 FROM simmer_jobs WHERE application = ? AND session_id = ? AND ended_at IS NULL "
            + backend.forUpdate(),
        application,
        sessionId);
  }

  void delete(Sql sql, JobRef job) throws SQLException {
    sql.execute(
        "DELETE FROM simmer_jobs WHERE application = ? AND session_id = ? AND id = ?",
        application,
        job.sessionId(),
        job.jobId());
  }

  /** Makes the job this host's if one of those hosts has left it at that epoch, and returns it. */
  Supplier<Optional<JobReads.Stored>> claimLater(
      Sql sql, JobRecord job, String hostName, Set<Long> vacancies) throws SQLException {
    return sql.firstLater(
        """
        UPDATE simmer_jobs
        SET host_id = ?, epoch_host_id = ?, host_name = ?, epoch = epoch + 1, version = 0
        WHERE application = ? AND session_id = ? AND id = ? AND epoch = ? AND ended_at IS NULL
          AND host_id + 0 IN %s
        RETURNING *
        """
            .formatted(Sql.listOf(vacancies)),
        JobReads.Stored::read,
        hostId,
        hostId,
        hostName,
        application,
        job.ref().sessionId(),
        job.ref().jobId(),
        job.claim().epoch());
  }

  /**
   * Adds a request to a job that has not ended, unless one has that key, and then gives the host
   * that has the job.
   */
  Supplier<Optional<Long>> requestLater(Sql sql, JobRef job, JobRequest request)
      throws SQLException {
    // The lock keeps out the job's ending and rival requests.
    sql.executeLater(
        """
        INSERT INTO simmer_requests (job_seq, position, request_key, id, kind, requested_by, text)
        SELECT seq, requests + 1, ?, ?, ?, ?, ? FROM simmer_jobs
        WHERE application = ? AND session_id = ? AND id = ? AND ended_at IS NULL %s
        ON CONFLICT DO NOTHING
        """
            .formatted(backend.forUpdate()),
        columnsOf(request),
        application,
        job.sessionId(),
        job.jobId());
    return sql.firstLater(
        """
        UPDATE simmer_jobs SET requests = requests + 1, needs_host_at = 0
        WHERE application = ? AND session_id = ? AND id = ?
          AND requests < (SELECT max(position) FROM simmer_requests WHERE job_seq = simmer_jobs.seq)
        RETURNING host_id
        """,
        row -> row.number("host_id"),
        application,
        job.sessionId(),
        job.jobId());
  }

  /** Returns the values of a request's columns, from its key to its text. */
  static List<String> columnsOf(JobRequest request) {
    return List.of(
        request.key(),
        request.id(),
        JobColumns.nameOf(request.kind()),
        request.by(),
        request.text());
  }

  private static String upsert(Set<String> columns) {
    return """
    INSERT INTO simmer_jobs AS earlier (application, %s) VALUES (?, %s)
    ON CONFLICT (application, session_id, id) DO UPDATE SET %s,
      needs_host_at =
        CASE WHEN earlier.requests > excluded.requests_handled THEN 0 ELSE excluded.needs_host_at END
    WHERE earlier.ended_at IS NULL AND (earlier.epoch < excluded.epoch
      OR (earlier.epoch = excluded.epoch AND earlier.epoch_host_id = excluded.epoch_host_id
        AND earlier.version <= excluded.version))
    RETURNING seq
    """
        .formatted(
            String.join(", ", columns),
            Sql.parameters(columns),
            columns.stream()
                .filter(name -> !NOT_COPIED.contains(name))
                .map(name -> name + " = excluded." + name)
                .collect(joining(", ")));
  }
}
