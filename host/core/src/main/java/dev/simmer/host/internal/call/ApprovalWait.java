package dev.simmer.host.internal.call;

import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.delivery.StoreQueue;
import dev.simmer.host.internal.job.Question;
import dev.simmer.host.internal.job.Question.Answer;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.ToolCall;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The first phase of a job that a person must approve. It holds no thread.
 *
 * @param asker shows the question to a person; a job from another host may have none, since it can
 *     be answered through the store
 */
record ApprovalWait(Question question, Optional<Consumer<Question>> asker) {
  private static final Logger LOG = LoggerFactory.getLogger(ApprovalWait.class);

  private record Decision(
      ToolCall call, String jobId, boolean approved, Optional<String> decidedBy, String reason)
      implements SessionListener.Decision {}

  /**
   * Stores the question, has it announced, and asks it. The first answer, the expiry or a stop ends
   * the wait, and {@code onAnswer} then runs on a worker.
   */
  void open(HostClock clock, Runnable announce, Consumer<Answer> onAnswer) {
    TrackedJob job = question.job();
    job.at(
        clock.now().plus(Duration.between(clock.instant(), question.asked().expiresAt())),
        () -> close("Nobody approved it in time (approval.timeoutSeconds)."));
    Tasks.after(job.whenStopWanted(), stop -> close("The wait for approval was cut short."));
    // The row comes first, so that a person who has seen the question can answer it on any host.
    Tasks.afterAtMost(
        clock,
        job.row().save().tried(),
        StoreQueue.PATIENCE,
        () -> Stream.of(announce, this::ask).forEach(task -> Tasks.startWhenPossible(clock, task)));
    Tasks.after(
        question.answer(), answer -> Tasks.startUrgently(clock, () -> onAnswer.accept(answer)));
  }

  void tellListeners(Toolbox toolbox, ToolCall call, Answer answer) {
    Decision decision =
        new Decision(
            call,
            question.job().id(),
            answer.approved(),
            answer.decidedBy(),
            toolbox.secrets().mask(answer.reason()));
    toolbox.tellListeners(listener -> listener.onDecision(decision));
  }

  private void ask() {
    try {
      if (!question.answer().isDone()) {
        asker.ifPresent(person -> person.accept(question));
      }
    } catch (Throwable e) {
      LOG.warn("Could not ask for the approval of {}: {}", question.job().id(), e.toString());
      close("It needs a person's approval, and nobody could be asked.");
    }
  }

  private void close(String reason) {
    question.answer().complete(Answer.none(reason));
  }
}
