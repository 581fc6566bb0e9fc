package dev.simmer.host.internal.jobstool;

import dev.simmer.host.internal.job.CurrentCall;
import dev.simmer.host.internal.job.JobSnapshot;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.job.Wording;
import dev.simmer.host.internal.output.LinePattern;
import dev.simmer.host.internal.output.LogScanner.Match;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.host.time.HostClock;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One job of a {@code jobs wait}.
 *
 * @param news completes when the job has something to report: a prompt, or else a match if there is
 *     a pattern, the end of its leftovers if the model knows its ending, or its ending
 */
record AwaitedJob(
    TrackedJob job,
    Optional<PatternSearch> search,
    Optional<LeftoverPoll> leftovers,
    CompletableFuture<?> news)
    implements AutoCloseable {
  static AwaitedJob of(HostClock clock, TrackedJob job, Optional<LinePattern> pattern) {
    Optional<PatternSearch> search = pattern.map(wanted -> new PatternSearch(clock, job, wanted));
    boolean onlyLeftovers =
        search.isEmpty() && job.hasEnded() && !job.news().hasNews() && job.isAlive();
    Optional<LeftoverPoll> leftovers =
        onlyLeftovers ? Optional.of(new LeftoverPoll(clock, job)) : Optional.empty();
    CompletableFuture<?> outcome =
        search
            .<CompletableFuture<?>>map(PatternSearch::outcome)
            .or(() -> leftovers.map(poll -> poll.allGone))
            .orElse(job.whenEnded());
    return new AwaitedJob(
        job, search, leftovers, CompletableFuture.anyOf(outcome, job.news().unseenPrompt()));
  }

  private Optional<Match> match() {
    return search
        .map(PatternSearch::outcome)
        .filter(Future::isDone)
        .flatMap(CompletableFuture::join);
  }

  /** Returns the line that matched, which is about to be shown along with the job's new output. */
  Optional<String> takeMatchedLine() {
    Optional<Match> match = match();
    if (match.isPresent()) {
      AtomicBoolean delivered = new AtomicBoolean(true);
      search.orElseThrow().rememberWithOutput(match.get(), delivered::get);
      CurrentCall.ifUndelivered(() -> delivered.set(false));
    } else {
      search.ifPresent(PatternSearch::rememberProgress);
    }
    return match.map(Match::line);
  }

  /** Returns whether it can have no news until the model answers its prompt. */
  boolean needsAnswer() {
    return search.isEmpty() && job.isWaitingForInput();
  }

  /** Returns a reading of the job, with what that does not say by itself. */
  String describe(JobSnapshot reading, Optional<String> matchedLine, Toolbox toolbox) {
    if (matchedLine.isPresent()) {
      return Wording.lines(reading.text(), "[Matched: " + Wording.label(matchedLine.get()) + "]");
    } else if (reading.waitingForInput()) {
      return Wording.lines(
          reading.body(),
          "[%s %s; %s.]".formatted(job.id(), reading.state(), Wording.howToAnswer(toolbox)));
    }
    return Wording.lines(reading.text(), remark());
  }

  private String remark() {
    if (job.hasEnded() && job.isAlive()) {
      return "[Something that it started still runs.]";
    }
    return leftovers.isPresent() ? "[What it left running has ended.]" : "";
  }

  @Override
  public void close() {
    search.ifPresent(PatternSearch::close);
    leftovers.ifPresent(LeftoverPoll::close);
    news.cancel(false);
  }
}
