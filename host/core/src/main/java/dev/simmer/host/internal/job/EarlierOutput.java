package dev.simmer.host.internal.job;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.internal.output.JobLog;
import dev.simmer.host.internal.output.LogDirectory;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.sdk.Job;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;

/** Copies what a job printed under its earlier host into the log that it has on this one. */
public final class EarlierOutput {
  private EarlierOutput() {}

  /** Returns whether the job's resumer prints all of its output again. */
  static boolean isReprinted(JobRecord earlier) {
    Map<String, String> checkpoint = earlier.continuation().checkpoint();
    return checkpoint != null && checkpoint.containsKey(Job.REPRINTS_OUTPUT);
  }

  /** Makes up for a resumer that was to print the output again, and has ended without doing so. */
  public static void copyIfNotReprinted(JobRecord earlier, JobLog log) {
    if (isReprinted(earlier) && log.size() == 0) {
      copy(earlier, log);
    }
  }

  static void copy(JobRecord earlier, JobLog log) {
    Optional<JobLog> atHand =
        Optional.ofNullable(earlier.display().log()).flatMap(LogDirectory::restore);
    LogStream notes = new LogStream(log, Stream.OUT);
    if (atHand.isEmpty()) {
      notes.print(OutputTail.since(0, earlier.display()));
      if (earlier.state() == JobState.RUNNING) {
        notes.print("[This job has moved from another host. Some of its output may be missing.]\n");
      }
      return;
    }
    long copied = 0;
    for (Stream stream : Stream.values()) {
      try (InputStream output = atHand.get().raw(stream, 0)) {
        copied += output.transferTo(new LogStream(log, stream));
      } catch (IOException e) {
        notes.print("\n[Some of the earlier output could not be read.]\n");
      }
    }
    long missing = atHand.get().size() - copied;
    if (missing > 0) {
      notes.print(
          "\n[Of the output so far, "
              + missing
              + " bytes were dropped at the log's size limit.]\n");
    }
  }
}
