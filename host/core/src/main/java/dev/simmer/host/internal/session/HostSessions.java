package dev.simmer.host.internal.session;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.delivery.StoreQueue;
import dev.simmer.host.internal.job.FinalWrites;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A host's sessions: those that it holds, and those that it has released but whose jobs run on. */
public final class HostSessions {
  /** Leftovers do not say when they die, so a released session has to be looked at. */
  private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

  private final HostClock clock;

  @GuardedBy("this")
  private final SetMultimap<String, SessionLifeCycle> byId = LinkedHashMultimap.create();

  /** The queues of closed sessions whose last writes the store has yet to take. */
  @GuardedBy("this")
  private final Set<StoreQueue> stillWriting = new HashSet<>();

  @GuardedBy("this")
  private HostClock.@Nullable Timer nextLook;

  @GuardedBy("this")
  private boolean closed;

  private volatile boolean leavesWaitingJobs;

  public HostSessions(HostClock clock) {
    this.clock = clock;
  }

  public synchronized void add(SessionLifeCycle session) {
    byId.put(session.parts().id, session);
  }

  public synchronized List<SessionLifeCycle> all() {
    return List.copyOf(byId.values());
  }

  /**
   * Returns this host's jobs of one session, from every time that it was opened here, or of all.
   */
  public List<TrackedJob> jobs(@Nullable String sessionId) {
    return (sessionId == null ? all() : named(sessionId))
        .stream().flatMap(session -> session.parts().jobs.all().stream()).distinct().toList();
  }

  /** Gives a session that returns to this host the jobs that it left running here. */
  public void rejoin(SessionLifeCycle session) {
    named(session.parts().id).stream()
        .filter(earlier -> !earlier.isHeld())
        .forEach(earlier -> session.parts().jobs.share(earlier.parts().jobs));
  }

  /**
   * Makes each released session leave its parked jobs and its approvals to the store, where they
   * cost no memory. That is safe once some host opens the sessions that have mail.
   */
  public void leaveWaitingJobsOnRelease() {
    leavesWaitingJobs = true;
  }

  /** Notes that a session was released, so that it is closed once it has nothing left to do. */
  public void released(String sessionId) {
    if (leavesWaitingJobs) {
      leaveJobs(sessionId, TrackedJob::isWaiting);
    }
    synchronized (this) {
      if (nextLook == null && !closed) {
        nextLook =
            clock.schedule(LOOK_EVERY, () -> Tasks.startWhenPossible(clock, this::closeSpent));
      }
    }
  }

  public void close(List<SessionLifeCycle> sessions) {
    SessionLifeCycle.closeAll(clock, sessions);
    synchronized (this) {
      for (SessionLifeCycle session : sessions) {
        byId.remove(session.parts().id, session);
        stillWriting.add(session.parts().queue);
      }
      boolean hostIsClosed = closed;
      List<StoreQueue> done =
          stillWriting.stream().filter(queue -> hostIsClosed || !queue.hasWrites()).toList();
      done.forEach(StoreQueue::giveUp);
      done.forEach(stillWriting::remove);
    }
  }

  /** Writes again what a failover may have lost. */
  public void repeatLatestWrites(InboxStore store, FinalWrites finalWrites) {
    all().forEach(session -> session.parts().numbers.repeatReservations());
    Tasks.startWhenPossible(clock, () -> repeat(store, finalWrites));
  }

  /** Returns a future that completes when all are released, and only resumable jobs still run. */
  public CompletableFuture<?> drain() {
    leaveWaitingJobsOnRelease();
    return Tasks.allOf(all().stream().map(SessionLifeCycle::drain));
  }

  public void releaseAll() {
    SessionLifeCycle.releaseAll(
        clock, all().stream().filter(session -> !session.isReleased()).toList());
  }

  /** Leaves the resumable jobs of the sessions that are not held to others, and stops the rest. */
  public void closeAll() {
    synchronized (this) {
      closed = true;
      Optional.ofNullable(nextLook).ifPresent(HostClock.Timer::cancel);
    }
    List<SessionLifeCycle> sessions = all();
    sessions.forEach(session -> session.parts().jobs.stopAdopting());
    sessions.forEach(session -> leaveJobs(session.parts().id, job -> true));
    close(sessions);
  }

  private void repeat(InboxStore store, FinalWrites finalWrites) {
    if (!isClosed() && !finalWrites.repeat(store)) {
      clock.schedule(
          StoreQueue.PATIENCE,
          () -> Tasks.startWhenPossible(clock, () -> repeat(store, finalWrites)));
    }
  }

  private void leaveJobs(String sessionId, Predicate<TrackedJob> which) {
    List<SessionLifeCycle> sessions = named(sessionId);
    if (sessions.stream().noneMatch(SessionLifeCycle::isHeld)) {
      sessions.forEach(session -> session.leaveJobs(which));
    }
  }

  private void closeSpent() {
    synchronized (this) {
      nextLook = null;
    }
    close(all().stream().filter(SessionLifeCycle::isSpent).toList());
    all().stream()
        .filter(SessionLifeCycle::isReleased)
        .forEach(session -> released(session.parts().id));
  }

  private synchronized boolean isClosed() {
    return closed;
  }

  private synchronized List<SessionLifeCycle> named(String sessionId) {
    return List.copyOf(byId.get(sessionId));
  }
}
