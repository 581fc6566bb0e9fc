package dev.simmer.host.internal.job;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.PendingEvent;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.output.Excerpt;
import dev.simmer.sdk.ToolResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Builds a job's result from its row, and from the event of its ending if that still waits. */
public final class StoredResults {
  private static final int EVENTS_SEARCHED = 100;
  private static final Excerpt NO_OUTPUT = new Excerpt("", "", false, OptionalLong.empty());

  private StoredResults() {}

  public static Optional<ToolResult> of(InboxStore store, JobRef job) {
    return store
        .job(job)
        .map(JobRecord::ending)
        .map(ending -> result(job.jobId(), ending, endingEvent(store, job)));
  }

  private static ToolResult result(String id, JobRecord.Ending stored, Optional<Event> event) {
    Ending ending = Ending.of(stored, stored.output());
    JobSnapshot whole =
        new JobSnapshot(
            id, ending, NO_OUTPUT, "", true, false, Wording.state(ending, false), false);
    String text = whole.resultText();
    ToolResult result = ending.isError() ? ToolResult.error(text) : ToolResult.of(text);
    if (ending.exitCode().isPresent()) {
      result = result.withExitCode(ending.exitCode().getAsInt());
    }
    Map<String, Object> fromRow = whole.payload();
    // The row has the output only as one text, which the result shows already.
    List.of("stdout", "stderr", "result").forEach(fromRow::remove);
    return result
        .withDetails(event.map(Event::payload).orElse(fromRow))
        .withAttachments(event.map(Event::attachments).orElse(List.of()));
  }

  private static Optional<Event> endingEvent(InboxStore store, JobRef job) {
    return store.pending(job.sessionId(), EVENTS_SEARCHED).stream()
        .map(PendingEvent::event)
        .filter(event -> event.id().equals(Inbox.endingId(job.jobId())))
        .findFirst();
  }
}
