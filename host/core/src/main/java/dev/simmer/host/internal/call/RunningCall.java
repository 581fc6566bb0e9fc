package dev.simmer.host.internal.call;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.job.CurrentCall;
import dev.simmer.host.internal.job.LogStream;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.job.Wording;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.host.internal.toolbox.AttachmentSanitizer;
import dev.simmer.host.internal.toolbox.ResultSanitizer;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.Progress;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec.Trait;
import java.io.OutputStream;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one admitted call on a worker, and is the {@link Job} that its tool sees. */
final class RunningCall implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(RunningCall.class);

  private final CallPlan plan;
  private final TrackedJob job;
  private final CallReplies replies;
  private final Toolbox toolbox;
  private final HostClock clock;
  private final JobTimers timers;
  private final boolean keepsCheckpoints;
  private final Work work;

  private final ResultSanitizer sanitizer;

  /** Keeps the tool's plugin open until the work, and whatever it left running, has gone. */
  private final Token lease;

  /** A tool with its arguments bound. */
  @FunctionalInterface
  interface Work {
    ToolResult run(Job job) throws Exception;
  }

  RunningCall(CallResults results, CallReplies.Recipients recipients, Work work) {
    this.work = work;
    plan = results.plan();
    job = results.job();
    clock = results.clock();
    sanitizer = results.sanitizer();
    replies = new CallReplies(results, recipients);
    timers = new JobTimers(clock, plan, job);
    keepsCheckpoints = recipients.stored().keepsCheckpoints();
    toolbox = sanitizer.toolbox();
    lease = toolbox.retain();
  }

  StartedCall start() {
    toolbox.tellListeners(listener -> listener.onCall(plan.call()));
    Tasks.after(
        job.overdue,
        overdue -> {
          job.stopper.interrupt();
          end(ToolResult.of(""));
        });
    replies.record.writeAheadOfDeadline();
    job.checkpoint.onChange(replies.record::writeCheckpoint);
    plan.approval()
        .ifPresentOrElse(
            wait -> wait.open(job, clock), () -> beginWork(plan.callerWait().arrival()));
    timers.armWait(() -> handOff(true));
    Tasks.after(job.handOffWanted, wanted -> handOff(true));
    if (plan.resumed().isPresent()) {
      handOff(true);
    }
    if (!Tasks.tryStart(threads(), this::run)) {
      conclude(ToolResult.error("The host cannot start another thread. Stop some jobs first."));
    }
    return new StartedCall(replies.result, replies.ending, job, plan.handOffAt(), replies.receipt);
  }

  /** A tool that runs processes waits in native code, which would hold up other virtual threads. */
  private Executor threads() {
    boolean light =
        toolbox.generation().settings().virtualThreads()
            && job.listed
            && !plan.call().has(Trait.RUNS_PROCESSES);
    return light ? clock::executeLightly : clock;
  }

  private void beginWork(Duration start) {
    job.activity.beginWork(plan.timing().expectedDuration().or(plan::lastTook));
    timers.armLimits(start);
  }

  private void run() {
    ToolResult returned;
    CurrentCall call = new CurrentCall(replies.receipt, this::remainingWait, new LinkedHashSet<>());
    try (Token current = call.enter()) {
      returned =
          job.stopper.enter()
              ? approveAndWork().withAttachments(List.copyOf(call.attachments()))
              : ToolResult.of("");
    } catch (Throwable e) {
      if (!job.race.isHandedOff()) {
        // The result will give the failure, and not what the tool had read of other jobs.
        replies.receipt.takeBack();
      }
      returned = failure(e);
    } finally {
      job.stopper.leave();
    }
    conclude(returned);
  }

  private ToolResult approveAndWork() throws Exception {
    if (plan.resumed().isPresent()) {
      // Nobody reads a resumed job's notice, so it must be built before there is output to consume.
      clock.await(replies.result);
    }
    if (plan.approval().isPresent()) {
      Optional<ToolResult> refusal = plan.approval().get().awaitRefusal(clock, toolbox);
      if (job.race.isDetached()) {
        return ToolResult.of("");
      }
      // Stored before the work starts, or after a crash the person would be asked to run it again.
      job.checkpoint.approvalIsOver();
      if (refusal.isPresent()) {
        return refusal.get();
      }
      replies.record.awaitCheckpoint();
      if (job.race.isStopping()) {
        return ToolResult.of("");
      }
      beginWork(clock.now());
    }
    ToolResult returned = requireNonNull(work.run(this), "the tool returned null");
    return new AttachmentSanitizer(sanitizer).prepare(sanitizer.withinLimit(returned));
  }

  private ToolResult failure(Throwable thrown) {
    if (job.race.isStopping()) {
      // Being stopped makes tools throw all sorts of things, and the status says it better.
      return ToolResult.of("");
    } else if (thrown instanceof ToolException) {
      return ToolResult.error(String.valueOf(thrown.getMessage()));
    }
    LOG.debug("{} failed", job.id(), thrown);
    return ToolResult.error(job.tool() + " failed: " + thrown);
  }

  private void conclude(ToolResult returned) {
    job.stopper.afterLeftovers(
        () -> {
          job.log.finish();
          lease.close();
        });
    end(returned);
  }

  private void end(ToolResult returned) {
    // The finished job is kept, and these callbacks would keep its plugin's classes loaded.
    job.overdue.cancel(false);
    job.handOffWanted.cancel(false);
    job.checkpoint.onChange(() -> {});
    job.race.end(returned).ifPresent(ending -> replies.ended(ending, returned));
  }

  private boolean handOff(boolean automatic) {
    boolean committed = job.handOff(automatic);
    if (committed) {
      replies.handedOff();
    }
    return committed;
  }

  @Override
  public ToolCall call() {
    return plan.call();
  }

  @Override
  public String id() {
    return job.id();
  }

  @Override
  public ExtensionContext context() {
    return plan.call().context();
  }

  @Override
  public OutputStream stdout() {
    return new LogStream(job.log, Stream.OUT);
  }

  @Override
  public OutputStream stderr() {
    return new LogStream(job.log, Stream.ERR);
  }

  @Override
  public void println(String line) {
    new LogStream(job.log, Stream.OUT).print(line + "\n");
  }

  @Override
  public void describe(String label) {
    job.describe(label, toolbox.secrets());
  }

  @Override
  public void attach(JobControl control) {
    job.stopper.attach(requireNonNull(control));
  }

  @Override
  public void handOff() {
    handOff(false);
  }

  @Override
  public void waitingForInput(boolean waiting) {
    Optional<String> eventId = job.setWaitingForInput(waiting);
    if (eventId.isEmpty()) {
      return;
    }
    // Asked in this order, so that a prompt that just loses to the deadline still gets its event.
    boolean inNotice = plan.callerWait().length().isPresent() && handOff(true);
    if (!inNotice && job.race.isHandedOff()) {
      replies.prompted(eventId.get());
    }
  }

  @Override
  public Optional<Duration> remainingWait() {
    return job.race.isHandedOff()
        ? Optional.empty()
        : plan.callerWait().end().map(end -> Times.until(clock, end));
  }

  @Override
  public boolean isStopping() {
    return job.race.isStopping() && !job.race.isDetached();
  }

  @Override
  public void progress(Progress progress) {
    Progress shown = progress.withMessage(Wording.label(sanitizer.text(progress.message())));
    job.activity.report(shown);
    replies.record.progressed();
    try {
      plan.request().onProgress().accept(shown);
    } catch (RuntimeException e) {
      LOG.warn("The caller of {} failed to take its progress: {}", job.id(), e.toString());
    }
  }

  @Override
  public boolean checkpoint(Map<String, String> saved) {
    job.checkpoint.save(saved);
    // An earlier change is stored with the hand-off, for which the notice waits.
    if (replies.record.hasBegunHandOff()) {
      replies.record.awaitCheckpoint();
    }
    return keepsCheckpoints;
  }

  @Override
  public Optional<Duration> untilKillDeadline() {
    return timers.untilKillDeadline();
  }

  @Override
  public void sleep(Duration duration) throws InterruptedException {
    clock.await(new CompletableFuture<>(), duration);
  }
}
