package dev.simmer.mcp.internal.tasks;

import dev.simmer.host.Approval;
import dev.simmer.host.Call;
import dev.simmer.host.time.HostClock;
import dev.simmer.mcp.internal.messages.Elicitation;
import dev.simmer.mcp.internal.messages.Receipts;
import dev.simmer.mcp.internal.messages.Results;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolResult;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A task whose call this host started, until it has a final state. */
final class RunningTask implements Task {
  /**
   * How a task finished.
   *
   * @param receipts what {@code state} shows the model
   * @param showsEnding false if the job runs on, or if its ending is left to its event
   */
  record Outcome(TaskState state, Receipts receipts, boolean showsEnding) {}

  private final Call call;
  private final JobHandle job;
  private final TaskState working;
  private final Optional<Elicitation.Question> question;
  private final HostClock clock;
  private final SessionAccess access;
  private final CompletableFuture<ToolResult> claim;
  private final Receipts receipts = new Receipts();
  private final CompletableFuture<Optional<Outcome>> outcome = new CompletableFuture<>();
  private final CompletableFuture<Boolean> replaced = new CompletableFuture<>();
  private volatile boolean cancelled;

  RunningTask(
      Call call,
      TaskState working,
      Optional<Elicitation.Question> question,
      HostClock clock,
      SessionAccess access) {
    this.call = call;
    this.working = working;
    this.question = question;
    this.clock = clock;
    this.access = access;
    job = call.job().orElseThrow();
    receipts.add(call);
    claim = call.claimEnding();
  }

  /** Follows the job. {@code replace} is given nothing if the job has gone to another host. */
  void follow(Consumer<Optional<Outcome>> replace) {
    var unused = outcome.thenAccept(replace).whenComplete((done, e) -> replaced.complete(true));
    var unusedToo = claim.thenAccept(this::end);
    var unusedAlso = call.result().thenAccept(this::finishIfSentToBackground);
    watchForPrompt();
  }

  @Override
  public TaskState state() {
    return question
        .map(Elicitation.Question::approval)
        .filter(RunningTask::isOpen)
        .map(working::asking)
        .orElse(working);
  }

  @Override
  public CompletableFuture<?> mayHaveChanged() {
    return replaced.copy();
  }

  @Override
  public void answer(@Nullable Object response) {
    if (response != null) {
      question.ifPresent(asked -> asked.apply(response));
    }
  }

  @Override
  public void cancel() {
    // A job at whose prompt the task has finished runs on, and the model is in charge of it.
    if (!claim.isDone()) {
      cancelled = true;
      job.stop();
    }
  }

  @Override
  public void shownIn(Receipts reply) {}

  /** Gives up this task, so that the job's ending comes as an ordinary event. */
  void abandon() {
    claim.cancel(false);
    receipts.takeBack();
  }

  private static boolean isOpen(Approval approval) {
    return !approval.decision().isDone();
  }

  /**
   * Finishes early if the job blocks on a prompt. The model cannot answer while its client waits
   * for the task, and the job would never end.
   */
  private void watchForPrompt() {
    if (claim.isDone()) {
      return;
    }
    if (!job.isWaitingForInput() || cancelled) {
      clock.schedule(POLL_INTERVAL, this::watchForPrompt);
    } else if (claim.cancel(false)) {
      clock.execute(this::finishAtPrompt);
    }
  }

  /** The claim held back the job's events, so the one that shows the prompt is still unseen. */
  private void finishAtPrompt() {
    Results notice = new Results(TaskState.promptNotice(job.id()));
    access.ifHeld(session -> notice.addUnseenEvents(session, receipts));
    finish(working.completed(notice, clock.instant()), false);
  }

  /** An approved call may go to the background by its own choice. It may then never end. */
  private void finishIfSentToBackground(ToolResult notice) {
    if (call.wasHandedOff() && !call.wasAutoDetached() && claim.cancel(false)) {
      finish(working.completed(new Results(notice), clock.instant()), false);
    }
  }

  private void end(ToolResult ending) {
    JobStatus status = job.status();
    boolean showsEnding = TaskState.showsResultOf(status) || cancelled;
    if (!showsEnding) {
      receipts.takeBack();
    }
    if (status == JobStatus.LOST) {
      outcome.complete(Optional.empty());
    } else {
      finish(working.ended(status, ending, clock.instant()), showsEnding);
    }
  }

  private void finish(TaskState state, boolean showsEnding) {
    outcome.complete(Optional.of(new Outcome(state, receipts, showsEnding)));
  }
}
