package dev.simmer.host.inbox;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says which jobs to find, as in {@code JobQuery.latest(50).ofUser("alice").unended()}.
 *
 * @param limit how many to return at most, counting back from the latest
 * @param sessionId their session, or null for any
 * @param user their {@linkplain dev.simmer.sdk.Attribute#USER user}, or null for any
 * @param states the states in which they may be
 * @param before the job that they must be older than, or null
 * @since 0.3.0
 */
public record JobQuery(
    int limit,
    @Nullable String sessionId,
    @Nullable String user,
    Set<JobState> states,
    @Nullable JobRef before) {
  /** Checks that the limit is positive. */
  public JobQuery {
    checkArgument(limit > 0, "the limit must be positive, not %s", limit);
    states = Set.copyOf(states);
  }

  /** Asks for the latest jobs of all sessions. */
  public static JobQuery latest(int limit) {
    return new JobQuery(limit, null, null, Set.of(JobState.values()), null);
  }

  /** Asks only for one session's jobs. */
  public JobQuery inSession(String id) {
    return new JobQuery(limit, id, user, states, before);
  }

  /** Asks only for one user's jobs. */
  public JobQuery ofUser(String name) {
    return new JobQuery(limit, sessionId, name, states, before);
  }

  /** Asks only for the jobs that are in one of these states. */
  public JobQuery inState(JobState... wanted) {
    return new JobQuery(limit, sessionId, user, Set.of(wanted), before);
  }

  /** Asks only for the jobs that have not ended. */
  public JobQuery unended() {
    return inState(JobState.AWAITING_APPROVAL, JobState.RUNNING, JobState.PARKED);
  }

  /** Asks for the next page, given the oldest job of the last one. */
  public JobQuery olderThan(JobRef job) {
    return new JobQuery(limit, sessionId, user, states, job);
  }

  /** Returns whether a job has the session, the user and a state that are asked for. */
  public boolean matches(JobRef job, @Nullable String jobsUser, JobState state) {
    return (sessionId == null || sessionId.equals(job.sessionId()))
        && (user == null || user.equals(jobsUser))
        && states.contains(state);
  }
}
