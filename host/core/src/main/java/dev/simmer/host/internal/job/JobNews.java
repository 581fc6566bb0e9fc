package dev.simmer.host.internal.job;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.delivery.Receipt;
import dev.simmer.host.internal.output.Excerpt;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.JobReport;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the model hears of one job. It reads the job's output, posts its events, and withdraws an
 * event when a reading has shown the model the same.
 */
public final class JobNews {
  private static final Logger LOG = LoggerFactory.getLogger(JobNews.class);

  private final TrackedJob job;
  private final JobReader reader;

  @GuardedBy("this")
  private CompletableFuture<@Nullable Void> nextPrompt = new CompletableFuture<>();

  private volatile Inbox inbox;
  private volatile boolean waitingForInput;
  private volatile boolean stoppedOnRequest;
  private volatile List<Attachment> attachments = List.of();

  JobNews(TrackedJob job, JobReader reader, Inbox inbox) {
    this.job = job;
    this.reader = reader;
    this.inbox = inbox;
  }

  boolean isAtPrompt() {
    return waitingForInput;
  }

  JobReport readNew(@Nullable String filter) {
    return shown(reader.readNew(reading(), filter, reader.limit()));
  }

  JobReport readAll(@Nullable String filter) {
    return shown(reader.readAll(reading(), filter, reader.limit()));
  }

  JobReport readFrom(long offset, @Nullable String filter) {
    return shown(reader.readFrom(reading(), offset, filter));
  }

  void markSeen() {
    show(CurrentCall.receiptFor(inbox), job.hasEnded(), job.isWaitingForInput());
  }

  /** Notes that the model has stopped the job, and so needs no more news of it. */
  synchronized void stoppedByModel(boolean showEnding) {
    stoppedOnRequest = true;
    if (showEnding) {
      CurrentCall.receiptFor(inbox).showEnding(job.id());
    }
  }

  /** Expects an event for the ending if the hand-off commits, with no reading in between. */
  synchronized boolean expectEndingIf(BooleanSupplier handOff) {
    boolean committed = handOff.getAsBoolean();
    if (committed) {
      inbox.expectEnding(job.id());
    }
    return committed;
  }

  /** Notes whether a job on another host is at a prompt. That host posts the event. */
  void mirrorPrompt(boolean waiting) {
    prompt(waiting).ifPresent(prompted -> prompted.complete(null));
  }

  /** Shows the model what is new, within {@code maxChars}. */
  public JobSnapshot showNew(int maxChars) {
    return shown(reader.readNew(reading(), null, maxChars));
  }

  /** Shows the model what is new as if the job still ran, even if it has just ended. */
  public JobSnapshot showNewAsRunning(Receipt receipt) {
    return shown(
        receipt, reader.readNew(reading(null, job.isWaitingForInput()), null, reader.limit()));
  }

  /** Returns all of the output, without counting it as seen. */
  public JobSnapshot peek() {
    return peek(reader.limit());
  }

  public JobSnapshot peek(int maxChars) {
    return readOrSaySo(() -> reader.readAll(reading(), null, maxChars));
  }

  /** Returns the output that the model has not read, without counting it as read. */
  JobSnapshot peekUnread() {
    return readOrSaySo(() -> reader.peekNew(reading()));
  }

  /** Completes a sentence that begins with the job's id. */
  public String describeState() {
    JobReader.State state = reading();
    return state.words()
        + (state.ending() != null && job.isAlive()
            ? ", but something that it started still runs"
            : "");
  }

  /** Sets what a read of the ending passes on. */
  public void keepAttachments(List<Attachment> returned) {
    attachments = returned;
  }

  /** Notes whether the job is at a prompt. If that is new, returns the id for its event. */
  public Optional<String> setWaitingForInput(boolean waiting) {
    Optional<CompletableFuture<@Nullable Void>> prompted;
    Optional<String> eventId;
    synchronized (this) {
      if (waiting == waitingForInput) {
        return Optional.empty();
      }
      inbox.withdrawPrompt(job.id());
      prompted = prompt(waiting);
      eventId = prompted.map(unused -> inbox.expectPrompt(job.id()));
    }
    prompted.ifPresent(signal -> signal.complete(null));
    job.row().showSoon();
    return eventId;
  }

