package dev.simmer.host.internal.job;

import com.google.common.collect.EvictingQueue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A host's latest writes that ended a job or let go of it. A failover can lose such a write after
 * the job has left memory, and its row would then say for ever that it runs here.
 */
public final class FinalWrites {
  private static final Logger LOG = LoggerFactory.getLogger(FinalWrites.class);

  private static final int MOST_WRITES = 2000;
  private static final long MOST_CHARS = 4_000_000;

  /** No standby is this far behind, and a row that has since expired must not come back. */
  private static final Duration KEPT_FOR = Duration.ofHours(1);

  private record Made(JobRecord row, @Nullable Event event, Duration at) {
    long chars() {
      return row.display().outputTail().length()
          + (row.ending() == null ? 0 : 3L * row.ending().output().length());
    }
  }

  private record Tenure(JobRef job, long epoch) {}

  private final HostClock clock;

  @GuardedBy("this")
  private final Queue<Tenure> refused = EvictingQueue.create(MOST_WRITES);

  @GuardedBy("this")
  private final Queue<Made> latest = new ArrayDeque<>();

  @GuardedBy("this")
  private long chars;

  public FinalWrites(HostClock clock) {
    this.clock = clock;
  }

  /** Keeps a write from before it is made, since a failover may come before its confirmation. */
  boolean keep(JobRecord row, @Nullable Event event, BooleanSupplier write) {
    Made made = new Made(row, event == null ? null : event.withAttachments(List.of()), clock.now());
    add(made);
    boolean accepted = false;
    try {
      accepted = write.getAsBoolean();
      if (!accepted) {
        noteRefusal(row);
      }
      return accepted;
    } finally {
      if (!accepted) {
        remove(made);
      }
    }
  }

  /** Returns whether this host gave the job up, at the row's epoch, to another that had it. */
  synchronized boolean wasRefused(JobRecord row) {
    return refused.contains(new Tenure(row.ref(), row.claim().epoch()));
  }

  private synchronized void noteRefusal(JobRecord row) {
    refused.add(new Tenure(row.ref(), row.claim().epoch()));
  }

  private synchronized void remove(Made made) {
    if (latest.remove(made)) {
      chars -= made.chars();
    }
  }

  private synchronized void add(Made made) {
    latest.add(made);
    chars += made.chars();
    while (latest.size() > MOST_WRITES || chars > MOST_CHARS) {
      chars -= latest.remove().chars();
    }
  }

  /** Returns whether this host has ended the job, whatever its row says after a failover. */
  synchronized boolean hasEnded(JobRef job) {
    return latest.stream()
        .anyMatch(made -> made.row().ending() != null && made.row().ref().equals(job));
  }

  /** Makes the writes again, and returns whether the store answered throughout. */
  public boolean repeat(InboxStore store) {
    try {
      for (Made made : recent()) {
        var unused = store.write(made.row(), made.event());
      }
      return true;
    } catch (RuntimeException e) {
      LOG.debug("Could not repeat the latest endings", e);
      return false;
    }
  }

  private synchronized List<Made> recent() {
    Duration oldest = clock.now().minus(KEPT_FOR);
    return latest.stream().filter(made -> made.at().compareTo(oldest) >= 0).toList();
  }
}
