package dev.simmer.host.internal.call;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.simmer.host.internal.job.JobSnapshot;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.output.masking.MaskedLogger;
import dev.simmer.host.internal.toolbox.ContextLoader;
import dev.simmer.host.internal.toolbox.HostCall;
import dev.simmer.host.internal.toolbox.ResultSanitizer;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.ToolResult;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.slf4j.Logger;

/** Builds the results of one call, and tells the listeners of each before anyone else hears. */
record CallResults(CallPlan plan, TrackedJob job, ResultSanitizer sanitizer, HostClock clock) {
  private static final Logger LOG = MaskedLogger.of(CallResults.class);

  ToolResult notice(JobSnapshot snapshot, boolean recorded, String person) {
    String text =
        Notice.of(
            snapshot, sanitizer.toolbox(), elapsed(), plan, job.isWaitingForApproval(), recorded);
    ToolResult notice = ToolResult.of(text).withDetails(details(snapshot, ToolResult.of("")));
    return announce(notice, JobStatus.RUNNING, person, SessionListener::onHandOff);
  }

  ToolResult ending(JobSnapshot snapshot, ToolResult returned) {
    String text = snapshot.resultText();
    ToolResult raw =
        requireNonNull(snapshot.ending()).isError() ? ToolResult.error(text) : ToolResult.of(text);
    if (returned.exitCode().isPresent()) {
      raw = raw.withExitCode(returned.exitCode().getAsInt());
    }
    return announce(
        raw.withDetails(details(snapshot, returned)).withAttachments(returned.attachments()),
        job.isLeft() ? JobStatus.RUNNING : snapshot.status(),
        job.stoppedBy(),
        job.isLeft() ? SessionListener::onHandOver : SessionListener::onEnding);
  }

  /** Returns the job's details, and then those that its tool returned under other names. */
  Map<String, Object> details(JobSnapshot snapshot, ToolResult returned) {
    Map<String, Object> details = new LinkedHashMap<>();
    if (job.isListed()) {
      details.putAll(declaredDetails(snapshot));
    } else if (snapshot.status() != JobStatus.EXITED) {
      details.put("status", snapshot.status().toString());
    }
    returned.details().forEach(details::putIfAbsent);
    return details;
  }

  private Map<String, Object> declaredDetails(JobSnapshot snapshot) {
    try {
      return ImmutableMap.copyOf(
          ContextLoader.call(plan.tool().tool(), () -> plan.tool().spec().details(snapshot)));
    } catch (Throwable e) {
      LOG.warn("{} failed to give its details", job.tool(), e);
      return ImmutableMap.of("id", job.id(), "status", snapshot.status().toString());
    }
  }

  private ToolResult announce(
      ToolResult raw,
      JobStatus status,
      String person,
      BiConsumer<SessionListener, SessionListener.Outcome> news) {
    ToolResult result = sanitizer.prepare(raw);
    Optional<String> id = job.isListed() ? Optional.of(job.id()) : Optional.empty();
    HostCall.Outcome outcome =
        new HostCall.Outcome(
            plan.call(),
            result,
            id,
            Optional.of(status),
            Optional.of(person).filter(name -> !name.isEmpty()),
            elapsed());
    sanitizer.toolbox().tellListeners(listener -> news.accept(listener, outcome));
    return result;
  }

  private Duration elapsed() {
    return clock.now().minus(plan.callerWait().arrival());
  }
}
