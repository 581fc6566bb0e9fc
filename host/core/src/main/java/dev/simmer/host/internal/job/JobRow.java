package dev.simmer.host.internal.job;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRecord.Claim;
import dev.simmer.host.inbox.JobRecord.Display;
import dev.simmer.host.inbox.JobRecord.Park;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.delivery.EventMessage;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.delivery.StoreQueue;
import dev.simmer.host.time.HostClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Writes the row of one of this host's jobs. A job has no row until it is first {@linkplain #save()
 * saved}, so a quick call never touches the store.
 *
 * <p>Each write reads the job only when it is made, and has a version of its own, so writes may be
 * repeated and may overtake each other. When the store says that the job is another host's, the job
 * is {@linkplain TrackedJob#displace() displaced}.
 */
public final class JobRow {
  /** How old the progress and the output that other hosts see may be. */
  private static final Duration SHOW_EVERY = Duration.ofSeconds(2);

  private static final int FAILURES_BEFORE_LEAVING_OUT_OUTPUT = 3;

  /** A write that has been asked for. */
  public static final class Save {
    private final CompletableFuture<Boolean> tried = new CompletableFuture<>();
    private final CompletableFuture<Boolean> accepted = new CompletableFuture<>();

    /** Completes when the first try is over, whatever came of it. */
    public CompletableFuture<?> tried() {
      return tried;
    }

    /** Completes, however long it takes, with whether the job is still this host's. */
    public CompletableFuture<Boolean> accepted() {
      return accepted;
    }

    public boolean isConfirmed() {
      return accepted.getNow(false);
    }
  }

  private final TrackedJob job;
  private final StoreLink link;
  private final HostClock clock;
  private final long epoch;
  private final OutputTail tail;
  private final AtomicInteger failedEndings = new AtomicInteger();
  private final AtomicBoolean answered = new AtomicBoolean();
  private final CompletableFuture<Boolean> finished = new CompletableFuture<>();

  /** The write that has yet to read the job, and so covers any new change. */
  @GuardedBy("this")
  private @Nullable Save next;

  @GuardedBy("this")
  private long version;

  @GuardedBy("this")
  private long confirmedVersion = -1;

  @GuardedBy("this")
  private boolean exists;

  @GuardedBy("this")
  private boolean closed;

  @GuardedBy("this")
  private boolean showDue;

  private final CompletableFuture<@Nullable Void> logRecorded = new CompletableFuture<>();
  private volatile @Nullable Path log;
  private volatile @Nullable Map<String, String> confirmedCheckpoint;

  JobRow(TrackedJob job, StoreLink link, HostClock clock, long epoch) {
    this.job = job;
    this.link = link;
    this.clock = clock;
    this.epoch = epoch;
    tail = new OutputTail(job.log());
  }

  /** Takes over a row that this host has just claimed, once the log has the earlier output. */
  public void continueFrom(JobRecord claimed) {
    if (!EarlierOutput.isReprinted(claimed)) {
      tail.continueFrom(claimed.display());
    }
    synchronized (this) {
      confirmedVersion = 0;
      begin();
    }
    // A running job's row must name its new log at once. A parked job's write can wait, and is
    // often not needed because the job ends first.
    if (claimed.state() == JobState.RUNNING) {
      changed();
    } else {
      showSoon();
    }
  }

  /** Takes over a row that this host has claimed only in order to end it. */
  void takeOverToEnd(JobRecord claimed) {
    tail.continueFrom(claimed.display());
    logRecorded.cancel(false);
    log = claimed.display().log();
    link.ownRows().put(job.id(), this);
  }

  /** Runs {@code action} when the store names this host's log, and no longer an earlier one. */
  void onceLogIsRecorded(Runnable action) {
    Tasks.after(logRecorded, recorded -> action.run());
  }

  /** Returns the job as any host reaches it. */
  public StoredJob stored() {
    return new StoredJob(link.store(), clock, job.ref());
  }

  public boolean isDurable() {
    return link.durable();
  }

  public synchronized boolean exists() {
    return exists;
  }

  /** Returns whether the store has ever confirmed the row. */
  public synchronized boolean isConfirmed() {
    return confirmedVersion >= 0;
  }

  /** Writes the row, which makes it if the job has none. */
  public Save save() {
    keepLog();
    synchronized (this) {
      Save save = next != null ? next : new Save();
      if (closed) {
        save.tried.complete(false);
        save.accepted.complete(false);
      } else if (next == null) {
        next = save;
        begin();
        Tasks.after(link.queue().writeNow(() -> make(save)), save.tried::complete);
      }
      return save;
    }
  }

  /** Writes the row, if the job has one. */
  public void changed() {
    if (isOpen()) {
      var unused = save();
    }
  }

  /** Writes the row before long, for those who look at the job from another host. */
  public synchronized void showSoon() {
    if (isOpen() && link.durable() && !showDue) {
      showDue = true;
      job.at(clock.now().plus(SHOW_EVERY), this::show);
    }
  }

  /**
   * Gives an answer to the job's question, and returns whether it is the first. While the store is
   * down, the first answer on this host is taken to be, and waits for the store.
   */
  public boolean answer(Question question, JobRequest answer) {
    if (question.answer().isDone() || answered.getAndSet(true)) {
      return false;
    }
    CompletableFuture<Boolean> first = new CompletableFuture<>();
    Runnable write =
        () -> {
          // A request needs a row, and the store may have refused or lost this one.
          var unused = write(describe(null), null);
          Optional<JobRequest> standing = link.store().request(job.ref(), answer);
          standing.ifPresent(job.requests()::handle);
          first.complete(standing.filter(each -> each.id().equals(answer.id())).isPresent());
        };
    var unused = Tasks.awaitQuietly(clock, link.queue().writeNow(write), StoreQueue.PATIENCE);
    if (!first.isDone() && answer.kind() != JobRequest.Kind.APPROVE) {
      job.requests().handle(answer);
    }
    return first.getNow(true);
  }

  /** Notes that the job has ended, so that it gets no row now. Returns whether it has one. */
  public synchronized boolean close() {
    closed = true;
    return exists;
  }

  /** Completes, with whether the store took it, after the write that ends or vacates the row. */
  public CompletableFuture<Boolean> finished() {
    return finished;
  }

  /** Queues an ending that has no event, and tells whether the first try succeeded. */
  public CompletableFuture<Boolean> endQuietly(JobRecord.Ending ending) {
    Inbox.Write write = ending(ending);
    return link.queue().write(() -> write.store(null));
  }

  /** Queues letting go of the job, so that the session's next holder carries on with it. */
  public void vacate() {
    keepLog();
    link.queue().writeBehind(() -> finish(describe(null), null));
  }

  /**
   * Returns the write for an event other than the ending, unless the job has no row to fence it.
   */
  Optional<Inbox.Write> news() {
    return isOpen() ? Optional.of(event -> write(describe(null), event)) : Optional.empty();
  }

  Inbox.Write ending(JobRecord.Ending ending) {
    keepLog();
    return event -> {
      try {
        return finish(describe(ending), event);
      } catch (RuntimeException e) {
        if (failedEndings.incrementAndGet() < FAILURES_BEFORE_LEAVING_OUT_OUTPUT) {
          throw e;
        }
        // The store may be refusing the output itself, and the job must still get its one ending.
        return finish(
            withoutOutput(describe(ending), ending),
            event == null ? null : EventMessage.withoutOutput(event));
      }
    };
  }

  /** Holds the row against what the store lists for the job, and takes up its requests. */
  void compareWith(@Nullable JobRecord listed) {
    boolean ours =
        listed != null
            && listed.claim().epoch() == epoch
            && listed.claim().host().equals(link.hostName());
    boolean asWritten;
    synchronized (this) {
      asWritten =
          !isConfirmed()
              || (listed != null && ours && listed.claim().version() >= confirmedVersion);
    }
    if (!asWritten && isOpen()) {
      // Either a failover has lost the row, or another host has the job. The write tells which. A
      // row that is this host's again may have requests, and a host is not told of its own write.
      Tasks.after(
          save().accepted(),
          restored -> {
            if (restored && listed != null) {
              link.queue().refreshSoon();
            }
          });
    }
    if (listed != null && ours) {
      job.requests().handleAll(listed.requests());
    }
  }

  private synchronized boolean isOpen() {
    return exists && !closed;
  }

  @GuardedBy("this")
  private void begin() {
    if (!exists) {
      exists = true;
      link.ownRows().put(job.id(), this);
      Runnable stopListening = job.log().onAppend(this::showSoon);
      Tasks.after(job.whenEnded(), ended -> stopListening.run());
    }
  }

  private void show() {
    synchronized (this) {
      showDue = false;
    }
    changed();
  }

  /** A job that only waits has no log to keep, and there may be a million such. */
  private void keepLog() {
    boolean mayPrint = job.state() == JobState.RUNNING && job.isHandedOff();
    if (log == null && link.keepsLogs() && (mayPrint || job.log().size() > 0)) {
      log = job.keepLog().orElse(null);
    }
  }

  private void make(Save save) {
    synchronized (this) {
      next = next == save ? null : next;
    }
    JobRecord row;
    try {
      row = describe(null);
      save.accepted.complete(write(row, null));
    } catch (RuntimeException e) {
      synchronized (this) {
        // The queue tries this write again, so later changes need none of their own.
        next = next == null ? save : next;
      }
      throw e;
    }
    Map<String, String> checkpoint = row.continuation().checkpoint();
    if (save.isConfirmed() && link.durable() && !Objects.equals(checkpoint, confirmedCheckpoint)) {
      confirmedCheckpoint = checkpoint;
      Tasks.startUrgently(clock, job.stopper()::noteRecorded);
    }
  }

  private boolean finish(JobRecord row, @Nullable Event event) {
    boolean accepted =
        link.durable()
            ? link.finalWrites().keep(row, event, () -> write(row, event))
            : write(row, event);
    link.ownRows().remove(job.id(), this);
    finished.complete(accepted);
    return accepted;
  }

  private boolean write(JobRecord row, @Nullable Event event) {
    if (!link.store().write(row, event)) {
      job.displace();
      return false;
    }
    synchronized (this) {
      confirmedVersion = Math.max(confirmedVersion, row.claim().version());
    }
    if (row.display().log() != null) {
      logRecorded.complete(null);
    }
    return true;
  }

  private JobRecord describe(JobRecord.@Nullable Ending ending) {
    Display shown =
        new Display(
            job.label(),
            job.isHandedOff(),
            job.isWaitingForInput(),
            job.progress().orElse(null),
            log,
            "",
            0,
            job.activity().refreshCost());
    if (link.durable()) {
      shown = tail.addTo(shown, ending != null);
    }
    synchronized (this) {
      // The phase is read under the lock, so that a later version never shows an earlier phase.
      Phase phase = job.phase();
      ResumePoint point = job.resumePoint();
      if (ending != null) {
        return new JobRecord(
            job.ref(),
            JobState.ENDED,
            job.origin(),
            new Claim(epoch, Long.MAX_VALUE, link.hostName(), false),
            shown,
            JobRecord.Continuation.NONE,
            new Park(phase.tokenHashes(), null, null, 0),
            null,
            ending,
            List.of());
      }
      return new JobRecord(
          job.ref(),
          phase.state(),
          job.origin(),
          new Claim(epoch, ++version, link.hostName(), job.isLeft()),
          shown,
          point.toStore(),
          new Park(
              phase.tokenHashes(),
              phase.until(),
              phase.dueAt(point.killAt()).orElse(null),
              job.requests().countSpent(phase.state())),
          phase.question() == null ? null : phase.question().asked(),
          null,
          List.of());
    }
  }

  private static JobRecord withoutOutput(JobRecord row, JobRecord.Ending ending) {
    Display shown = row.display();
    return new JobRecord(
        row.ref(),
        row.state(),
        row.origin(),
        row.claim(),
        new Display(
            row.origin().tool(),
            shown.inBackground(),
            false,
            null,
            shown.log(),
            "",
            0,
            shown.refreshCost()),
        row.continuation(),
        row.park(),
        null,
        new JobRecord.Ending(ending.status(), ending.exitCode(), ending.failed(), "", ""),
        List.of());
  }
}
