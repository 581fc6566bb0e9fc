package dev.simmer.host.internal.job;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.output.JobLog;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.JobReport;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Progress;
import dev.simmer.sdk.ToolResult;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A job's state, and the ways in which anyone but its own tool changes it. It outlives the call
 * that started it. Once the work is gone it refers to no plugin, so that a reload can free the
 * code.
 */
public final class TrackedJob implements JobHandle {
  /** How long a tool has to return after it was told to stop. */
  public static final Duration GRACE = Duration.ofSeconds(5);

  private final JobRef ref;
  private final JobRecord.Origin origin;
  private final boolean listed;
  private final JobLog log;
  private final JobNews news;
  private final HostClock clock;
  private final Duration start;
  private final Race race;
  private final Stopper stopper;
  private final Activity activity;
  private final ResumePoint resumePoint;
  private final RequestHandler requests = new RequestHandler(this);

  /** Null for a job that is, or was, another host's. */
  private final @Nullable JobRow row;

  private final CompletableFuture<String> handOffWanted = new CompletableFuture<>();
  private final CompletableFuture<@Nullable Void> stopWanted = new CompletableFuture<>();
  private final CompletableFuture<@Nullable Void> overdue = new CompletableFuture<>();
  private final CompletableFuture<Ending> ending = new CompletableFuture<>();
  private final CompletableFuture<@Nullable Void> reported = new CompletableFuture<>();

  private final AtomicReference<Phase> phase;

  private volatile boolean displaced;
  private volatile String stoppedBy = "";
  private volatile String label = "";
  private volatile boolean logKept;

  /**
   * @param listed false for a brief call, which has no id and is never handed off
   * @param earlier the job's row, if another host started it
   * @param own whether this host writes the job's row
   */
  TrackedJob(
      JobFactory factory,
      JobRecord.Origin origin,
      boolean listed,
      JobReader reader,
      @Nullable JobRecord earlier,
      boolean own) {
    this.origin = origin;
    this.listed = listed;

    ref = new JobRef(factory.link().sessionId(), reader.id());
    log = reader.log();
    clock = factory.clock();
    news = new JobNews(this, reader, factory.inbox());
    Duration age = Duration.between(origin.startedAt(), clock.instant());
    start = clock.now().minus(Comparators.max(age, Duration.ZERO));
    race = new Race(earlier != null);
    stopper = new Stopper(clock);
    activity = new Activity(clock);
    phase = new AtomicReference<>(earlier == null ? Phase.NEW : Phase.of(earlier));
    resumePoint =
        new ResumePoint(earlier == null ? JobRecord.Continuation.NONE : earlier.continuation());
    if (earlier != null && earlier.display().progress() != null) {
      activity.report(earlier.display().progress());
    }
    activity.addRefreshCost(earlier == null ? 0 : earlier.display().refreshCost());
    long epoch = earlier == null ? 1 : earlier.claim().epoch();
    row = own ? new JobRow(this, factory.link(), clock, epoch) : null;
  }

  public JobRef ref() {
    return ref;
  }

  public JobRecord.Origin origin() {
    return origin;
  }

  /** Returns false for a brief call, which has no id and is never handed off. */
  public boolean isListed() {
    return listed;
  }

  public JobLog log() {
    return log;
  }

  public JobNews news() {
    return news;
  }

  public Stopper stopper() {
    return stopper;
  }

  public Activity activity() {
    return activity;
  }

  public ResumePoint resumePoint() {
    return resumePoint;
  }

  public RequestHandler requests() {
    return requests;
  }

  /** Returns the writer of the row of one of this host's own jobs. */
  public JobRow row() {
    return requireNonNull(row);
  }

  /** Returns nothing for a job that is, or was, another host's. */
  Optional<JobRow> ownRow() {
    return Optional.ofNullable(row);
  }

  public Phase phase() {
    return requireNonNull(phase.get());
  }

  public JobState state() {
    return hasEnded() ? JobState.ENDED : phase().state();
  }

  /** Returns whether it awaits approval or is parked, and so has no thread. */
  public boolean isWaiting() {
    return state() == JobState.AWAITING_APPROVAL || state() == JobState.PARKED;
  }

  public boolean isHandedOff() {
    return race.isHandedOff();
  }

  public boolean isAutoDetached() {
    return race.isAutoDetached();
  }

  public boolean isStopping() {
    return race.isStopping();
  }

  /** Returns whether this host has let go of the work without ending it. */
  public boolean isDetached() {
    return race.isDetached();
  }

