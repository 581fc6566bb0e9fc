package dev.simmer.host.internal.call;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.inbox.JobState;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.job.CurrentCall;
import dev.simmer.host.internal.job.JobRow;
import dev.simmer.host.internal.job.JobTable;
import dev.simmer.host.internal.job.Question;
import dev.simmer.host.internal.job.Question.Answer;
import dev.simmer.host.internal.job.Stopper;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.output.masking.MaskedLogger;
import dev.simmer.host.internal.toolbox.AttachmentSanitizer;
import dev.simmer.host.internal.toolbox.ResultSanitizer;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec.Trait;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Takes one admitted call through its phases to its ending. The job has a thread only while its
 * tool or its resumer runs, and none while it awaits approval or is parked.
 */
final class RunningCall {
  private static final Logger LOG = MaskedLogger.of(RunningCall.class);
  private static final ToolResult NOTHING = ToolResult.of("");

  /**
   * Why a job's code runs, which decides what becomes of it if the job has been stopped already.
   */
  private enum Run {
    /** The tool does not begin. */
    FIRST,
    /** The resumer runs, since only it can stop an earlier host's work, but it is interrupted. */
    MOVED,
    /** The resumer runs undisturbed, so that it can cancel the remote work. */
    UNPARKED
  }

  private final CallResults results;
  private final CallPlan plan;
  private final TrackedJob job;
  private final JobTable table;
  private final CallReplies replies;
  private final Toolbox toolbox;
  private final HostClock clock;
  private final JobTimers timers;
  private final Work work;

  /** Keeps the tool's plugin open until the work, and whatever it left running, has gone. */
  private final Token lease;

  /** {@code work} is the tool, or the resumer of a job that comes from another host. */
  RunningCall(CallResults results, CallReplies.Recipients recipients, Work work) {
    this.results = results;
    this.work = work;
    plan = results.plan();
    job = results.job();
    clock = results.clock();
    table = recipients.jobs();
    replies = new CallReplies(results, recipients);
    timers = new JobTimers(clock, plan, job);
    toolbox = results.sanitizer().toolbox();
    lease = toolbox.retain();
  }

  StartedCall start() {
    toolbox.tellListeners(listener -> listener.onCall(plan.call()));
    plan.resumed().ifPresent(replies::carryOn);
    Tasks.after(job.whenOverdue(), overdue -> giveUpOnTool());
    plan.resumed().ifPresent(claimed -> job.requests().inherit(claimed.requests()));
    Tasks.after(job.whenHandOffWanted(), person -> replies.handOff(true, person));
    timers.armWait(() -> replies.handOff(true, ""));
    if (plan.approval().isPresent()) {
      table.recount(job);
      ApprovalWait wait = plan.approval().get();
      wait.open(
          clock,
          plan.resumed().isPresent() ? () -> {} : announcement(wait.question()),
          answer -> decided(wait, answer));
    } else {
      beginWork(plan.callerWait().arrival());
      if (job.state() != JobState.PARKED) {
        launch(
            work,
            plan.resumed().isPresent() ? Run.MOVED : Run.FIRST,
            job.requests().takeCallback());
      } else if (job.requests().newCallback().isDone() && canResume()) {
        table.whenRoom(job, this::resume);
      } else {
        awaitWake(job.phase().until());
      }
    }
    return new StartedCall(replies.result, replies.ending, job, plan.handOffAt(), replies.receipt);
  }

  private void beginWork(Duration start) {
    job.activity().beginWork(plan.timing().expectedDuration().or(plan::lastTook));
    timers.armLimits(start);
  }

  private Runnable announcement(Question question) {
    Token plugins = toolbox.retain();
    return () -> {
      try (plugins) {
        toolbox.tellListeners(
            listener -> listener.onQuestion(plan.call(), job.id(), question.asked().text()));
      }
    };
  }

  private void decided(ApprovalWait wait, Answer answer) {
    if (job.isLeft()) {
      conclude(NOTHING);
      return;
    }
    wait.tellListeners(toolbox, plan.call(), answer);
    if (answer.approved()) {
      table.whenRoom(job, this::startApproved);
    } else {
      conclude(ToolResult.error("Nothing was run. " + answer.reason()).withDetail("refused", true));
    }
  }

  /** The call starts only once the store has confirmed that it does, so no other host starts it. */
  private void startApproved() {
    if (job.isStopping() || !stopWaiting()) {
      conclude(NOTHING);
      return;
    }
    JobRow.Save started = job.row().save();
    Tasks.after(
        CompletableFuture.anyOf(started.accepted(), job.whenStopWanted()),
        settled -> {
          if (started.isConfirmed() && !job.isStopping()) {
            beginWork(clock.now());
            launch(work, Run.FIRST, Optional.empty());
          } else {
            Tasks.startUrgently(clock, () -> conclude(NOTHING));
          }
        });
  }

  private void park(@Nullable Instant until) {
    job.stopper().dropControl();
    job.park(until);
    table.recount(job);
    var unused = job.row().save();
    awaitWake(until);
  }

