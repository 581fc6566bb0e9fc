package dev.simmer.host.internal.call;

import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.job.JobSnapshot;
import dev.simmer.host.internal.job.Wording;
import dev.simmer.host.internal.toolbox.Toolbox;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.StringJoiner;

/** Words the result of a call that has been handed off. */
final class Notice {
  private Notice() {}

  static String of(
      JobSnapshot job,
      Toolbox toolbox,
      Duration elapsed,
      CallPlan plan,
      boolean unapproved,
      boolean recorded) {
    StringJoiner notice = new StringJoiner(" ", "[", "]");
    if (unapproved) {
      notice.add("Waiting for a person's approval, as " + job.id() + ".");
      notice.add("Nothing has run yet, and you cannot approve it yourself.");
    } else if (job.waitingForInput()) {
      notice.add(job.id() + " is waiting for input. It was not killed;");
      notice.add(Wording.howToAnswer(toolbox) + ".");
    } else if (job.autoDetached()) {
      notice.add("Still running after " + Wording.duration(rounded(elapsed)) + ",");
      notice.add("now in the background as " + job.id() + ". It was not killed.");
    } else {
      notice.add("Running in the background as " + job.id() + ".");
    }
    if (!unapproved) {
      foresight(plan, elapsed).ifPresent(notice::add);
    }
    String timeoutSentence =
        plan.approval().isPresent()
            ? "Its %s timeout counts from the approval."
            : "The original %s timeout still applies.";
    notice.add(
        plan.timing()
            .killDeadline()
            .map(Wording::duration)
            .map(timeoutSentence::formatted)
            .orElse(unapproved ? "Once approved, it has no timeout." : "It has no timeout."));
    // At a prompt there is no ending to wait for until the model has acted.
    if (!job.waitingForInput() && job.willNotify()) {
      notice.add("You will be woken when it ends, so do not poll: go on, or end your turn.");
    } else if (!job.waitingForInput() && toolbox.tool(Toolbox.JOBS).isPresent()) {
      notice.add("For its result, use jobs wait:");
      notice.add("{\"action\":\"wait\",\"ids\":[\"" + job.id() + "\"]}.");
    }
    toolbox.outputReader().ifPresent(reader -> notice.add(reader + " reads new output."));
    if (!recorded) {
      notice.add(
          "The job store is down or slow: should this host die first, you will not hear of it.");
    }
    return Wording.lines(job.body(), notice.toString());
  }

  /** Says nothing once the job has outrun the estimate. */
  private static Optional<String> foresight(CallPlan plan, Duration elapsed) {
    Optional<Duration> stated = plan.timing().expectedDuration();
    String sentence =
        stated.isPresent() ? "It should take about %s in all." : "Last time it took %s.";
    return stated
        .or(plan::lastTook)
        .filter(expected -> expected.compareTo(elapsed) > 0)
        .map(expected -> sentence.formatted(Wording.duration(rounded(Times.finite(expected)))));
  }

  private static Duration rounded(Duration measured) {
    return measured.toSeconds() == 0
        ? measured
        : measured.plusMillis(500).truncatedTo(ChronoUnit.SECONDS);
  }
}
