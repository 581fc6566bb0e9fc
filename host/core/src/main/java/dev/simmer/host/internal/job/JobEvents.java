package dev.simmer.host.internal.job;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.toolbox.ResultSanitizer;
import dev.simmer.sdk.Attachment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Words one job's events, cleans them as a result is cleaned, and posts them. An event's text has
 * only the output that the model has not read; its payload has all of it.
 */
public record JobEvents(TrackedJob job, ResultSanitizer sanitizer) {
  /**
   * Posts the ending, and tells whether the first try to store it succeeded. The tool's {@code
   * details} replace none of the host's fields.
   */
  public CompletableFuture<Boolean> postEnding(
      JobSnapshot whole, Map<String, Object> details, List<Attachment> attachments) {
    Map<String, Object> payload = whole.payload();
    details.forEach(payload::putIfAbsent);
    String type = job.origin().endingType();
    Event event = event(Inbox.endingId(job.id()), type, text(whole.state(), whole), payload);
    return job.news()
        .postEnding(event.withAttachments(attachments), job.row().ending(ended(whole)));
  }

  /** Returns what the store keeps of how the job ended. */
  public JobRecord.Ending ended(JobSnapshot whole) {
    Ending ending = requireNonNull(whole.ending());
    return new JobRecord.Ending(
        ending.status(),
        ending.exitCode(),
        ending.failed(),
        ending.text().isEmpty() ? "" : sanitizer.text(ending.text()),
        sanitizer.text(whole.body()));
  }

  public void postPrompt(String eventId) {
    JobSnapshot whole = job.news().peek();
    String news = "is waiting for input; " + Wording.howToAnswer(sanitizer.toolbox());
    job.news().post(event(eventId, Event.JOB_NEEDS_INPUT, text(news, whole), whole.payload()));
  }

  public void postMatch(String line) {
    JobSnapshot whole = job.news().peek();
    Map<String, Object> payload = whole.payload();
    payload.put("line", line);
    String text =
        "%s (%s) printed a line that you were watching for, and %s:\n%s"
            .formatted(job.id(), job.label(), whole.state(), line);
    job.news().post(event(Inbox.newId(job.id()), Event.JOB_MATCHED, text, payload));
  }

  private String text(String news, JobSnapshot whole) {
    String unread = job.news().peekUnread().body();
    String remark =
        unread.length() < whole.body().length() ? "[Output that you have read is left out.]" : "";
    return Wording.lines(Wording.headline(job.id(), job.label(), news), remark, unread);
  }

  private Event event(String id, String type, String text, Map<String, Object> payload) {
    String sessionId = sanitizer.call().context().sessionId();
    return Event.of(
        id, sessionId, job.id(), type, sanitizer.text(text), sanitizer.details(payload));
  }
}