  /** Returns whether this host has let go of the job or lost it, so that only its row is true. */
  public boolean isLeft() {
    return race.isDetached() || displaced;
  }

  public boolean hasEnded() {
    return ending.isDone();
  }

  /** Completes when the job has ended and its log is whole. */
  public CompletableFuture<Ending> whenEnded() {
    return ending;
  }

  /** Completes when the ending has gone to the caller, or is on its way to the store. */
  public CompletableFuture<?> whenReported() {
    return reported;
  }

  /** Completes with the name of who wants the job in the background, or an empty string. */
  public CompletableFuture<String> whenHandOffWanted() {
    return handOffWanted;
  }

  /** Completes when the job has been told to stop, or is being left to another host. */
  public CompletableFuture<?> whenStopWanted() {
    return stopWanted;
  }

  /** Completes when the job must end although its tool has not returned. */
  public CompletableFuture<?> whenOverdue() {
    return overdue;
  }

  /** Returns the person who stopped the job, or an empty string. */
  public String stoppedBy() {
    return stoppedBy;
  }

  public void ask(Question question) {
    phase.updateAndGet(now -> now.asking(question));
  }

  public void park(@Nullable Instant until) {
    phase.updateAndGet(now -> now.parked(until));
  }

  public void addToken(String hash) {
    phase.updateAndGet(now -> now.withToken(hash));
  }

  /** Notes what a refresh of the cache for this job has cost. */
  public void addRefreshCost(double tokens) {
    activity.addRefreshCost(tokens);
    ownRow().ifPresent(JobRow::showSoon);
  }

  /** Ends the job's wait, and returns false if it has been left to another host instead. */
  public synchronized boolean stopWaiting() {
    if (!isLeft()) {
      phase.updateAndGet(Phase::running);
    }
    return !isLeft();
  }

  /** Returns whether another host could carry on with the job as it now stands. */
  public boolean isResumable() {
    Phase now = phase();
    return now.question() != null
        ? now.question().asked().arguments() != null
        : resumePoint.checkpoint().isPresent() || !now.tokenHashes().isEmpty();
  }

  /** Carries a watch in the job's row until the token is closed. */
  public Token carry(JobRecord.Watch watch) {
    resumePoint.add(watch);
    rowChanged();
    return new Token(
        () -> {
          resumePoint.remove(watch);
          rowChanged();
        });
  }

  /** Notes that the work was over before any stop reached it. */
  public void noteExit() {
    race.noteExit();
  }

  /** Ends the job, and returns its ending to the one caller who must report it. */
  public Optional<Ending> end(ToolResult returned) {
    // The finished job is kept, and these callbacks would keep its plugin's classes loaded.
    List.of(overdue, handOffWanted, stopWanted).forEach(signal -> signal.cancel(false));
    return race.end(returned);
  }

  /** Lets everyone see the ending, once the log is whole. */
  public void publish(Ending end) {
    ending.complete(end);
  }

  public void markReported() {
    reported.complete(null);
  }

  /** Ends a job that has no work on this host. */
  void endAs(Ending end) {
    var unused = end(ToolResult.of(""));
    publish(end);
  }

  /** Makes a stand-in show what its row does. */
  void mirror(JobRecord latest) {
    phase.set(Phase.of(latest));
    label = latest.display().label();
    Optional.ofNullable(latest.display().progress()).ifPresent(activity::report);
    news.mirrorPrompt(latest.display().waitingForInput());
  }

  @Override
  public String id() {
    return ref.jobId();
  }

  @Override
  public String tool() {
    return origin.tool();
  }

  @Override
  public String label() {
    return label;
  }

  @Override
  public JobStatus status() {
    return ending.isDone() ? ending.join().status() : JobStatus.RUNNING;
  }

  @Override
  public OptionalInt exitCode() {
    return ending.isDone() ? ending.join().exitCode() : OptionalInt.empty();
  }

  @Override
  public boolean isWaitingForInput() {
    return !ending.isDone() && news.isAtPrompt();
  }

  @Override
  public boolean isWaitingForApproval() {
    Phase now = phase();
    return !hasEnded()
        && now.state() == JobState.AWAITING_APPROVAL
        && (now.question() == null || now.openQuestion().isPresent());
  }

  @Override
  public boolean isAlive() {
    return !ending.isDone() || stopper.hasLeftovers();
  }

  @Override
  public Optional<Progress> progress() {
    return activity.progress();
  }

  @Override
  public JobReport readNew(@Nullable String filter) {
    return news.readNew(filter);
  }

  @Override
  public JobReport readAll(@Nullable String filter) {
    return news.readAll(filter);
  }

