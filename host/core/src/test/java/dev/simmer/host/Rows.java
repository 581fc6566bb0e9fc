package dev.simmer.host;

import com.google.common.collect.Lists;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.inbox.PendingEvent;
import dev.simmer.sdk.JobStatus;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;

/** Puts rows and events in a store as another host would, and reads those of session {@code s}. */
final class Rows {
  private Rows() {}

  static JobRecord running(String id, String label, String host, Instant startedAt) {
    return row(id, label, host, startedAt, null, null);
  }

  static JobRecord ended(
      String id, Path log, JobStatus status, OptionalInt code, String result, String output) {
    return row(
        id,
        "",
        "earlier",
        Instant.EPOCH,
        log,
        new JobRecord.Ending(status, code, false, result, output));
  }

  static void append(InboxStore store, Event event) {
    store.write(ended(event.jobId(), null, JobStatus.EXITED, OptionalInt.empty(), "", ""), event);
  }

  static List<JobRecord> in(InboxStore store) {
    return Lists.reverse(store.find(JobQuery.latest(1000).inSession("s")));
  }

  static List<Event> pending(InboxStore store) {
    return store.pending("s", 1000).stream().map(PendingEvent::event).toList();
  }

  private static JobRecord row(
      String id, String label, String host, Instant startedAt, Path log, JobRecord.Ending ending) {
    return new JobRecord(
        new JobRef("s", id),
        ending == null ? JobState.RUNNING : JobState.ENDED,
        new JobRecord.Origin(id.replaceAll("_.*", ""), Event.JOB_COMPLETED, startedAt, null, null),
        new JobRecord.Claim(1, 1, host, false),
        new JobRecord.Display(label, true, false, null, log, "", 0, 0),
        JobRecord.Continuation.NONE,
        JobRecord.Park.NONE,
        null,
        ending,
        List.of());
  }
}
