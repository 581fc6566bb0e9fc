package dev.simmer.store;

import dev.simmer.host.inbox.JobRequest;
import dev.simmer.store.Sessions.Session;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Records the usual callback, and tells the other hosts of it, in one round trip. */
final class FirstRequests {
  private static final String HAS_TOKEN =
      "seq = (SELECT max(job_seq) FROM simmer_tokens WHERE hash = ?) AND application = ?";

  private final Tables tables;
  private final Link link;

  FirstRequests(Tables tables, Link link) {
    this.tables = tables;
    this.link = link;
  }

  boolean add(String tokenHash, JobRequest request, Instant now) {
    List<String> token = List.of(tokenHash, tables.self.application());
    Counted<Long> added = tables.database.transactRepeatably(sql -> add(sql, token, request, now));
    Optional<Long> hostId = added.change().get();
    if (hostId.isPresent()) {
      added.session().get().ifPresent(session -> announce(session, hostId.get()));
    }
    return hostId.isPresent();
  }

  /** The change is the job's host, if the request was added. */
  private Counted<Long> add(Sql sql, List<String> token, JobRequest request, Instant now)
      throws SQLException {
    Supplier<Optional<Long>> hostId =
        sql.firstLater(
            "UPDATE simmer_jobs SET requests = 1, needs_host_at = 0 WHERE "
                + HAS_TOKEN
                + " AND requests = 0 AND ended_at IS NULL AND (kill_at IS NULL OR kill_at >= ?)"
                + " RETURNING host_id",
            row -> row.number("host_id"),
            token,
            now);
    // A job's count is ahead of its requests only if this very transaction has raised it.
    sql.executeLater(
        "INSERT INTO simmer_requests (job_seq, position, request_key, id, kind, requested_by, text)"
            + " SELECT seq, 1, ?, ?, ?, ?, ? FROM simmer_jobs WHERE "
            + HAS_TOKEN
            + " AND requests = 1 AND NOT EXISTS (SELECT 1 FROM simmer_requests WHERE job_seq = seq)",
        JobWrites.columnsOf(request),
        token);
    Supplier<Optional<Session>> session =
        sql.firstLater(
            "UPDATE simmer_sessions SET changes = changes + 1 WHERE (application, id) ="
                + " (SELECT application, session_id FROM simmer_jobs WHERE "
                + HAS_TOKEN
                + ") RETURNING *",
            Session::read,
            token);
    link.sendMailAfterCommit(
        sql,
        "SELECT session_id FROM simmer_jobs job WHERE "
            + HAS_TOKEN
            + " AND host_id + 0 = 0 AND needs_host_at = 0 AND status IS NULL AND (SELECT holder_id"
            + " FROM simmer_sessions WHERE application = job.application AND id = session_id) = 0",
        token);
    return new Counted<>(hostId, session);
  }

  private void announce(Session session, long hostId) {
    if (hostId == Identity.NO_HOST && session.holderId() == Identity.NO_HOST) {
      tables.changes.announceLater(session);
      tables.watches.tell(session.id());
      tables.mail.announce(List.of(session.id()));
    } else {
      tables.changes.announce(session);
    }
  }
}
