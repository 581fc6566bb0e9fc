package dev.simmer.host.internal.job;

import com.google.common.collect.Comparators;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.delivery.Receipt;
import dev.simmer.host.internal.output.Excerpt;
import dev.simmer.host.internal.output.JobLog;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.JobReport;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Progress;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A job's state and output, as everyone but its own tool sees them. It outlives the call that
 * started it. Once the work is gone it refers to no plugin, so that a reload can free the code.
 */
public final class TrackedJob implements JobHandle {
  /** How long a tool has to return after it was told to stop. */
  public static final Duration GRACE = Duration.ofSeconds(5);

  private static final Logger LOG = LoggerFactory.getLogger(TrackedJob.class);

  /** False for a brief call, which has no id and is never handed off. */
  public final boolean listed;

  public final JobLog log;
  public final Race race = new Race();
  public final Stopper stopper;
  public final Activity activity;
  public final Checkpoint checkpoint;
  public final Instant startedAt;

  /** Completes when a person, or a host that is draining, wants the job in the background. */
  public final CompletableFuture<@Nullable Void> handOffWanted = new CompletableFuture<>();

  /** Completes when the job must end although its tool has not returned. */
  public final CompletableFuture<@Nullable Void> overdue = new CompletableFuture<>();

  /** Completes when the job has ended and its log is whole. */
  public final CompletableFuture<Ending> ending = new CompletableFuture<>();

  /** Completes when the ending has gone to the caller, or is on its way to the store. */
  public final CompletableFuture<@Nullable Void> reported = new CompletableFuture<>();

  private final String id;
  private final String tool;
  private final JobReader reader;
  private final HostClock clock;
  private final Duration start;
  private volatile Inbox inbox;
  private CompletableFuture<@Nullable Void> nextPrompt = new CompletableFuture<>();
  private volatile boolean waitingForInput;
  private volatile boolean stoppedOnRequest;
  private volatile String label = "";

  private volatile boolean logKept;
  private volatile List<Attachment> attachments = List.of();

