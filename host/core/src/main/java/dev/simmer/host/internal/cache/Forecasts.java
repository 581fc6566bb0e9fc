package dev.simmer.host.internal.cache;

import dev.simmer.host.internal.cache.DurationSummary.Run;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Progress;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Says when a session's running jobs will end, and learns from those that have. Thread-safe. */
final class Forecasts {
  /** The kinds are worked out on demand, because a quick call never needs them. */
  private record Started(
      Supplier<List<String>> kinds, Optional<Duration> timeout, boolean needsApproval) {}

  private final HostClock clock;
  private final CacheTerms terms;
  private final LearnedDurations learned;
  private final Map<TrackedJob, Started> running = new ConcurrentHashMap<>();
  private volatile boolean learning;

  Forecasts(HostClock clock, CacheTerms terms, LearnedDurations learned) {
    this.clock = clock;
    this.terms = terms;
    this.learned = learned;
  }

  /** Only a session that is kept warm has a reason to write down what it learns. */
  void startLearning() {
    learning = true;
  }

  void follow(TrackedJob job, ToolCall call, Timing timing, boolean needsApproval) {
    String tool = call.tool();
    String command = call.commands().isEmpty() ? "" : call.commands().get(0);
    String user = call.attribute(Attribute.USER).orElse("");
    Supplier<List<String>> kinds = () -> JobKinds.of(tool, command, user);
    Started started = new Started(kinds, timing.killDeadline().map(Times::finite), needsApproval);
    running.put(job, started);
    Tasks.after(
        job.whenEnded(),
        ended -> {
          running.remove(job);
          learnFrom(job, started);
        });
  }

  Outlook outlookOf(TrackedJob job) {
    Started started = running.get(job);
    if (started == null) {
      return Outlook.UNKNOWN;
    }
    if (job.isWaitingForApproval()) {
      return new Outlook(learned.historyOf(JobKinds.APPROVAL), job.age(), Optional.empty());
    }
    Duration worked = timeAtWork(job, started);
    List<Histogram> history = new ArrayList<>(learned.historyOf(started.kinds().get()));
    job.activity()
        .expectedEnd()
        .ifPresent(end -> history.add(Histogram.around(worked.plus(end).minus(clock.now()))));
    return new Outlook(List.copyOf(history), worked, started.timeout().map(t -> t.minus(worked)));
  }

  /** Returns how much longer the job needs by its progress so far, or else as it was foreseen. */
  Optional<Duration> remainingOf(TrackedJob job) {
    Started started = running.get(job);
    return job.progress()
        .filter(progress -> progress.done() > 0 && progress.total().isPresent())
        .flatMap(
            progress ->
                Optional.ofNullable(started).map(known -> rest(progress, timeAtWork(job, known))))
        .or(() -> job.activity().expectedEnd().map(end -> Times.until(clock, end)));
  }

  private void learnFrom(TrackedJob job, Started started) {
    Duration worked = timeAtWork(job, started);
    // A call whose approval was refused or never came also has the status EXITED.
    boolean exited = job.status() == JobStatus.EXITED;
    learn(() -> JobKinds.APPROVAL, job.age().minus(worked), exited || !worked.isZero());
    if (!job.activity().isServer()) {
      learn(started.kinds(), worked, exited);
    }
  }

  /** Short runs say nothing of a job that has lasted until a refresh, and would fade the rest. */
  private void learn(Supplier<List<String>> kinds, Duration time, boolean finished) {
    if (learning && terms.budget().filter(b -> time.compareTo(b.dividedBy(2)) >= 0).isPresent()) {
      learned.add(new Run(kinds.get(), time, finished));
    }
  }

  /** A job's age includes its time on other hosts, but also any wait for approval. */
  private static Duration timeAtWork(TrackedJob job, Started started) {
    return started.needsApproval() ? job.activity().timeAtWork().orElse(Duration.ZERO) : job.age();
  }

  private static Duration rest(Progress progress, Duration worked) {
    double timesAsMuch = Math.max(0, progress.total().orElseThrow() / progress.done() - 1);
    return Duration.ofMillis((long) (worked.toMillis() * timesAsMuch));
  }
}
