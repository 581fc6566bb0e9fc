package dev.simmer.store;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.JobReads.Stored;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The changes that any host may make to a job: a request, and a claim. Both lie between a callback
 * and its resumer, so their usual case takes one round trip.
 */
final class JobChanges {
  private final Tables tables;

  JobChanges(Tables tables) {
    this.tables = tables;
  }

  Optional<JobRequest> request(JobRef job, JobRequest request) {
    Counted<Long> added =
        tables.database.transactRepeatably(
            sql -> counted(sql, job, tables.jobWrites.requestLater(sql, job, request)));
    Optional<Long> hostId = added.change().get();
    if (hostId.isEmpty()) {
      return tables.database.run(sql -> tables.jobReads.request(sql, job, request.key()));
    }
    added
        .session()
        .get()
        .ifPresent(
            hostId.get() == Identity.NO_HOST
                ? tables.changes::announceWork
                : tables.changes::announce);
    return Optional.of(request);
  }

  Optional<JobRecord> claim(JobRecord job) {
    if (job.state() == JobState.AWAITING_APPROVAL
        && tables.database.run(tables.hosts::mayLackWrites)) {
      throw new StoreException(
          "The database has just changed servers, so approvals wait until every host is back.");
    }
    Optional<Stored> claimed =
        claimFrom(job, sql -> Set.of(Identity.NO_HOST))
            .or(() -> claimFrom(job, sql -> tables.hosts.census(sql).vacancies()));
    return tables.database.run(
        sql ->
            claimed.isPresent()
                ? Optional.of(tables.jobReads.justClaimed(sql, claimed.get(), job.requests()))
                : tables.jobReads.claimedHere(sql, job.ref(), job.claim().epoch() + 1));
  }

  private Optional<Stored> claimFrom(JobRecord job, Database.Work<Set<Long>> vacancies) {
    String host = tables.self.hostName();
    Counted<Stored> claim =
        tables.database.transactUnflushed(
            sql ->
                counted(
                    sql,
                    job.ref(),
                    tables.jobWrites.claimLater(sql, job, host, vacancies.run(sql))));
    if (claim.change().get().isPresent()) {
      claim.session().get().ifPresent(tables.changes::announceLater);
      tables.watches.tell(job.ref().sessionId());
    }
    return claim.change().get();
  }

  private <T> Counted<T> counted(Sql sql, JobRef job, Supplier<Optional<T>> change)
      throws SQLException {
    return new Counted<>(change, tables.sessions.changeLater(sql, job.sessionId()));
  }
}
