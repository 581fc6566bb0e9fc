package dev.simmer.host.internal.jobstool;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.internal.call.CacheView;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.delivery.Waker;
import dev.simmer.host.internal.job.JobEvents;
import dev.simmer.host.internal.job.Patterns;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.output.LinePattern;
import dev.simmer.host.internal.toolbox.HostCall;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.host.internal.toolbox.ToolboxSlot;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Wakes the agent once for each watch, when any (or all) of its jobs have printed a pattern. */
public final class Watches {
  private final HostClock clock;
  private final ToolboxSlot toolboxes;
  private final Waker waker;
  private final CacheView cache;

  /** One for each job of each watch, since each may take a thread while it scans. */
  private final AtomicInteger searching = new AtomicInteger();

  public Watches(HostClock clock, ToolboxSlot toolboxes, Waker waker, CacheView cache) {
    this.clock = clock;
    this.toolboxes = toolboxes;
    this.waker = waker;
    this.cache = cache;
  }

  /** Starts again the watches that these jobs have brought with them from another host. */
  public void resume(List<TrackedJob> resumed, ExtensionContext context) {
    Map<JobRecord.Watch, List<TrackedJob>> watched = new LinkedHashMap<>();
    for (TrackedJob job : resumed) {
      job.resumePoint()
          .watches()
          .forEach(watch -> watched.computeIfAbsent(watch, unused -> new ArrayList<>()).add(job));
    }
    watched.forEach(
        (watch, jobs) -> start(HostCall.withoutArguments(0, Toolbox.JOBS, context), jobs, watch));
  }

  void start(ToolCall call, List<TrackedJob> jobs, JobRecord.Watch watch) {
    LinePattern pattern = Patterns.compile("pattern", watch.pattern()).orElseThrow();
    boolean all = watch.all();
    Token counted = count(jobs.size());
    List<Token> carried = jobs.stream().map(job -> job.carry(watch)).toList();
    List<PatternSearch> searches =
        jobs.stream().map(job -> new PatternSearch(clock, job, pattern)).toList();
    Token owed =
        new Token(() -> searches.forEach(PatternSearch::close))
            .and(counted)
            .and(
                new Token(
                    () -> {
                      if (jobs.stream().noneMatch(job -> job.isLeft())) {
                        carried.forEach(Token::close);
                      }
                    }))
            .and(waker.promise())
            .and(cache.inBackground(jobs));
    AtomicInteger matchesNeeded = new AtomicInteger(all ? jobs.size() : 1);
    AtomicInteger missesAllowed = new AtomicInteger(all ? 0 : jobs.size() - 1);
    for (PatternSearch search : searches) {
      Tasks.after(
          search.outcome(),
          line -> {
            TrackedJob job = search.job();
            if (line.isPresent() && matchesNeeded.decrementAndGet() == 0) {
              // Until its event has been delivered, the line is still one that a wait should find.
              search.remember(line.get(), () -> !job.news().hasWaitingEvent());
              post(call, job, line.get().line(), owed);
            } else if (line.isEmpty() && missesAllowed.decrementAndGet() < 0) {
              owed.close();
            }
          });
    }
  }

  private Token count(int searches) {
    int cap = toolboxes.limits().sessionJobs();
    Token counted = new Token(() -> searching.addAndGet(-searches));
    if (searching.addAndGet(searches) > cap) {
      counted.close();
      throw new ToolException(
          "This session is at its limit of %s watches (limits.sessionJobs). Join patterns with |, or use jobs wait."
              .formatted(cap));
    }
    return counted;
  }

  private void post(ToolCall call, TrackedJob job, String line, Token owed) {
    try (owed;
        ToolboxSlot.Lease lease = toolboxes.lease()) {
      new JobEvents(job, toolboxes.sanitizer(lease.toolbox(), call)).postMatch(line);
    }
  }
}