  @Override
  public JobReport readFrom(long offset, @Nullable String filter) {
    return news.readFrom(offset, filter);
  }

  @Override
  public void markSeen() {
    news.markSeen();
  }

  @Override
  public long outputSize() {
    return log.size();
  }

  @Override
  public InputStream rawStdout(long offset) {
    return log.raw(Stream.OUT, offset);
  }

  @Override
  public Optional<JobControl> control() {
    if (state() == JobState.AWAITING_APPROVAL) {
      return Optional.of(new UnapprovedControl(this));
    }
    return isAlive() ? stopper.control() : Optional.empty();
  }

  @Override
  public void stop() {
    // Another host may take long to get the request, so the model must still be told when that
    // host's job ends.
    news.stoppedByModel(/* showEnding= */ row != null);
    kill("");
  }

  @Override
  public boolean awaitEnd(Duration timeout) throws InterruptedException {
    return clock.await(whenGone(), timeout);
  }

  @Override
  public String toString() {
    return id() + " " + status();
  }

  public Duration age() {
    return clock.now().minus(start);
  }

  public void describe(String text, Secrets secrets) {
    label = Wording.label(secrets.mask(text));
  }

  /** Commits the hand-off, and returns whether the caller must send the notice. */
  public boolean handOff(boolean automatic) {
    return listed && news.expectEndingIf(() -> race.handOff(automatic));
  }

  /** Asks for the hand-off. {@code person} is empty if the host itself wants it. */
  public void wantHandOff(String person) {
    handOffWanted.complete(person);
  }

  public void abort() {
    race.wantAbort();
    // A timer of no length lets an exit at this same instant come first and win.
    clock.schedule(Duration.ZERO, () -> stopIf(race.abort()));
  }

  public void timeOut(String cause) {
    stopIf(race.stop(JobStatus.TIMED_OUT, cause));
  }

  /** Ends a job that is being stopped without waiting any longer for its tool. */
  public void abandon() {
    if (race.isStopping()) {
      overdue.complete(null);
    }
  }

  public CompletableFuture<?> whenGone() {
    return CompletableFuture.allOf(ending, stopper.stopping());
  }

  /** Makes a decision at a moment on the clock, unless the job has ended by then, or just then. */
  public void at(Duration moment, Runnable decision) {
    HostClock.Timer timer = Times.afterTies(clock, Times.until(clock, moment), decision);
    Tasks.after(ending, ended -> timer.cancel());
  }

  /** Stops the job as {@link #stop()} does, but its ending is still to be shown to the model. */
  public void stopWithoutShowing() {
    news.stoppedByModel(/* showEnding= */ false);
    kill("");
  }

  /** Stops the job, or whatever it has left behind. */
  public void kill(String cause) {
    stopIf(race.stop(JobStatus.KILLED, cause));
    stopper.stop();
  }

  /** Stops the job in a person's name, or in nobody's if that is empty. */
  public void stopFor(String person) {
    if (!isStopping()) {
      stoppedBy = person;
    }
    kill(person.isEmpty() ? "" : " by " + Wording.label(person));
  }

  /** Makes the job end as lost, and returns false if it is already being stopped. */
  public boolean lose() {
    return race.stop(JobStatus.LOST, "");
  }

  /** Lets go of a job in the background without ending its work, if it is as {@code wanted}. */
  public void leaveIf(Predicate<TrackedJob> wanted) {
    boolean committed;
    synchronized (this) {
      // The lock keeps the job's wait from ending between the test and the detaching.
      committed = wanted.test(this) && isResumable() && race.detach();
    }
    if (committed) {
      stopper.detach();
      stopWanted.complete(null);
    }
  }

  /**
   * Notes that another host has taken the job. Work that the other host can carry on with is let
   * go. Other work has been reported as lost and is out of everyone's reach, so it is stopped.
   */
  void displace() {
    if (!hasEnded()) {
      wantHandOff("");
      leaveIf(job -> true);
    }
    displaced = true;
    stopIf(lose());
  }

  /** Keeps the log for a later host, and returns where, unless the disk has no room. */
  Optional<Path> keepLog() {
    logKept = true;
    return log.persist();
  }

  public void discardLog() {
    if (!logKept) {
      log.discard();
    }
  }

  private void stopIf(boolean committed) {
    if (committed) {
      at(clock.now().plus(GRACE), this::abandon);
      stopper.stop();
      stopWanted.complete(null);
    }
  }

  private void rowChanged() {
    Optional.ofNullable(row).ifPresent(JobRow::changed);
  }
}