  private void awaitWake(@Nullable Instant until) {
    CompletableFuture<@Nullable Void> due = new CompletableFuture<>();
    HostClock.Timer timer =
        until == null
            ? () -> {}
            : clock.schedule(Duration.between(clock.instant(), until), () -> due.complete(null));
    Tasks.after(
        CompletableFuture.anyOf(due, job.requests().newCallback(), job.whenStopWanted()),
        reason -> {
          timer.cancel();
          Tasks.startUrgently(clock, this::unpark);
        });
  }

  private void unpark() {
    if (job.isLeft()) {
      conclude(NOTHING);
    } else if (canResume()) {
      table.whenRoom(job, this::resume);
    } else {
      conclude(job.requests().takeCallback().map(ToolResult::of).orElse(NOTHING));
    }
  }

  private boolean canResume() {
    return job.resumePoint().checkpoint().isPresent()
        && toolbox.generation().resumer(job.tool()).isPresent();
  }

  private void resume() {
    if (stopWaiting()) {
      job.row().showSoon();
      launch(Work.resumerOf(job, toolbox), Run.UNPARKED, job.requests().takeCallback());
    } else {
      conclude(NOTHING);
    }
  }

  private boolean stopWaiting() {
    boolean stillHere = job.stopWaiting();
    table.recount(job);
    return stillHere;
  }

  private void launch(Work code, Run kind, Optional<String> callbackBody) {
    ToolsJob toolsJob = new ToolsJob(results, replies, table, callbackBody);
    if (Tasks.tryStart(threads(), () -> run(code, kind, toolsJob))) {
      return;
    }
    // Only a new call can simply be made again. Any other has been approved, or has begun its work.
    if ((kind != Run.FIRST || plan.approval().isPresent()) && !job.hasEnded()) {
      clock.schedule(Tasks.RETRY_PAUSE, () -> launch(code, kind, callbackBody));
    } else {
      conclude(ToolResult.error("The host cannot start another thread. Stop some jobs first."));
    }
  }

  /** A tool that runs processes waits in native code, which would hold up other virtual threads. */
  private Executor threads() {
    boolean light =
        toolbox.generation().settings().virtualThreads()
            && job.isListed()
            && !plan.call().has(Trait.RUNS_PROCESSES);
    return light ? clock::executeLightly : clock;
  }

  private void run(Work code, Run kind, ToolsJob toolsJob) {
    boolean stopped = !job.stopper().enter();
    ToolResult returned = NOTHING;
    Optional<ToolsJob.Park> park = Optional.empty();
    CurrentCall call =
        new CurrentCall(replies.receipt, toolsJob::remainingWait, new LinkedHashSet<>());
    try (Token current = call.enter()) {
      if (stopped && kind == Run.MOVED) {
        Thread.currentThread().interrupt();
      }
      if (!stopped || (kind != Run.FIRST && !job.isLeft())) {
        returned = checked(code.run(toolsJob)).withAttachments(List.copyOf(call.attachments()));
        park = toolsJob.wishToPark();
      }
    } catch (Throwable e) {
      if (!job.isHandedOff()) {
        // The result will give the failure, and not what the tool had read of other jobs.
        replies.receipt.takeBack();
      }
      returned = failure(e);
    } finally {
      job.stopper().leave();
    }
    // A stop that came while the tool was parking the job still needs its resumer.
    if (park.isPresent() && !stopped && !job.hasEnded()) {
      park(park.get().until());
    } else {
      conclude(returned);
    }
  }

  private ToolResult checked(@Nullable ToolResult returned) {
    ResultSanitizer sanitizer = results.sanitizer();
    return new AttachmentSanitizer(sanitizer)
        .prepare(sanitizer.withinLimit(requireNonNull(returned, "the tool returned null")));
  }

  private ToolResult failure(Throwable thrown) {
    if (job.isStopping()) {
      // Being stopped makes tools throw all sorts of things, and the status says it better.
      return NOTHING;
    } else if (thrown instanceof ToolException) {
      return ToolResult.error(String.valueOf(thrown.getMessage()));
    }
    LOG.warn("{} failed", job.id(), thrown);
    return ToolResult.error(job.tool() + " failed: " + thrown);
  }

  private void giveUpOnTool() {
    job.stopper().interrupt();
    end(NOTHING);
  }

  private void conclude(ToolResult returned) {
    job.stopper().control().ifPresent(control -> Stopper.tell(control, this::noteIfEndedByItself));
    job.stopper().control().ifPresent(replies::tellWhenEndingIsRecorded);
    job.stopper()
        .afterLeftovers(
            () -> {
              job.log().finish();
              lease.close();
            });
    end(returned);
  }

  private void noteIfEndedByItself(JobControl control) {
    if (control.endedByItself()) {
      job.noteExit();
    }
  }

  private void end(ToolResult returned) {
    job.end(returned).ifPresent(ending -> replies.ended(ending, returned));
  }
}
