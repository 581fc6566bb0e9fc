package dev.simmer.host.internal.job;

import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.internal.output.LogDirectory;
import dev.simmer.host.internal.output.View;
import dev.simmer.host.time.HostClock;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a person can do to a job through its row alone, from any host. */
public record StoredJob(InboxStore store, HostClock clock, JobRef ref) {
  /** Returns the job's question, unless it has been answered or its time has run out. */
  public static Optional<JobRecord.Question> openQuestion(JobRecord row, HostClock clock) {
    return Optional.ofNullable(row.question())
        .filter(asked -> !asked.call().isEmpty() && asked.expiresAt().isAfter(clock.instant()))
        .filter(asked -> row.requests().stream().noneMatch(Requests::isAnswer));
  }

  /** Returns the output: from the log if that is on this machine, and else from the row. */
  public static String output(JobRecord row, int maxChars) {
    JobRecord.Ending ending = row.ending();
    String result = ending == null ? "" : ending.resultText();
    Path log = row.display().log();
    View view = new View(maxChars, null, offset -> "The log is in " + log + ".");
    return Optional.ofNullable(log)
        .flatMap(LogDirectory::restore)
        .map(restored -> restored.readAll(view, ending != null))
        .map(
            read ->
                Wording.lines(
                    read.stdout(), read.stderr().isEmpty() ? "" : "[stderr]\n" + read.stderr()))
        .filter(output -> !output.isEmpty())
        .map(output -> Wording.lines(output, result))
        .orElse(ending == null ? OutputTail.since(0, row.display()) : ending.output());
  }

  /** Returns whether the answer is the first, and the question was still open. */
  public boolean answer(JobRequest answer) {
    return store.job(ref).flatMap(row -> openQuestion(row, clock)).isPresent()
        && Requests.isFirst(store, ref, answer);
  }

  /** Returns whether the job's host will get the request, or one like it. */
  public boolean ask(JobRequest request) {
    return store.job(ref).filter(row -> row.ending() == null).isPresent()
        && store.request(ref, request).isPresent();
  }

  /** Completes with whether the call was approved, once it no longer awaits that. */
  public CompletableFuture<Boolean> decision() {
    return RowWatch.start(
        store,
        clock,
        ref,
        (row, decided) -> {
          if (row.flatMap(found -> openQuestion(found, clock)).isEmpty()) {
            decided.complete(wasApproved());
          }
        });
  }

  /** Passes on the output in the row as it grows, and completes after the last of it. */
  public CompletableFuture<@Nullable Void> follow(Consumer<String> receiver, int maxChars) {
    AtomicLong seen = new AtomicLong(-1);
    return RowWatch.<@Nullable Void>start(
        store,
        clock,
        ref,
        (found, done) -> {
          found
              .map(row -> newOutput(row, seen, maxChars))
              .filter(text -> !text.isEmpty())
              .ifPresent(receiver);
          if (found.filter(row -> row.ending() == null).isEmpty()) {
            done.complete(null);
          }
        });
  }

  private static String newOutput(JobRecord row, AtomicLong seen, int maxChars) {
    long before = seen.getAndAccumulate(row.display().outputChars(), Math::max);
    return before < 0 && row.ending() != null
        ? output(row, maxChars)
        : OutputTail.since(Math.max(0, before), row.display());
  }

  /** The wait is over, so this refusal changes nothing, and only finds the answer that stands. */
  private boolean wasApproved() {
    return store
        .request(ref, Requests.refuse("", "Nobody approved it in time (approval.timeoutSeconds)."))
        .filter(standing -> standing.kind() == JobRequest.Kind.APPROVE)
        .isPresent();
  }
}