  /** {@code earlier} is the job's record, if another host started it. */
  TrackedJob(
      String tool,
      boolean listed,
      JobReader reader,
      HostClock clock,
      Inbox inbox,
      Optional<JobRecord> earlier) {
    this.id = reader.id();
    this.tool = tool;
    this.listed = listed;
    this.log = reader.log();
    this.reader = reader;
    this.clock = clock;
    this.inbox = inbox;
    Instant now = clock.instant();
    startedAt = earlier.map(JobRecord::startedAt).orElse(now);
    start = clock.now().minus(Comparators.max(Duration.between(startedAt, now), Duration.ZERO));
    checkpoint = new Checkpoint(earlier.map(JobRecord::checkpoint).orElse(Map.of()));
    activity = new Activity(clock);
    checkpoint.progress().ifPresent(activity::report);
    stopper = new Stopper(clock);
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String tool() {
    return tool;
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
    return !ending.isDone() && waitingForInput;
  }

  @Override
  public boolean isWaitingForApproval() {
    return activity.openQuestion().isPresent();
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
    return shown(reader.readNew(state(), filter, reader.limit()));
  }

  @Override
  public JobReport readAll(@Nullable String filter) {
    return shown(reader.readAll(state(), filter));
  }

  @Override
  public JobReport readFrom(long offset, @Nullable String filter) {
    return shown(reader.readFrom(state(), offset, filter));
  }

  @Override
  public void markSeen() {
    show(CurrentCall.receiptFor(inbox), ending.isDone(), isWaitingForInput());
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
    if (activity.openQuestion().isPresent()) {
      return Optional.of(new UnapprovedControl(this));
    }
    return isAlive() ? stopper.control() : Optional.empty();
  }

  @Override
  public void stop() {
    synchronized (this) {
      stoppedOnRequest = true;
      CurrentCall.receiptFor(inbox).showEnding(id);
    }
    kill("");
  }

  @Override
  public boolean awaitEnd(Duration timeout) throws InterruptedException {
    return clock.await(whenGone(), timeout);
  }

  @Override
  public String toString() {
    return id + " " + status();
  }

  /** Shows the model what is new, within {@code maxChars}. */
  public JobSnapshot showNew(int maxChars) {
    return shown(reader.readNew(state(), null, maxChars));
  }

  /** Shows the model what is new as if the job still ran, even if it has just ended. */
  public JobSnapshot showNewAsRunning(Receipt receipt) {
    return shown(receipt, reader.readNew(state(null, isWaitingForInput()), null, reader.limit()));
  }

  /** Returns all of the output, without counting it as seen. */
  public JobSnapshot peek() {
    return readOrSaySo(() -> reader.readAll(state(), null));
  }

  /** Returns the output that the model has not read, without counting it as read. */
  JobSnapshot peekUnread() {
    return readOrSaySo(() -> reader.peekNew(state()));
  }

  public Duration age() {
    return clock.now().minus(start);
  }

  /** Completes a sentence that begins with the job's id. */
  public String describeState() {
    JobReader.State state = state();
    return state.words()
        + (state.ending() != null && isAlive() ? ", but something that it started still runs" : "");
  }

  public void describe(String text, Secrets secrets) {
    label = Wording.label(secrets.mask(text));
  }

  /** Sets what a read of the ending passes on. */
  public void keepAttachments(List<Attachment> returned) {
    attachments = returned;
  }

  /** Commits the hand-off, and returns whether the caller must send the notice. */
  public synchronized boolean handOff(boolean automatic) {
    boolean committed = listed && race.handOff(automatic);
    if (committed) {
      inbox.expectEnding(id);
    }
    return committed;
  }

  /** Notes whether the job is at a prompt. If that is new, returns the id for its event. */
  public Optional<String> setWaitingForInput(boolean waiting) {
    CompletableFuture<@Nullable Void> prompted;
    String eventId;
    synchronized (this) {
      if (waiting == waitingForInput) {
        return Optional.empty();
      }
      waitingForInput = waiting;
      inbox.withdrawPrompt(id);
      if (!waiting || stoppedOnRequest) {
        return Optional.empty();
      }
      eventId = inbox.expectPrompt(id);
      prompted = nextPrompt;
      nextPrompt = new CompletableFuture<>();
    }
    prompted.complete(null);
    return Optional.of(eventId);
  }

  /** Completes when the job stands at a prompt that the model has not read. */
  public synchronized CompletableFuture<?> unseenPrompt() {
    return isWaitingForInput() && inbox.hasUnseenPrompt(id)
        ? CompletableFuture.completedFuture(null)
        : nextPrompt;
  }

  /** Posts an event other than the ending, unless the model has stopped the job. */
  synchronized void post(Event event) {
    if (!stoppedOnRequest) {
      inbox.post(event);
    }
  }

  synchronized void postEnding(JobRecord ended, Event event) {
    inbox.postEnding(ended, event);
  }

  /** Returns whether the job has an event that the model has not had and is not being given. */
  public boolean hasNews() {
    return inbox.hasNewsOf(id);
  }

  public void abort() {
    race.wantAbort();
    // A timer, so that an exit at this same instant still wins.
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

  /** Sends the job's events to the inbox of the session that has taken over from its own. */
  synchronized void moveTo(Inbox successor) {
    inbox = successor;
    if (race.isHandedOff() && !ending.isDone()) {
      successor.expectEnding(id);
    }
  }

  /** Stops the job, or whatever it has left behind. */
  public void kill(String cause) {
    stopIf(race.stop(JobStatus.KILLED, cause));
    stopper.stop();
  }

  /** Lets go of a job in the background without ending its work, so that it can be resumed. */
  public void detach() {
    if (race.detach()) {
      stopper.detach();
    }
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

  private JobReader.State state() {
    Ending ended = ending.isDone() ? ending.join() : null;
    return state(ended, ended == null && waitingForInput);
  }

  private JobReader.State state(@Nullable Ending ended, boolean atPrompt) {
    String words =
        ended == null && !atPrompt ? activity.describe() : Wording.state(ended, atPrompt);
    return new JobReader.State(ended, race.isAutoDetached(), atPrompt, words);
  }

  /** An ending must be reported even if its output cannot be. */
  private JobSnapshot readOrSaySo(Supplier<JobSnapshot> read) {
    try {
      return read.get();
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.error("Could not read the output of {}", id, e);
      return reader.unreadable(state());
    }
  }

  private JobSnapshot shown(JobSnapshot snapshot) {
    return shown(CurrentCall.receiptFor(inbox), snapshot);
  }

  private JobSnapshot shown(Receipt receipt, JobSnapshot snapshot) {
    Excerpt excerpt = snapshot.excerpt();
    if (excerpt.consumedFrom() != null) {
      receipt.showOutput(() -> log.takeBack(excerpt));
    }
    show(receipt, snapshot.ending() != null, snapshot.waitingForInput());
    return snapshot;
  }

  /** Locked, so that a hand-off cannot come between the reading and the expecting of its event. */
  private synchronized void show(Receipt receipt, boolean ended, boolean prompt) {
    if (ended) {
      receipt.showEnding(id);
      CurrentCall.attach(attachments.isEmpty() ? inbox.attachmentsOf(id) : attachments);
    } else if (prompt) {
      receipt.showPrompt(id);
    }
  }

  private void stopIf(boolean committed) {
    if (committed) {
      at(clock.now().plus(GRACE), this::abandon);
      stopper.stop();
    }
  }
}
