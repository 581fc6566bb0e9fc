package dev.simmer.host.internal.session;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.internal.call.Resumption;
import dev.simmer.host.internal.delivery.StoreQueue;
import dev.simmer.host.internal.job.JobTable;
import dev.simmer.host.internal.job.StoredJobs;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.jobstool.Watches;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Has a session take over the vacant jobs for which its host has room, and their watches. */
final class Adoption implements StoredJobs.Adopter {
  private static final Duration LOOK_FOR_ROOM_EVERY = Duration.ofSeconds(2);

  private final Resumption resumption;
  private final Watches watches;
  private final JobTable table;
  private final StoreQueue queue;

  /** The jobs that the present read of the store has resumed. Only the store's queue uses it. */
  private final List<TrackedJob> justResumed = new ArrayList<>();

  @GuardedBy("this")
  private HostClock.@Nullable Timer nextLook;

  Adoption(Resumption resumption, Watches watches, StoreQueue queue) {
    this.resumption = resumption;
    this.watches = watches;
    this.queue = queue;
    table = resumption.recipients().jobs();
  }

  /** Reads the store, and starts the watches once all the jobs that share one are here. */
  void refresh(StoredJobs stored) {
    stopLooking();
    try {
      stored.refresh(this);
    } finally {
      List<TrackedJob> resumed = List.copyOf(justResumed);
      justResumed.clear();
      watches.resume(resumed, resumption.context());
    }
  }

  synchronized void stopLooking() {
    Optional.ofNullable(nextLook).ifPresent(HostClock.Timer::cancel);
    nextLook = null;
  }

  @Override
  public boolean hasLocally(String jobId) {
    return table.local(jobId).isPresent();
  }

  @Override
  public boolean canTake(JobRecord vacant) {
    boolean hasRoom = table.canTake(vacant);
    if (!hasRoom && table.isAdopting()) {
      lookAgain();
    }
    return hasRoom;
  }

  @Override
  public boolean take(JobRecord claimed) {
    return resumption.take(claimed, justResumed::add);
  }

  private synchronized void lookAgain() {
    if (nextLook == null) {
      nextLook = resumption.clock().schedule(LOOK_FOR_ROOM_EVERY, queue::refreshSoon);
    }
  }
}
