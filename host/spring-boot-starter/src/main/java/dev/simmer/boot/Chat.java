package dev.simmer.boot;

import dev.simmer.host.JobView;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Flux;

/**
 * A handle on one user's conversation. It holds no resource, so get one for each request.
 * Thread-safe.
 *
 * @since 0.2.0
 */
public interface Chat {
  /** Returns the user who owns the conversation, and in whose name this handle acts. */
  String user();

  /** Returns the id, which is unique among that user's conversations. */
  String id();

  /**
   * Gives the agent a message, and returns at once. Messages are answered one at a time, in order.
   *
   * @return the text of the agent's last reply in that turn. The turn may leave jobs running, and
   *     what the agent says when they end comes only through {@link #events()}. Cancelling the
   *     future does not stop the turn
   * @throws IllegalArgumentException if the message is blank or too long
   * @throws java.util.concurrent.RejectedExecutionException if too many messages are waiting, or
   *     the service is shutting down
   */
  CompletableFuture<String> send(String message);

  /**
   * Returns all that a page needs to show. Each subscriber first gets a {@link ChatEvent.Reset},
   * the {@link #history()} and the present state, and then everything as it happens. The stream
   * completes when the service shuts down, and fails if the subscriber falls far behind. In both
   * cases, subscribe again. Subscribing reads the database on the calling thread.
   */
  Flux<ChatEvent> events();

  /** Returns the messages, replies, calls, results and wakes so far, oldest first. */
  List<ChatEvent> history();

  /** Returns the running and recently finished jobs, oldest first. */
  List<JobView> jobs();

  /** Returns one of the conversation's jobs, on whichever instance it is. */
  default Optional<JobView> job(String jobId) {
    return jobs().stream().filter(job -> job.id().equals(jobId)).findAny();
  }

  /**
   * Returns a job's output from its start, piece by piece, until the job ends. It is empty if there
   * is no such job. For a job on another instance, it starts with the end of the output so far.
   */
  Flux<String> output(String jobId);

  /**
   * Stops a job. The model is told that the user did it.
   *
   * @return false if the job has ended
   */
  default boolean stop(String jobId) {
    return job(jobId).map(job -> job.stop(user())).orElse(false);
  }

  /**
   * Sends a job to the background, so that the agent can go on.
   *
   * @return false if the job has ended
   */
  default boolean background(String jobId) {
    return job(jobId).map(job -> job.handOff(user())).orElse(false);
  }

  /**
   * Lets a call run that waits for approval.
   *
   * @return false if the job is not waiting for approval
   */
  default boolean approve(String jobId) {
    return job(jobId).flatMap(JobView::approval).map(asked -> asked.approve(user())).orElse(false);
  }

  /**
   * Refuses a call that waits for approval.
   *
   * @param reason what the model is told, or an empty string
   * @return false if the job is not waiting for approval
   */
  default boolean refuse(String jobId, String reason) {
    return job(jobId)
        .flatMap(JobView::approval)
        .map(asked -> asked.refuse(user(), reason))
        .orElse(false);
  }

  /** Returns what the conversation has used and saved since its first message. */
  ChatLedger ledger();
}
