package dev.simmer.host.internal.jobstool;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.delivery.Waker;
import dev.simmer.host.internal.job.JobTable;
import dev.simmer.host.internal.job.Patterns;
import dev.simmer.host.internal.job.StoredJobs;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.job.Wording;
import dev.simmer.host.internal.output.LinePattern;
import dev.simmer.host.internal.plugins.RegisteredTool;
import dev.simmer.host.internal.schema.ArgumentBinder;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.host.internal.toolbox.ToolboxSlot;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Param;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.sdk.ToolSpec.Trait;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The host's own tool, which waits for, watches, lists and stops the jobs of every plugin. */
public record JobsTool(
    HostClock clock,
    ToolboxSlot toolboxes,
    JobTable table,
    StoredJobs stored,
    Inbox inbox,
    Waker waker,
    Watches watches) {
  private static final ToolSpec<Arguments> SPEC =
      ToolSpec.builder(
              Toolbox.JOBS,
              "Background jobs of any tool. wait: block until one ends or prints pattern, and get"
                  + " its new output; use this, never polling. watch: return at once, and hear"
                  + " once when pattern is printed. Both also see earlier output. list. stop.",
              Arguments.class)
          .timing(arguments -> Timing.brief())
          .traits(Trait.CLOSED_WORLD)
          .build();
  private static final ArgumentBinder<Arguments> BINDER = ArgumentBinder.of(SPEC);
  private static final int ENDINGS_NAMED = 5;

  enum Action {
    WAIT,
    WATCH,
    LIST,
    STOP
  }

  /** What a model sends. */
  record Arguments(
      Action action,
      @Param(
              value = "Default: the running jobs",
              aliases = {"id", "bash_id", "bash_ids", "job_id", "job_ids"})
          @Nullable List<String> ids,
      @Param("wait, watch: for all, not any. stop: every job") @Nullable Boolean all,
      @Param(value = "Regex, held against each line", aliases = "filter") @Nullable String pattern,
      @Param("Longest wait") @Nullable Double seconds) {
    List<String> eachId() {
      return ids == null
          ? List.of()
          : ids.stream().flatMap(Splitter.on(',').trimResults()::splitToStream).distinct().toList();
    }

    boolean forAll() {
      return Boolean.TRUE.equals(all);
    }
  }

  /** Returns the tool as a toolbox lists it. The toolbox is made before the tool can be. */
  public static RegisteredTool<?> registered(Supplier<JobsTool> tool) {
    return new RegisteredTool<>(SPEC, (arguments, call) -> tool.get().run(arguments, call), BINDER);
  }

  private ToolResult run(Arguments arguments, Job call) throws InterruptedException {
    return switch (arguments.action()) {
      case WAIT -> await(arguments, call);
      case WATCH -> watch(arguments, call);
      case LIST -> list(arguments);
      case STOP -> stop(arguments, call);
    };
  }

  private ToolResult await(Arguments arguments, Job call) throws InterruptedException {
    Optional<LinePattern> pattern = Patterns.compile("pattern", arguments.pattern());
    Double seconds = arguments.seconds();
    if (seconds != null && seconds < 0) {
      throw new ToolException("seconds must be 0 or more, not " + seconds + ".");
    }
    List<TrackedJob> jobs = unheardOf(arguments, pattern.isPresent());
    if (jobs.isEmpty()) {
      // Leftovers count only when no job runs, so that a daemon that some build left behind holds
      // up no wait for another job.
      jobs = unheardOf(arguments, true);
    }
    if (jobs.isEmpty()) {
      return JobDetails.result(nothingRuns(), List.of());
    }
    Optional<Duration> asked =
        Optional.ofNullable(seconds).map(s -> Duration.ofNanos((long) (s * 1e9)));
    return newWait()
        .run(jobs, pattern, arguments.forAll(), Times.shorter(asked, call.remainingWait()));
  }

  private ToolResult watch(Arguments arguments, Job call) throws InterruptedException {
    LinePattern pattern =
        Patterns.compile("pattern", arguments.pattern())
            .orElseThrow(() -> new ToolException("watch needs a pattern to watch for."));
    List<TrackedJob> jobs = unheardOf(arguments, true);
    if (jobs.isEmpty()) {
      throw new ToolException("No job is running, so there is nothing to watch.");
    }
    if (jobs.stream().noneMatch(TrackedJob::isAlive)) {
      // Nothing more will be printed, so the answer is known and no wake can be promised.
      return newWait().run(jobs, Optional.of(pattern), arguments.forAll(), call.remainingWait());
    }
    watches.start(
        call.call(),
        jobs,
        new JobRecord.Watch(
            UUID.randomUUID().toString(), requireNonNull(arguments.pattern()), arguments.forAll()));
    String next =
        waker.wakes()
            ? "You will be woken once if the pattern appears."
            : "To block until the pattern appears, use jobs wait with it.";
    String lines = jobs.stream().map(JobsTool::line).collect(joining("\n"));
    return result("Watching. " + next + "\n" + lines, jobs).withDetail("willNotify", waker.wakes());
  }

  private JobsWait newWait() {
    return new JobsWait(clock, inbox, waker, toolboxes);
  }

  /** Names the latest endings, since a client may have dropped the reply that showed one. */
  private String nothingRuns() {
    List<TrackedJob> ended = table.latestEnded().stream().filter(job -> job.isHandedOff()).toList();
    List<TrackedJob> latest =
        ended.subList(Math.max(0, ended.size() - ENDINGS_NAMED), ended.size());
    String head = "No job is running.";
    return latest.isEmpty()
        ? head
        : latest.stream()
            .map(JobsTool::line)
            .collect(joining("\n", head + " These ended last:\n", ""));
  }

  private ToolResult list(Arguments arguments) {
    // A call that simply ended in the foreground is no news to the model.
    List<TrackedJob> local =
        arguments.eachId().isEmpty()
            ? table.all().stream().filter(job -> job.isHandedOff() || job.isAlive()).toList()
            : namedOr(arguments, job -> true);
    return new JobsList(clock, table, stored, toolboxes.limits().finishedJobs())
        .run(local, arguments.eachId().isEmpty());
  }

  private ToolResult stop(Arguments arguments, Job call) throws InterruptedException {
    if (arguments.eachId().isEmpty() && !arguments.forAll()) {
      throw new ToolException("stop needs ids, or all: true.");
    }
    List<TrackedJob> jobs = namedOr(arguments, TrackedJob::isAlive);
    List<TrackedJob> withLeftovers =
        jobs.stream().filter(job -> job.hasEnded() && job.isAlive()).toList();
    // The call may have to return before a job has ended, and the ending is then still owed.
    jobs.forEach(TrackedJob::stopWithoutShowing);
    Duration patience = TrackedJob.GRACE.plusSeconds(1);
    clock.await(
        Tasks.allOf(jobs.stream().map(TrackedJob::whenGone)),
        Comparators.min(patience, call.remainingWait().orElse(patience)));
    StringJoiner text = new StringJoiner("\n").setEmptyValue("No job is running.");
    for (TrackedJob job : jobs) {
      // A job that ended by itself has a result, which this line does not show.
      if (job.status() == JobStatus.KILLED) {
        job.markSeen();
      }
      boolean swept = withLeftovers.contains(job) && !job.isAlive();
      text.add(line(job) + (swept ? " What it left running was killed." : ""));
    }
    return result(text.toString(), jobs);
  }

  /** Returns the named jobs, or else those whose ending the model has yet to hear. */
  private List<TrackedJob> unheardOf(Arguments arguments, boolean leftoversToo) {
    return namedOr(
        arguments,
        job ->
            job.hasEnded()
                ? job.news().hasNews() || (leftoversToo && job.isAlive())
                : job.isHandedOff());
  }

  private List<TrackedJob> namedOr(Arguments arguments, Predicate<TrackedJob> byDefault) {
    return arguments.eachId().isEmpty()
        ? table.everywhere().stream().filter(byDefault).toList()
        : arguments.eachId().stream().map(table::find).toList();
  }

  private static String line(TrackedJob job) {
    return Wording.headline(job.id(), job.label(), job.news().describeState());
  }

  private static ToolResult result(String text, List<TrackedJob> jobs) {
    return JobDetails.result(text, jobs.stream().map(JobDetails::of).toList());
  }
}
