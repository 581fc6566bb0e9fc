package dev.simmer.boot;

import dev.simmer.host.JobView;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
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
   * Stores a message for the agent, and returns. Messages are answered once, in the order in which
   * they were stored, whichever instance took them and whichever dies.
   *
   * @return the text of the agent's last reply in that turn. What it says when the turn's jobs end
   *     comes through {@link #events()} and to a {@link ReplyListener}. Cancelling the future stops
   *     the turn, or keeps it from beginning. If this instance shuts down first, the future fails
   *     and another instance answers
   * @throws IllegalArgumentException if the message is blank or too long
   * @throws java.util.concurrent.RejectedExecutionException if too many messages are waiting, the
   *     service is shutting down, or {@linkplain OverBudgetException the budget is used up}
   * @throws dev.simmer.host.inbox.StoreException if the database fails. The message may have been
   *     stored, so send it again only with a key
   */
  default CompletableFuture<String> send(String message) {
    return send(message, UUID.randomUUID().toString());
  }

  /**
   * Sends a message as {@link #send(String)} does, unless the conversation has had one with this
   * key. It then returns the future of that one, so a client may retry as often as it likes.
   *
   * @throws IllegalArgumentException also unless the key is 1 to 200 printable characters, or if it
   *     came with another text before
   * @since 0.3.0
   */
  CompletableFuture<String> send(String message, String key);

  /**
   * Stops the present turn, on whichever instance it runs: its request to the model and the calls
   * for which it waits. Jobs in the background run on, and later messages are still answered.
   *
   * @return false if no turn is running or about to
   * @since 0.3.0
   */
  boolean cancelTurn();

  /**
   * Runs the last turn again, from where it failed or was stopped. Its calls are not repeated.
   *
   * @return false if it neither failed nor was stopped, or is already being retried
   * @since 0.3.0
   */
  boolean retry();

  /**
   * Stops the conversation's turn and jobs, deletes all that is stored of it, and waits for that.
   * Its id is then free for a new conversation.
   *
   * @throws IllegalStateException if that takes over two minutes. The deletion then goes on
   * @since 0.3.0
   */
  void delete();

  /**
   * Returns all that a page needs to show. Each subscriber first gets a {@link ChatEvent.Reset},
   * the {@link #history()} and the present state, and then everything as it happens. The stream
   * completes when the service shuts down, and fails if the subscriber falls far behind. In both
   * cases, subscribe again. Subscribing reads the database on the calling thread.
   */
  Flux<ChatEvent> events();

  /** Returns the messages, replies, calls, results and wakes so far, and the waiting messages. */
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
