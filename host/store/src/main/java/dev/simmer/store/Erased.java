package dev.simmer.store;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import java.sql.SQLException;
import java.time.Instant;

/**
 * Says which of a session's jobs have been erased. Numbers decide wherever they can, because the
 * clocks of hosts differ.
 *
 * @param at when the session was last erased
 * @param through the last job number that had been reserved by then
 * @param lastReserved the last that has been reserved by now
 */
record Erased(Instant at, long through, long lastReserved) {
  static Erased read(Row row) throws SQLException {
    return new Erased(
        row.optionalTime("erased_at").orElse(Instant.MIN),
        row.number("erased_through"),
        row.number("last_job_number"));
  }

  boolean hasNumberOf(JobRef job) {
    return job.number() > 0 && job.number() <= through;
  }

  boolean includes(JobRecord job) {
    return includes(job.ref(), job.origin().startedAt());
  }

  boolean includes(JobRef job, Instant startedAt) {
    boolean reserved = job.number() > 0 && job.number() <= lastReserved;
    return reserved ? hasNumberOf(job) : !startedAt.isAfter(at);
  }
}