  /** Returns the signal to give, under no lock, if the job has just come to a prompt. */
  private synchronized Optional<CompletableFuture<@Nullable Void>> prompt(boolean waiting) {
    boolean isNew = waiting && !waitingForInput && !stoppedOnRequest;
    waitingForInput = waiting;
    if (!isNew) {
      return Optional.empty();
    }
    CompletableFuture<@Nullable Void> prompted = nextPrompt;
    nextPrompt = new CompletableFuture<>();
    return Optional.of(prompted);
  }

  /** Completes when the job stands at a prompt that the model has not read. */
  public synchronized CompletableFuture<?> unseenPrompt() {
    return job.isWaitingForInput() && inbox.hasUnseenPrompt(job.id())
        ? CompletableFuture.completedFuture(null)
        : nextPrompt;
  }

  /** Posts an event other than the ending, unless the model has stopped the job. */
  void post(Event event) {
    Optional<Inbox.Write> withRow = job.ownRow().flatMap(JobRow::news);
    synchronized (this) {
      if (!stoppedOnRequest && !job.isLeft()) {
        withRow.ifPresentOrElse(write -> inbox.post(event, write), () -> inbox.post(event));
      }
    }
  }

  synchronized CompletableFuture<Boolean> postEnding(Event event, Inbox.Write write) {
    return inbox.postEnding(event, write);
  }

  /** Notes that an event is to come for the ending, and that {@code receipt} shows the same. */
  public synchronized void showEndingIn(Receipt receipt) {
    inbox.expectEnding(job.id());
    receipt.showEnding(job.id());
  }

  /** Notes that the job will post no ending here, since it was left to another host. */
  public synchronized void withdrawEnding() {
    inbox.stopExpectingEnding(job.id());
  }

  /** Returns whether the job has an event that the model has not had and is not being given. */
  public boolean hasNews() {
    return inbox.hasNewsOf(job.id());
  }

  public boolean hasWaitingEvent() {
    return inbox.hasWaitingEventOf(job.id());
  }

  /** Sends the job's events to the inbox of the session that has taken over from its own. */
  synchronized void moveTo(Inbox successor) {
    inbox = successor;
    if (job.isHandedOff() && !job.hasEnded()) {
      successor.expectEnding(job.id());
    }
  }

  private JobReader.State reading() {
    Ending ended = job.hasEnded() ? job.whenEnded().join() : null;
    return reading(ended, ended == null && waitingForInput);
  }

  private JobReader.State reading(@Nullable Ending ended, boolean atPrompt) {
    String words = ended == null && !atPrompt ? describeWork() : Wording.state(ended, atPrompt);
    return new JobReader.State(ended, job.isAutoDetached(), atPrompt, words);
  }

  /** An ending must be reported even if its output cannot be. */
  private JobSnapshot readOrSaySo(Supplier<JobSnapshot> read) {
    try {
      return read.get();
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.error("Could not read the output of {}", job.id(), e);
      return reader.unreadable(reading());
    }
  }

  private JobSnapshot shown(JobSnapshot snapshot) {
    return shown(CurrentCall.receiptFor(inbox), snapshot);
  }

  private JobSnapshot shown(Receipt receipt, JobSnapshot snapshot) {
    Excerpt excerpt = snapshot.excerpt();
    if (excerpt.consumedFrom() != null) {
      receipt.showOutput(() -> job.log().takeBack(excerpt));
    }
    show(receipt, snapshot.ending() != null, snapshot.waitingForInput());
    return snapshot;
  }

  /** Locked, so that a hand-off cannot come between the reading and the expecting of its event. */
  private synchronized void show(Receipt receipt, boolean ended, boolean prompt) {
    if (ended) {
      receipt.showEnding(job.id());
      CurrentCall.attach(attachments.isEmpty() ? inbox.attachmentsOf(job.id()) : attachments);
    } else if (prompt) {
      receipt.showPrompt(job.id());
    }
  }

  /** Completes a sentence that begins with the id of a job that has not ended. */
  private String describeWork() {
    return job.isWaitingForApproval()
        ? "is waiting for a person's approval"
        : "is still running" + job.progress().map(known -> " (" + known + ")").orElse("");
  }
}
