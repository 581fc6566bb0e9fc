package dev.simmer.store;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.JobReads.Stored;
import dev.simmer.store.JobWrites.Requested;
import dev.simmer.store.Sessions.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;

/**
 * The changes that any host may make to a job: a request, and a claim. Both lie between a callback
 * and its resumer, so their usual case takes as few round trips as it can.
 */
final class JobChanges {
  private final Tables tables;

  /** What a transaction found, and what to announce once it has committed. */
  private record Outcome<T>(Optional<T> value, Runnable announcement) {
    static <T> Outcome<T> unchanged(Optional<T> value) {
      return new Outcome<>(value, () -> {});
    }

    Optional<T> announced() {
      announcement.run();
      return value;
    }
  }

  JobChanges(Tables tables) {
    this.tables = tables;
  }

  Optional<JobRequest> request(JobRef job, JobRequest request) {
    return tables.database.transact(sql -> request(sql, job, request)).announced();
  }

  private Outcome<JobRequest> request(Sql sql, JobRef job, JobRequest request) throws SQLException {
    Optional<Requested> added = tables.jobWrites.request(sql, job, request);
    if (added.isEmpty()) {
      return Outcome.unchanged(tables.jobReads.request(sql, job, request.key()));
    }
    Session session = tables.sessions.change(sql, job.sessionId());
    return new Outcome<>(
        Optional.of(request),
        added.get().hostId() == Identity.NO_HOST
            ? () -> tables.changes.announceWork(session)
            : () -> tables.changes.announce(session));
  }

  Optional<JobRecord> claim(JobRecord job) {
    if (job.state() == JobState.AWAITING_APPROVAL
        && tables.database.run(tables.hosts::mayLackWrites)) {
      throw new StoreException(
          "The database has just changed servers, so approvals wait until every host is back.");
    }
    return tables.database.transactUnflushed(sql -> claim(sql, job)).announced();
  }

  private Outcome<JobRecord> claim(Sql sql, JobRecord job) throws IOException, SQLException {
    String host = tables.self.hostName();
    Optional<Stored> row = tables.jobWrites.claim(sql, job, host, Set.of(Identity.NO_HOST));
    if (row.isEmpty()) {
      row = tables.jobWrites.claim(sql, job, host, tables.hosts.census(sql).vacancies());
    }
    if (row.isEmpty()) {
      return Outcome.unchanged(
          tables.jobReads.claimedHere(sql, job.ref(), job.claim().epoch() + 1));
    }
    Session session = tables.sessions.change(sql, job.ref().sessionId());
    return new Outcome<>(
        Optional.of(tables.jobReads.justClaimed(sql, row.get(), job.requests())),
        () -> {
          tables.changes.announceLater(session);
          tables.watches.tell(session.id());
        });
  }
}
