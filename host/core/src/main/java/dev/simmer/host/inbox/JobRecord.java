package dev.simmer.host.inbox;

import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Progress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job's row in a store. A store gives back what it was given, with times to the millisecond.
 *
 * @param question what a person is asked; null unless the job awaits approval
 * @param ending null unless the job has ended
 * @param requests what has been asked of the job, oldest first. A store fills this in when it reads
 *     a job that has not ended
 */
public record JobRecord(
    JobRef ref,
    JobState state,
    Origin origin,
    Claim claim,
    Display display,
    Continuation continuation,
    Park park,
    @Nullable Question question,
    @Nullable Ending ending,
    List<JobRequest> requests) {

  /**
   * What never changes about a job.
   *
   * @param endingType the type of the event that announces its ending
   * @param callId the id that the model's provider gave its call
   */
  public record Origin(
      String tool,
      String endingType,
      Instant startedAt,
      @Nullable String user,
      @Nullable String callId) {}

  /**
   * Whose the job is.
   *
   * @param epoch 1 for the host that started the job, and one more for each later claim
   * @param version raised by that host for each change, so that a late write replaces no later one
   * @param host the {@linkplain InboxStore#hostName() name} of the host that has it, or last did
   * @param vacant in a write, that the host lets go of the job. In a read, that the job has not
   *     ended, and that its host has let go or is gone
   */
  public record Claim(long epoch, long version, String host, boolean vacant) {}

  /**
   * What any host shows of the job.
   *
   * @param label one short line that says what the job is
   * @param log where its log is on its host's machine, if it was kept
   * @param outputTail the end of its output, cleaned and masked
   * @param outputChars how long that text would be if nothing had been dropped from its start
   * @param refreshCost what keeping the cache warm for it has cost, in uncached input tokens
   */
  public record Display(
      String label,
      boolean inBackground,
      boolean waitingForInput,
      @Nullable Progress progress,
      @Nullable Path log,
      String outputTail,
      long outputChars,
      double refreshCost) {}

  /**
   * What another host needs to carry on with the work.
   *
   * @param checkpoint what the tool saved for its resumer, or null if it has saved nothing
   * @param killAt when the timeout runs out
   * @param timeout how long the work was given in all
   * @param silenceLimit how long it may print nothing
   */
  public record Continuation(
      @Nullable Map<String, String> checkpoint,
      @Nullable Instant killAt,
      @Nullable Duration timeout,
      @Nullable Duration silenceLimit,
      List<Watch> watches) {
    /** That of a job that has saved nothing, has no limits and is not watched. */
    public static final Continuation NONE = new Continuation(null, null, null, null, List.of());
  }

  /**
   * A watch of one or more jobs, each of which carries it.
   *
   * @param all whether every one of the jobs must print the pattern
   */
  public record Watch(String id, String pattern, boolean all) {}

  /**
   * What a job that holds no thread waits for.
   *
   * @param tokenHashes the hashes of all the tokens that the job has given out
   * @param until when a parked job's tool wants to look again
   * @param dueAt the first moment at which a host must act, be it {@code until}, a timeout or the
   *     end of a wait for approval; null if there is none, or the job is running or has ended
   * @param requestsHandled how many of the job's requests need nothing more of any host
   */
  public record Park(
      Set<String> tokenHashes,
      @Nullable Instant until,
      @Nullable Instant dueAt,
      int requestsHandled) {
    /** That of a job that has never waited or been asked anything. */
    public static final Park NONE = new Park(Set.of(), null, null, 0);
  }

  /**
   * A call that a person must approve. Its texts are masked.
   *
   * @param reason why the hooks ask
   * @param call the tool's name and its arguments, on one line; or empty if the arguments are still
   *     the model's own, which the next host's hooks must rewrite before anybody can be asked
   * @param arguments the arguments as JSON, for the next host; null if they hold a secret
   * @param notBy the person who may not approve the call, because it is made for them
   */
  public record Question(
      String reason,
      String call,
      @Nullable String arguments,
      Instant expiresAt,
      @Nullable String notBy) {
    /** Returns all that the person must be shown. */
    public String text() {
      return reason + "\n" + call;
    }
  }

  /**
   * How a job ended.
   *
   * @param failed whether its tool failed. A command's non-zero exit is no such failure
   * @param resultText what its tool returned, or why it failed. The log lacks this
   * @param output its final output and the result, bounded as a result is
   */
  public record Ending(
      JobStatus status, OptionalInt exitCode, boolean failed, String resultText, String output) {}

  /** Returns whether the job is vacant, and has work to resume, a new request or is due. */
  public boolean needsHostAt(Instant now) {
    return claim.vacant()
        && (state == JobState.RUNNING
            || requests.size() > park.requestsHandled()
            || (park.dueAt() != null && !park.dueAt().isAfter(now)));
  }

  /** Returns whether another host could carry on with the job. */
  public boolean isResumable() {
    return question != null
        ? question.arguments() != null
        : continuation.checkpoint() != null || !park.tokenHashes().isEmpty();
  }

  /** Returns the job's status as a model knows it. */
  public JobStatus status() {
    return ending == null ? JobStatus.RUNNING : ending.status();
  }

  /** Returns its exit code, if it was a process and has ended. */
  public OptionalInt exitCode() {
    return ending == null ? OptionalInt.empty() : ending.exitCode();
  }

  /** Returns a copy with what a store keeps beside the fields that the job's host writes. */
  public JobRecord with(Claim newClaim, List<JobRequest> newRequests) {
    return new JobRecord(
        ref, state, origin, newClaim, display, continuation, park, question, ending, newRequests);
  }
}
