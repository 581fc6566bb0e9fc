package dev.simmer.host.internal.job;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.internal.output.JobLog;
import dev.simmer.host.internal.output.LogDirectory;
import dev.simmer.host.internal.output.spooling.Stream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Copies what a job printed under its earlier host into the log that it has on this one. */
public final class EarlierOutput {
  private EarlierOutput() {}

  public static void copy(JobRecord earlier, JobLog log) throws IOException {
    Optional<JobLog> atHand = earlier.log().flatMap(LogDirectory::restore);
    LogStream notes = new LogStream(log, Stream.OUT);
    if (atHand.isEmpty()) {
      notes.print(
          "[This job has moved from " + earlier.host() + ". What it printed there is missing.]\n");
      return;
    }
    long copied = 0;
    for (Stream stream : Stream.values()) {
      try (InputStream output = atHand.get().raw(stream, 0)) {
        copied += output.transferTo(new LogStream(log, stream));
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
