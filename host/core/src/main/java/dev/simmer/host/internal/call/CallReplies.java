package dev.simmer.host.internal.call;

import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.delivery.Receipt;
import dev.simmer.host.internal.delivery.Waker;
import dev.simmer.host.internal.job.Ending;
import dev.simmer.host.internal.job.JobEvents;
import dev.simmer.host.internal.job.JobSnapshot;
import dev.simmer.host.internal.job.JobTable;
import dev.simmer.host.internal.job.LogStream;
import dev.simmer.host.internal.job.StoredJobs;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolResult;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends word of what has become of one job: to the caller, and after a hand-off to the inbox. The
 * caller gets exactly one result, whatever fails, and no event goes out ahead of the notice.
 */
public final class CallReplies {
  private static final Logger LOG = LoggerFactory.getLogger(CallReplies.class);

  /** The parts of a session that hear of each call. */
  public record Recipients(
      JobTable jobs, StoredJobs stored, Inbox inbox, Waker waker, CacheView cache) {}

  final CompletableFuture<ToolResult> result = new CompletableFuture<>();
  final CompletableFuture<ToolResult> ending = new CompletableFuture<>();

  /** What the result shows the model, of this job and of any that its tool has read. */
  final Receipt receipt;

  final HandOffRecord record;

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

  CallReplies(CallResults results, Recipients to) {
    this.results = results;
    this.to = to;

    job = results.job();
    clock = results.clock();
    events = new JobEvents(job, results.sanitizer());
    record = new HandOffRecord(results.plan(), job, to.stored(), clock);
    receipt = to.inbox().newReceipt();
    lease = results.sanitizer().toolbox().retain();
    wakesHeld = to.waker().busy();
    callerWaiting = to.cache().callWaiting(job, results.plan().callerWait().length().isPresent());
  }

  void handedOff() {
    if (results.plan().resumed().isEmpty()) {
      to.cache().countHandOff();
    }
    Token owed = to.waker().promise().and(to.cache().inBackground(List.of(job)));
    // Not on the tool's own thread, which must not wait for the disk or the caller's callbacks.
    Tasks.startUrgently(
        clock,
        () -> {
          job.stopper.noteHandOff();
          record.writeThen(recorded -> sendNotice(recorded, owed));
        });
  }

  void prompted(String eventId) {
    Tasks.after(noticeReady, ready -> Tasks.startUrgently(clock, () -> events.postPrompt(eventId)));
  }

  void ended(Ending end, ToolResult returned) {
    // A long text goes into the log, where the part that is cut can be read by offset.
    boolean isLong =
        job.listed && end.text().length() > results.sanitizer().limits().get().resultChars() / 2;
    if (isLong) {
      new LogStream(job.log, Stream.OUT).print(end.text());
    }
    job.log.finish();
    if (job.race.isHandedOff()) {
      to.jobs().keepAttachments(job, returned.attachments());
    }
    job.ending.complete(isLong ? end.withoutText() : end);
    if (job.race.isHandedOff()) {
      Tasks.after(noticeReady, owed -> postEnding(returned, owed));
    } else {
      replyWithEnding(end, returned);
    }
  }

  private void replyWithEnding(Ending end, ToolResult returned) {
    JobSnapshot whole = job.peek();
    ToolResult finished = build(() -> results.ending(whole, returned));
    if (end.status() != JobStatus.EXITED) {
      // The result says that the call was stopped, and not what its tool had read.
      receipt.takeBack();
    }
    try {
      record.endInForeground(running -> events.ended(running, whole));
      finish();
    } finally {
      reply(finished);
      ending.complete(finished);
    }
  }

  private void sendNotice(boolean recorded, Token owed) {
    ToolResult notice = build(() -> results.notice(job.showNewAsRunning(receipt), recorded));
    // The caller's callbacks may close the session, which waits for the ending. So the ending does
    // not wait for them; only its event does.
    try (Token held = to.inbox().holdBack(List.of(job.id()))) {
      Tasks.startUrgently(clock, () -> noticeReady.complete(owed));
      reply(notice);
    }
  }

  private void postEnding(ToolResult returned, Token owed) {
    JobSnapshot whole = job.peek();
    ToolResult finished = build(() -> results.ending(whole, returned));
    try (owed) {
      if (job.race.isDetached()) {
        to.stored().disown(record.record(), job);
      } else {
        events.postEnding(
            record.record(), whole, results.details(whole, returned), returned.attachments());
      }
    } finally {
      Tasks.after(result, notice -> ending.complete(finished));
      finish();
    }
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
              + job.describeState()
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
      job.reported.complete(null);
    }
  }
}
