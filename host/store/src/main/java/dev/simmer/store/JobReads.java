package dev.simmer.store;

import static java.util.stream.Collectors.joining;

import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRecord.Claim;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.inbox.JobState;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads jobs, and fills in what their rows alone do not tell: vacancy and requests. */
final class JobReads {
  private static final String SEQ_OF_JOB =
      "(SELECT seq FROM simmer_jobs WHERE application = ? AND session_id = ? AND id = ?)";

  /** The requests, with columns whose names are not those of a job's. */
  private static final String REQUESTS =
      """
      (SELECT job_seq, position, request_key, id AS request_id, kind AS request_kind, requested_by,
        text AS request_text FROM simmer_requests) request\
      """;

  private final Identity self;
  private final Hosts hosts;

  record Stored(JobRecord job, long seq, long hostId, long requests) {
    static Stored read(Row row) throws SQLException {
      return new Stored(
          JobColumns.read(row), row.number("seq"), row.number("host_id"), row.number("requests"));
    }

    boolean isUnended() {
      return job.state() != JobState.ENDED;
    }
  }

  JobReads(Identity self, Hosts hosts) {
    this.self = self;
    this.hosts = hosts;
  }

  Optional<JobRecord> job(Sql sql, JobRef job) throws IOException, SQLException {
    return where(sql, "session_id = ? AND id = ?", job.sessionId(), job.jobId()).stream().findAny();
  }

  /** Returns the job if it has not ended, and this host was given that epoch of it. */
  Optional<JobRecord> claimedHere(Sql sql, JobRef job, long epoch)
      throws IOException, SQLException {
    String condition =
        "session_id = ? AND id = ? AND epoch = ? AND epoch_host_id = ? AND ended_at IS NULL";
    return where(sql, condition, job.sessionId(), job.jobId(), epoch, self.hostId()).stream()
        .findAny();
  }

  /**
   * Returns a row that this host has just claimed, given the requests that it was known to have.
   */
  JobRecord justClaimed(Sql sql, Stored row, List<JobRequest> known) throws SQLException {
    return complete(sql, row, /* vacant= */ false, known);
  }

  Optional<JobRecord> withToken(Sql sql, String hash) throws IOException, SQLException {
    return where(sql, "seq = (SELECT max(job_seq) FROM simmer_tokens WHERE hash = ?)", hash)
        .stream()
        .findAny();
  }

  List<JobRecord> find(Sql sql, JobQuery query) throws IOException, SQLException {
    if (query.states().isEmpty()) {
      return List.of();
    }
    List<String> conditions = new ArrayList<>(List.of(inStates(query.states())));
    List<Object> values = new ArrayList<>();
    if (query.sessionId() != null) {
      conditions.add("session_id = ?");
      values.add(query.sessionId());
    }
    if (query.user() != null) {
      conditions.add("user_name = ?");
      values.add(query.user());
    }
    if (query.before() != null) {
      conditions.add("seq < " + SEQ_OF_JOB);
      values.addAll(
          List.of(self.application(), query.before().sessionId(), query.before().jobId()));
    }
    values.add(query.limit());
    String clauses = String.join(" AND ", conditions) + " ORDER BY seq DESC LIMIT ?";
    return where(sql, clauses, values.toArray());
  }

  Optional<JobRequest> request(Sql sql, JobRef job, String key) throws SQLException {
    return sql.first(
        "SELECT * FROM " + REQUESTS + " WHERE request_key = ? AND job_seq = " + SEQ_OF_JOB,
        JobReads::request,
        key,
        self.application(),
        job.sessionId(),
        job.jobId());
  }

  /** Reads each job's first request with it, because few jobs have a second. */
  private List<JobRecord> where(Sql sql, String clauses, Object... values)
      throws IOException, SQLException {
    record Found(Stored row, List<JobRequest> firstRequest) {}
    List<Found> rows =
        sql.query(
            "SELECT * FROM simmer_jobs LEFT JOIN "
                + REQUESTS
                + " ON job_seq = seq AND position = 1 WHERE application = ? AND "
                + clauses,
            row ->
                new Found(
                    Stored.read(row),
                    row.number("position") == 0 ? List.of() : List.of(request(row))),
            self.application(),
            List.of(values));
    Set<Long> living =
        rows.stream().map(Found::row).anyMatch(this::isOnAnotherHost)
            ? hosts.census(sql).living().keySet()
            : Set.of(self.hostId());
    List<JobRecord> jobs = new ArrayList<>();
    for (Found found : rows) {
      Stored row = found.row();
      jobs.add(
          complete(
              sql, row, row.isUnended() && !living.contains(row.hostId()), found.firstRequest()));
    }
    return jobs;
  }

  /** Reads the job's requests only if it has more than those that are known. */
  private static JobRecord complete(Sql sql, Stored row, boolean vacant, List<JobRequest> known)
      throws SQLException {
    Claim claim = row.job().claim();
    List<JobRequest> requests = List.of();
    if (row.isUnended()) {
      requests = row.requests() == known.size() ? known : requests(sql, row.seq());
    }
    return row.job()
        .with(new Claim(claim.epoch(), claim.version(), claim.host(), vacant), requests);
  }

  private boolean isOnAnotherHost(Stored row) {
    return row.isUnended() && row.hostId() != Identity.NO_HOST && row.hostId() != self.hostId();
  }

  /** Mentions {@code ended_at} where it can, because only then do the partial indexes apply. */
  private static String inStates(Set<JobState> states) {
    String listed =
        states.stream()
            .sorted()
            .map(state -> "'" + JobColumns.nameOf(state) + "'")
            .collect(joining(", ", "state IN (", ")"));
    return states.contains(JobState.ENDED) ? listed : listed + " AND ended_at IS NULL";
  }

  private static List<JobRequest> requests(Sql sql, long jobSeq) throws SQLException {
    return sql.query(
        "SELECT * FROM " + REQUESTS + " WHERE job_seq = ? ORDER BY position",
        JobReads::request,
        jobSeq);
  }

  private static JobRequest request(Row row) throws SQLException {
    return new JobRequest(
        row.text("request_key"),
        row.text("request_id"),
        JobColumns.valueOf(JobRequest.Kind.class, row.text("request_kind")),
        row.text("requested_by"),
        row.text("request_text"));
  }
}
