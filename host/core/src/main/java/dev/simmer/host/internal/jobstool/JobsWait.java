package dev.simmer.host.internal.jobstool;

import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.delivery.Waker;
import dev.simmer.host.internal.job.JobSnapshot;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.output.LinePattern;
import dev.simmer.host.internal.output.cleaning.ModelText;
import dev.simmer.host.internal.toolbox.ToolboxSlot;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.ToolResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;

/** One {@code jobs wait}: blocks until any or all of some jobs have news, and reports it. */
record JobsWait(HostClock clock, Inbox inbox, Waker waker, ToolboxSlot toolboxes) {
  /** Room for the line of a job that has no news, or for the closing advice. */
  private static final int LINE_CHARS = 160;

  ToolResult run(
      List<TrackedJob> jobs, Optional<LinePattern> pattern, boolean all, Optional<Duration> limit)
      throws InterruptedException {
    // Without this, a parallel call could take the ending that this one is about to report.
    try (Token held = inbox.holdBack(jobs.stream().map(TrackedJob::id).toList())) {
      List<AwaitedJob> awaited =
          jobs.stream().map(job -> AwaitedJob.of(clock, job, pattern)).toList();
      try {
        return report(awaited, block(awaited, all, limit));
      } finally {
        awaited.forEach(AwaitedJob::close);
      }
    }
  }

  /** Returns false if the time ran out. A prompt that the model knows of is not waited out. */
  private boolean block(List<AwaitedJob> awaited, boolean all, Optional<Duration> limit)
      throws InterruptedException {
    CompletableFuture<?>[] news =
        awaited.stream()
            .filter(each -> each.news().isDone() || !each.needsAnswer())
            .map(AwaitedJob::news)
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture<?> done =
        all || news.length == 0 ? CompletableFuture.allOf(news) : CompletableFuture.anyOf(news);
    if (limit.isPresent()) {
      return clock.await(done, limit.get());
    }
    clock.await(done);
    return true;
  }

  private ToolResult report(List<AwaitedJob> awaited, boolean satisfied) {
    List<AwaitedJob> withNews =
        awaited.stream().filter(each -> each.news().isDone() || each.needsAnswer()).toList();
    List<AwaitedJob> read = satisfied && !withNews.isEmpty() ? withNews : awaited;
    // Each job gets a share of the room. Cutting the whole text could drop an ending unseen.
    int room = toolboxes.limits().resultChars() - LINE_CHARS * (awaited.size() - read.size() + 1);
    int share = Math.max(LINE_CHARS, room / read.size() - 2);
    StringJoiner text = new StringJoiner("\n\n");
    List<Map<String, Object>> jobs = new ArrayList<>();
    for (AwaitedJob each : awaited) {
      TrackedJob job = each.job();
      if (read.contains(each)) {
        Optional<String> matched = each.takeMatchedLine();
        JobSnapshot snapshot = job.news().showNew(share);
        text.add(ModelText.cut(each.describe(snapshot, matched, toolboxes.current()), share));
        Map<String, Object> details =
            JobDetails.of(job.id(), snapshot.status(), snapshot.exitCode());
        matched.ifPresent(line -> details.put("line", line));
        jobs.add(details);
      } else {
        text.add("[" + job.id() + " " + job.news().describeState() + ".]");
        jobs.add(JobDetails.of(job));
      }
    }
    if (!satisfied) {
      text.add(advice(awaited));
    }
    return JobDetails.result(text.toString(), jobs).withDetail("timedOut", !satisfied);
  }

  private String advice(List<AwaitedJob> awaited) {
    boolean endingsToCome =
        awaited.stream()
            .filter(each -> !each.news().isDone())
            .map(AwaitedJob::job)
            .allMatch(job -> job.isHandedOff() && !job.hasEnded());
    return waker.wakes() && endingsToCome
        ? "The wait is over; nothing was killed. You will be woken by each ending."
        : "The wait is over; nothing was killed. Call jobs wait again to go on waiting.";
  }
}
