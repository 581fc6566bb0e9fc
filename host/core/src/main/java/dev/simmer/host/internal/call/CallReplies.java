package dev.simmer.host.internal.call;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.delivery.Receipt;
import dev.simmer.host.internal.delivery.StoreQueue;
import dev.simmer.host.internal.delivery.Waker;
import dev.simmer.host.internal.job.Ending;
import dev.simmer.host.internal.job.JobEvents;
import dev.simmer.host.internal.job.JobSnapshot;
import dev.simmer.host.internal.job.JobTable;
import dev.simmer.host.internal.job.LogStream;
import dev.simmer.host.internal.job.Stopper;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends word of what has become of one job: to the caller, and after a hand-off to the inbox. The
 * caller gets exactly one result, whatever fails, and no event goes out ahead of the notice. If the
 * job has a row, each result first gives the store a moment to record it.
 */
public final class CallReplies {
  private static final Logger LOG = LoggerFactory.getLogger(CallReplies.class);

  /** The parts of a session that hear of each call. */
  public record Recipients(JobTable jobs, Inbox inbox, Waker waker, CacheView cache) {}

  final CompletableFuture<ToolResult> result = new CompletableFuture<>();
  final CompletableFuture<ToolResult> ending = new CompletableFuture<>();

  /** What the result shows the model, of this job and of any that its tool has read. */
  final Receipt receipt;

  private final TrackedJob job;
  private final CallResults results;
  private final JobEvents events;
  private final HostClock clock;
  private final Recipients to;

  /** Completes once the notice is built, with a token for the ending that is then owed. */
  private final CompletableFuture<Token> noticeReady = new CompletableFuture<>();

  /** Kept apart from the tool's own lease, since the ending may be reported after that has gone. */
  private final Token lease;

  private final Token wakesHeld;
  private final Token callerWaiting;

  /** The moment by which the notice must go out, once the hand-off has begun. */
  private volatile @Nullable Duration noticeDue;

  /** The thread that is to send the notice, while it runs the code of the job's control. */
  private volatile @Nullable Thread sendingNotice;

  CallReplies(CallResults results, Recipients to) {
    this.results = results;
    this.to = to;
    job = results.job();
    clock = results.clock();
    events = new JobEvents(job, results.sanitizer());
    receipt = to.inbox().newReceipt();
    lease = results.sanitizer().toolbox().retain();
    wakesHeld = to.waker().busy();
    callerWaiting = to.cache().callWaiting(job, results.plan().callerWait().length().isPresent());
  }

  /** Hands the job off, and returns false if it has ended, is stopping or was handed off before. */
  @CanIgnoreReturnValue
  boolean handOff(boolean automatic, String person) {
    if (!job.handOff(automatic)) {
      return false;
    }
    noticeDue = clock.now().plus(patienceBeforeResult());
    to.cache().countHandOff();
    Token owed = promiseEnding();
    // Another thread sends the notice, because the tool's own must not wait for the disk or the
    // caller's callbacks.
    Tasks.startUrgently(
        clock,
        () -> {
          sendingNotice = Thread.currentThread();
          job.stopper().noteHandOff();
          sendingNotice = null;
          afterWrite(job.row().save().tried(), () -> sendNotice(person, owed));
        });
    return true;
  }

  /** Takes up a job that was in the background on another host. Nobody reads its notice. */
  void carryOn(JobRecord claimed) {
    job.row().continueFrom(claimed);
    job.stopper().noteHandOff();
    noticeReady.complete(promiseEnding());
    reply(ToolResult.of(""));
  }

  void prompted(String eventId) {
    Tasks.after(noticeReady, ready -> Tasks.startUrgently(clock, () -> events.postPrompt(eventId)));
  }

  /** Returns how long the job's own code may wait for a write, which must not delay the notice. */
  Duration patienceWithStore() {
    Duration due = noticeDue;
    return due != null && Thread.currentThread().equals(sendingNotice)
        ? Times.until(clock, due)
        : StoreQueue.PATIENCE;
  }

  /** Keeps the control, and so its plugin, until the store has the job's ending. */
  void tellWhenEndingIsRecorded(JobControl control) {
    if (!job.isHandedOff() && !job.row().exists()) {
      Stopper.tell(control, JobControl::onEndingRecorded);
      return;
    }
    Tasks.after(
        job.row().finished(),
        accepted -> {
          if (!job.isDetached()) {
            Tasks.startUrgently(clock, () -> Stopper.tell(control, JobControl::onEndingRecorded));
          }
        });
  }

