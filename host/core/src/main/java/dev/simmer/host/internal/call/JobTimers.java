package dev.simmer.host.internal.call;

import com.google.common.collect.Comparators;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.job.Wording;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** The timers of one running job: its wait, its kill deadline and its limit on silence. */
record JobTimers(HostClock clock, CallPlan plan, TrackedJob job) {
  /** A timer that is later than this shows that the whole host was suspended. */
  private static final Duration LATE = Duration.ofMillis(200);

  private static final Duration LONGEST_LEAD = Duration.ofSeconds(2);
  private static final Duration TIME_TO_CATCH_UP = Duration.ofSeconds(1);

  /**
   * How long a resumer has to find that the work ended in time, if its deadline has since passed.
   */
  private static final Duration TIME_TO_RESUME = Duration.ofSeconds(3);

  /** Sets the kill deadline and the limit on silence, for work that counts from {@code start}. */
  void armLimits(Duration start) {
    Optional<Duration> inherited =
        untilKillDeadline().map(left -> clock.now().plus(Comparators.max(left, TIME_TO_RESUME)));
    job.resumePoint().limit(plan.timing(), clock.instant().minus(clock.now().minus(start)));
    plan.timing()
        .killDeadline()
        .ifPresent(
            timeout ->
                killAt(
                    inherited.orElse(start.plus(Times.finite(timeout))), () -> timeOut(timeout)));
    plan.timing().silenceLimit().map(Times::finite).ifPresent(this::watchSilence);
  }

  Optional<Duration> untilKillDeadline() {
    return job.resumePoint()
        .killAt()
        .map(moment -> Comparators.max(Duration.between(clock.instant(), moment), Duration.ZERO));
  }

  void armWait(Runnable handOff) {
    Wait wait = plan.callerWait();
    writeRowAheadOfDeadline(wait);
    if (plan.timing().isBrief()) {
      // A brief call cannot be handed off, and its client must get an answer even if it hangs.
      wait.callLimit()
          .map(limit -> Times.finite(limit).plus(TrackedJob.GRACE))
          .ifPresent(this::cutOffAfter);
    } else if (!plan.diesInForeground()) {
      wait.end().ifPresent(end -> job.at(end, () -> handOffOrGiveUp(handOff)));
    } else if (wait.callLimit().isPresent()) {
      wait.length().ifPresent(this::cutOffAfter);
    }
  }

  /** The row is to be written before the notice goes out, which cannot wait past the deadline. */
  private void writeRowAheadOfDeadline(Wait wait) {
    if (job.row().isDurable() && plan.handOffAt().isPresent() && wait.longest().isPresent()) {
      Duration longest = wait.longest().get();
      Duration lead = Comparators.min(LONGEST_LEAD, longest.dividedBy(2));
      job.at(wait.moment(longest.minus(lead)), job.row()::save);
    }
  }

  private void handOffOrGiveUp(Runnable handOff) {
    handOff.run();
    if (plan.callerWait().callLimit().isPresent() && !job.isHandedOff()) {
      // The job is being stopped, and the client will not sit out a grace period.
      job.abandon();
    }
  }

  private void cutOffAfter(Duration limit) {
    killAt(
        plan.callerWait().moment(limit),
        () -> {
          timeOut(plan.timing().killDeadline().orElse(limit));
          job.abandon();
        });
  }

  private void timeOut(Duration timeout) {
    job.timeOut(" after " + Wording.duration(timeout));
  }

  private void watchSilence(Duration limit) {
    AtomicReference<Duration> lastOutput = new AtomicReference<>(clock.now());
    Runnable stopListening = job.log().onAppend(() -> lastOutput.set(clock.now()));
    Tasks.after(job.whenEnded(), ended -> stopListening.run());
    checkSilence(limit, lastOutput::get);
  }

  private void checkSilence(Duration limit, Supplier<Duration> lastOutput) {
    Duration last = lastOutput.get();
    killAt(
        last.plus(limit),
        () -> {
          if (lastOutput.get().equals(last)) {
            job.timeOut(" after " + Wording.duration(limit) + " without output");
          } else {
            checkSilence(limit, lastOutput);
          }
        });
  }

  /**
   * After a suspension, the work may have ended or printed in time without the host having seen it.
   * So a timer that comes late first lets the tool catch up.
   */
  private void killAt(Duration moment, Runnable kill) {
    Duration due = Comparators.max(moment, clock.now());
    job.at(
        due,
        () -> {
          if (clock.now().compareTo(due.plus(LATE)) > 0) {
            job.at(clock.now().plus(TIME_TO_CATCH_UP), kill);
          } else {
            kill.run();
          }
        });
  }
}
