package dev.simmer.host.internal.call;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.job.JobRow;
import dev.simmer.host.internal.job.JobTable;
import dev.simmer.host.internal.job.LogStream;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.job.Wording;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.host.internal.toolbox.ResultSanitizer;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.Callback;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.Progress;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link Job} that a tool sees during one run of its method or its resumer. */
final class ToolsJob implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(ToolsJob.class);

  /** A tool's wish to park its job, for a time at most if {@code until} is set. */
  record Park(@Nullable Instant until) {}

  private final CallPlan plan;
  private final TrackedJob job;
  private final HostClock clock;
  private final ResultSanitizer sanitizer;
  private final CallReplies replies;
  private final JobTable table;
  private final Optional<String> callbackBody;
  private volatile @Nullable Park park;

  ToolsJob(
      CallResults results, CallReplies replies, JobTable table, Optional<String> callbackBody) {
    plan = results.plan();
    job = results.job();
    clock = results.clock();
    sanitizer = results.sanitizer();
    this.replies = replies;
    this.table = table;
    this.callbackBody = callbackBody;
  }

  Optional<Park> wishToPark() {
    return Optional.ofNullable(park);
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
    return new LogStream(job.log(), Stream.OUT);
  }

  @Override
  public OutputStream stderr() {
    return new LogStream(job.log(), Stream.ERR);
  }

  @Override
  public void println(String line) {
    new LogStream(job.log(), Stream.OUT).print(line + "\n");
  }

  @Override
  public void describe(String label) {
    job.describe(label, sanitizer.toolbox().secrets());
    job.row().showSoon();
  }

  @Override
  public void attach(JobControl control) {
    job.stopper().attach(requireNonNull(control));
  }

  @Override
  public void handOff() {
    replies.handOff(false, "");
  }

  @Override
  public void waitingForInput(boolean waiting) {
    Optional<String> eventId = job.news().setWaitingForInput(waiting);
    if (eventId.isEmpty()) {
      return;
    }
    // The hand-off is tried before isHandedOff is read, so that a prompt that just loses to the
    // deadline still gets its event.
    boolean inNotice = plan.callerWait().length().isPresent() && replies.handOff(true, "");
    if (!inNotice && job.isHandedOff()) {
      replies.prompted(eventId.get());
    }
  }

  @Override
  public Optional<Duration> remainingWait() {
    return job.isHandedOff()
        ? Optional.empty()
        : plan.callerWait().end().map(end -> Times.until(clock, end));
  }

  @Override
  public boolean isStopping() {
    return job.isStopping() && !job.isDetached();
  }

  @Override
  public void progress(Progress progress) {
    Progress shown = progress.withMessage(Wording.label(sanitizer.text(progress.message())));
    job.activity().report(shown);
    job.row().showSoon();
    try {
      plan.request().onProgress().accept(shown);
    } catch (RuntimeException e) {
      LOG.warn("The caller of {} failed to take its progress: {}", job.id(), e.toString());
    }
  }

  @Override
  public boolean checkpoint(Map<String, String> saved) {
    saved.forEach(
        (name, value) ->
            checkArgument(
                !sanitizer.toolbox().secrets().isSurelyIn(value),
                "the checkpoint's %s holds a secret, which is never stored; let the resumer read it from the settings",
                name));
    job.resumePoint().save(saved);
    return job.isListed() && job.row().isDurable() && saveRow();
  }

  @Override
  public Callback callback() {
    checkCanPark();
    CallbackToken callback =
        CallbackToken.random(sanitizer.toolbox().generation().settings().callbackUrl());
    job.log().alsoMask(callback.token());
    job.addToken(CallbackToken.hash(callback.token()));
    if (!saveRow()) {
      throw new ToolException("The job store is down or slow, so no callback could be awaited.");
    }
    return callback;
  }

  @Override
  public ToolResult park() {
    checkState(
        !job.phase().tokenHashes().isEmpty(),
        "only a callback could end park(), and the job has given out none");
    return wish(null);
  }

  @Override
  public ToolResult parkFor(Duration duration) {
    return parkUntil(clock.instant().plus(Times.finite(Comparators.max(duration, Duration.ZERO))));
  }

  @Override
  public ToolResult parkUntil(Instant time) {
    checkState(
        sanitizer.toolbox().generation().resumer(job.tool()).isPresent(),
        "%s needs a resumer to be parked for a time",
        job.tool());
    checkCanPark();
    if (job.resumePoint().checkpoint().isEmpty()) {
      job.resumePoint().save(Map.of());
    }
    return wish(time);
  }

  @Override
  public Optional<String> callbackBody() {
    return callbackBody;
  }

  @Override
  public Optional<Duration> untilKillDeadline() {
    return new JobTimers(clock, plan, job).untilKillDeadline();
  }

  @Override
  public void sleep(Duration duration) throws InterruptedException {
    clock.await(new CompletableFuture<>(), duration);
  }

  private ToolResult wish(@Nullable Instant until) {
    park = new Park(until);
    return ToolResult.of("");
  }

  /** A job that has been parked before keeps its place, whatever has been parked since. */
  private void checkCanPark() {
    checkState(job.isListed(), "a brief call cannot be parked");
    if (!job.phase().hasParked()) {
      table.checkRoomToWait();
    }
  }

  private boolean saveRow() {
    JobRow.Save save = job.row().save();
    var unused = Tasks.awaitQuietly(clock, save.tried(), replies.patienceWithStore());
    return save.isConfirmed();
  }
}
