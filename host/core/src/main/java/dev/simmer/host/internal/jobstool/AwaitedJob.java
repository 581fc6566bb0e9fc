package dev.simmer.host.internal.jobstool;

import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.job.Wording;
import dev.simmer.host.internal.output.LinePattern;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.host.time.HostClock;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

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
    boolean onlyLeftovers = search.isEmpty() && job.hasEnded() && !job.hasNews() && job.isAlive();
    Optional<LeftoverPoll> leftovers =
        onlyLeftovers ? Optional.of(new LeftoverPoll(clock, job)) : Optional.empty();
    CompletableFuture<?> outcome =
        search
            .<CompletableFuture<?>>map(PatternSearch::outcome)
            .or(() -> leftovers.map(poll -> poll.allGone))
            .orElse(job.whenEnded());
    return new AwaitedJob(
        job, search, leftovers, CompletableFuture.anyOf(outcome, job.unseenPrompt()));
  }

  Optional<String> matchedLine() {
    return search
        .map(PatternSearch::outcome)
        .filter(Future::isDone)
        .flatMap(CompletableFuture::join);
  }

  /** Returns whether it can have no news until the model answers its prompt. */
  boolean needsAnswer() {
    return search.isEmpty() && job.isWaitingForInput();
  }

  /** Returns what a reading of the job does not say by itself, or an empty string. */
  String remark(Toolbox toolbox) {
    if (matchedLine().isPresent()) {
      return "[Matched: " + Wording.label(matchedLine().get()) + "]";
    } else if (job.isWaitingForInput()) {
      return "[It will not go on until you " + Wording.howToAnswer(toolbox) + ".]";
    } else if (job.hasEnded() && job.isAlive()) {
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