  void ended(Ending end, ToolResult returned) {
    // A long text goes into the log, where the part that is cut can be read by offset.
    boolean isLong =
        job.isListed()
            && end.text().length() > results.sanitizer().limits().get().resultChars() / 2;
    if (isLong) {
      new LogStream(job.log(), Stream.OUT).print(end.text());
    }
    job.log().finish();
    if (job.isHandedOff()) {
      to.jobs().keepAttachments(job, returned.attachments());
    }
    job.publish(isLong ? end.withoutText() : end);
    if (job.isHandedOff()) {
      Tasks.after(noticeReady, owed -> postEnding(returned, owed));
    } else {
      replyWithEnding(end, returned);
    }
  }

  private void replyWithEnding(Ending end, ToolResult returned) {
    JobSnapshot whole = job.news().peek();
    ToolResult finished = build(() -> results.ending(whole, returned));
    if (end.status() != JobStatus.EXITED) {
      // The result says that the call was stopped, and not what its tool had read.
      receipt.takeBack();
    }
    Runnable reply =
        () -> {
          reply(finished);
          ending.complete(finished);
        };
    CompletableFuture<?> written = CompletableFuture.completedFuture(null);
    try {
      if (job.row().close()) {
        written = recordForegroundEnding(whole, returned);
      }
      finish();
    } finally {
      afterWrite(written, reply);
    }
  }

  /** If the host dies before the result has left it, the event tells the model instead. */
  private CompletableFuture<?> recordForegroundEnding(JobSnapshot whole, ToolResult returned) {
    if (whole.status() != JobStatus.EXITED || !job.row().isDurable()) {
      return job.row().endQuietly(events.ended(whole));
    }
    job.news().showEndingIn(receipt);
    return events.postEnding(whole, results.details(whole, returned), returned.attachments());
  }

  private void sendNotice(String person, Token owed) {
    boolean recorded = !job.row().isDurable() || job.row().isConfirmed();
    ToolResult notice =
        build(() -> results.notice(job.news().showNewAsRunning(receipt), recorded, person));
    // The caller's callbacks may close the session, which waits for the ending. So the ending does
    // not wait for them; only its event does.
    try (Token held = to.inbox().holdBack(List.of(job.id()))) {
      Tasks.startUrgently(clock, () -> noticeReady.complete(owed));
      reply(notice);
    }
  }

  private void postEnding(ToolResult returned, Token owed) {
    JobSnapshot whole = job.news().peek();
    ToolResult finished = build(() -> results.ending(whole, returned));
    try (owed) {
      var unusedHasRow = job.row().close();
      if (job.isLeft()) {
        job.news().withdrawEnding();
        job.row().vacate();
      } else {
        var unused =
            events.postEnding(whole, results.details(whole, returned), returned.attachments());
      }
    } finally {
      Tasks.after(result, notice -> ending.complete(finished));
      finish();
    }
  }

  private Token promiseEnding() {
    return to.waker().promise().and(to.cache().inBackground(List.of(job)));
  }

  /** Runs {@code next} after the write, but no later than the caller can wait. */
  private void afterWrite(CompletableFuture<?> written, Runnable next) {
    if (written.isDone() || !job.row().isDurable()) {
      next.run();
      return;
    }
    Duration due = noticeDue;
    Tasks.afterAtMost(
        clock, written, due == null ? patienceBeforeResult() : Times.until(clock, due), next);
  }

  private Duration patienceBeforeResult() {
    Optional<Duration> timeLeft =
        results.plan().callerWait().deadline().map(deadline -> Times.until(clock, deadline));
    return Times.shorter(Optional.of(StoreQueue.PATIENCE), timeLeft).orElseThrow();
  }

  private ToolResult build(Supplier<ToolResult> builder) {
    try {
      return builder.get();
    } catch (Throwable e) {
      LOG.error("Could not build the result of {}", job.id(), e);
      receipt.takeBack();
      return ToolResult.error(
          "The host failed to build the result of "
              + job.id()
              + ", which "
              + job.news().describeState()
              + ".");
    }
  }

  private void reply(ToolResult reply) {
    try (callerWaiting) {
      if (!results.plan().request().acknowledgedByCaller()) {
        receipt.acknowledge();
      }
    } finally {
      result.complete(reply);
      wakesHeld.close();
    }
  }

  private void finish() {
    try (lease) {
      to.jobs().retire(job);
    } finally {
      job.markReported();
    }
  }
}
