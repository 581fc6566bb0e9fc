package dev.simmer.host.internal.job;

import com.google.common.collect.Sets;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobState;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job that has not ended is doing: it awaits approval, runs or is parked. One value holds
 * that, so the row never shows half of a change.
 *
 * @param question what a person is asked, while the job awaits approval
 * @param until when a parked job's tool wants to look again
 * @param tokenHashes the hashes of the tokens that the job has given out
 * @param hasParked whether the job has been parked before, or has come from another host
 */
public record Phase(
    JobState state,
    @Nullable Question question,
    @Nullable Instant until,
    Set<String> tokenHashes,
    boolean hasParked) {
  static final Phase NEW = new Phase(JobState.RUNNING, null, null, Set.of(), false);

  /** Returns the phase in which this host takes up another's job. */
  static Phase of(JobRecord row) {
    // A tool that was cut off between giving out a callback and parking counts as parked, because
    // the callback may yet come.
    boolean aboutToPark =
        row.continuation().checkpoint() == null && !row.park().tokenHashes().isEmpty();
    JobState state = row.state() == JobState.RUNNING && aboutToPark ? JobState.PARKED : row.state();
    return new Phase(state, null, row.park().until(), row.park().tokenHashes(), true);
  }

  Phase asking(Question asked) {
    return new Phase(JobState.AWAITING_APPROVAL, asked, null, tokenHashes, false);
  }

  Phase running() {
    return new Phase(JobState.RUNNING, null, null, tokenHashes, hasParked);
  }

  Phase parked(@Nullable Instant lookAgainAt) {
    return new Phase(JobState.PARKED, null, lookAgainAt, tokenHashes, true);
  }

  Phase withToken(String hash) {
    return new Phase(
        state, question, until, Set.copyOf(Sets.union(tokenHashes, Set.of(hash))), hasParked);
  }

  /** Returns the question that a person has yet to answer, if there is one. */
  public Optional<Question> openQuestion() {
    return Optional.ofNullable(question).filter(asked -> !asked.answer().isDone());
  }

  /** Returns the first moment at which a host must act for a job that has no thread. */
  Optional<Instant> dueAt(Optional<Instant> killAt) {
    if (question != null) {
      return Optional.of(question.asked().expiresAt());
    }
    return state == JobState.PARKED
        ? Stream.concat(Stream.ofNullable(until), killAt.stream()).min(Instant::compareTo)
        : Optional.empty();
  }
}
