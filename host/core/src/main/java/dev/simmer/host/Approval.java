package dev.simmer.host;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.internal.job.Question;
import dev.simmer.host.internal.job.Requests;
import dev.simmer.host.internal.job.StoredJob;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A call that waits for a person to approve it. Only the embedder gets this object; no tool and no
 * command can. The first answer counts, on whichever host it is given. The call starts only when
 * the store has confirmed that it does, so it starts at most once. Thread-safe.
 *
 * <pre>{@code
 * host.newSession().onApproval(approval -> {
 *   if (person.confirms(approval.text())) {
 *     approval.approve(person.name());
 *   } else {
 *     approval.refuse(person.name(), "Use the staging database.");
 *   }
 * });
 * }</pre>
 *
 * @since 0.2.0
 */
public final class Approval {
  private final StoredJob stored;
  private final JobRecord.Question asked;

  /** Null if the job was not on this host when the approval was found. */
  private final @Nullable Question local;

  Approval(Question local) {
    this.local = local;
    stored = local.job().row().stored();
    asked = local.asked();
  }

  Approval(StoredJob stored, JobRecord.Question asked) {
    this.stored = stored;
    this.asked = asked;
    local = null;
  }

  static Consumer<Question> askedThrough(Consumer<Approval> handler) {
    requireNonNull(handler);
    return question -> handler.accept(new Approval(question));
  }

  /** Returns the id of the job that waits. */
  public String jobId() {
    return stored.ref().jobId();
  }

  /** Returns why approval is needed, in the words of the hooks that asked. */
  public String question() {
    return asked.reason();
  }

  /**
   * Returns what to show the person: the question, and on the last line the tool's name and all of
   * its arguments as JSON. Secrets are masked, invisible characters are spelled out, and nothing is
   * cut. A model wrote the arguments, so show this as plain text.
   */
  public String text() {
    return asked.text();
  }

  /**
   * Returns false if a hook demands another approver than the call's own user, and this is that
   * user. Anybody may refuse.
   *
   * @since 0.3.0
   */
  public boolean mayApprove(String person) {
    String requester = asked.notBy();
    return requester == null
        || !(person.isBlank() || requester.strip().equalsIgnoreCase(person.strip()));
  }

  /**
   * Lets the call run, once.
   *
   * @param person who decided, for the audit trail
   * @return false if the wait was already over, or unless the person {@link #mayApprove}
   */
  public boolean approve(String person) {
    return mayApprove(person) && answer(Requests.approve(person));
  }

  /**
   * Ends the call with an error, without running it.
   *
   * @param person who decided, for the model and the audit trail
   * @param reason what the model is told, or an empty string
   * @return false if the wait was already over
   */
  public boolean refuse(String person, String reason) {
    String refusal = "It was refused by " + person + (reason.isBlank() ? "." : ": " + reason);
    return answer(Requests.refuse(person, refusal));
  }

  /**
   * Ends the call with an error because no person gave an answer, as when a dialog was dismissed or
   * could not be shown.
   *
   * @return false if the wait was already over
   */
  public boolean dismiss(String reason) {
    return answer(Requests.refuse("", "It needs a person's approval, and got none: " + reason));
  }

  /**
   * Returns a future of whether the call was approved. It also completes when the time runs out or
   * the job is stopped, so that the question can be taken off the screen. Completing the future
   * answers nothing.
   */
  public CompletableFuture<Boolean> decision() {
    Question here = local;
    if (here == null) {
      return stored.decision();
    }
    return here.answer()
        .thenCompose(
            answer ->
                answer.approved() || !here.job().isLeft()
                    ? CompletableFuture.completedFuture(answer.approved())
                    : stored.decision());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Approval that && stored.ref().equals(that.stored.ref());
  }

  @Override
  public int hashCode() {
    return jobId().hashCode();
  }

  @Override
  public String toString() {
    return "approval of " + jobId();
  }

  private boolean answer(JobRequest answer) {
    return (local == null || local.job().isLeft())
        ? stored.answer(answer)
        : local.job().row().answer(local, answer);
  }
}
