package dev.simmer.host.internal.jobstool;

import com.google.common.collect.Comparators;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.host.internal.job.Ending;
import dev.simmer.host.internal.job.JobTable;
import dev.simmer.host.internal.job.StoredJobs;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.job.Wording;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.ToolResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** One {@code jobs list}: this host's jobs, after those that only the store knows. */
record JobsList(HostClock clock, JobTable table, StoredJobs stored, int mostRecords) {
  ToolResult run(List<TrackedJob> local, boolean storedToo) {
    StringJoiner text = new StringJoiner("\n").setEmptyValue("No background jobs.");
    List<Map<String, Object>> details = new ArrayList<>();
    try {
      for (JobRecord record : storedToo ? onlyInStore() : List.<JobRecord>of()) {
        JobRecord.Ending ending = record.ending();
        String id = record.ref().jobId();
        String state =
            ending == null
                ? "runs on " + record.claim().host()
                : Wording.state(Ending.of(ending, ""), false);
        Duration age =
            Comparators.max(
                Duration.between(record.origin().startedAt(), clock.instant()), Duration.ZERO);
        text.add(line(id, record.display().label(), state, age));
        details.add(withAge(JobDetails.of(id, record.status(), record.exitCode()), age));
      }
    } catch (StoreException e) {
      text.add("[Only this host's jobs are listed. " + e.getMessage() + "]");
    }
    for (TrackedJob job : local) {
      text.add(line(job.id(), job.label(), job.news().describeState(), job.age()));
      details.add(withAge(JobDetails.of(job), job.age()));
    }
    return JobDetails.result(text.toString(), details);
  }

  private List<JobRecord> onlyInStore() {
    return stored.latest(mostRecords).stream()
        .filter(record -> table.local(record.ref().jobId()).isEmpty())
        .toList();
  }

  private static String line(String id, String label, String state, Duration age) {
    return Wording.headline(id, label, state) + " It started " + roughly(age) + " ago.";
  }

  private static String roughly(Duration age) {
    if (age.toMinutes() < 2) {
      return age.toSeconds() + " s";
    }
    return age.toHours() < 2 ? age.toMinutes() + " min" : age.toHours() + " h";
  }

  private static Map<String, Object> withAge(Map<String, Object> details, Duration age) {
    details.put("ageSeconds", age.toSeconds());
    return details;
  }
}
