package dev.simmer.host.inbox;

import dev.simmer.host.time.HostClock;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the jobs that outlive their calls, and events until they are acknowledged. An instance
 * stands for one host. That host is <em>gone</em> once the instance is closed, or once the others
 * have had no sign of life from it for too long.
 *
 * <p>Two numbers fence off a host that has been replaced. Each {@linkplain #hold hold} of a session
 * and each {@linkplain #claim claim} of a job raises an <em>epoch</em>, and the store refuses a
 * write that comes with an older one. A failover can make a store give out one epoch twice, so a
 * write with the present epoch must also come from the host that was given it.
 *
 * <p>Implementations are thread-safe. Each write is atomic, durable when it returns, and safe to
 * repeat: the host retries whatever throws {@link StoreException}, not knowing whether it took
 * effect. Only a hold and a claim need not be durable before the next write is.
 */
public interface InboxStore extends AutoCloseable {
  /** Returns a store that lasts as long as the object does. */
  static MemoryStore inMemory() {
    return new MemoryStore(HostClock.system());
  }

  /** Returns a name by which a person can find this host, such as its machine and process id. */
  String hostName();

  /** Returns where job logs should be kept so that they outlive the host, if they should. */
  Optional<Path> logDirectory();

  /** Returns the files and directories on this machine that hold the store and its logs. */
  List<Path> files();

  /**
   * Takes the session for this host alone, creating it if it is new, and raises its epoch. If a
   * hold lapses in an outage or is lost in a failover, and nobody else has taken the session since,
   * the store takes it again by itself.
   *
   * @param onDisplaced is given the name of the other host, once, if one takes the session before
   *     the hold is closed. It may be called on any thread, and returns at once
   * @throws StoreException if a living host holds it, this one included; the message says which
   */
  Hold hold(String sessionId, Consumer<String> onDisplaced);

  /**
   * Reserves {@code count} job numbers, and returns the first, which is at least {@code atLeast}.
   * They were never given out before, even if a failover has lost the latest reservations.
   */
  long reserveJobNumbers(String sessionId, long atLeast, int count);

  /**
   * Writes a job's row, and appends {@code event}, if there is one, in the same transaction.
   *
   * <p>The job is this host's to write if it has no row, if the row's epoch is older and the row
   * has not ended, or if this host wrote or claimed the row at the same epoch. The row is then
   * replaced, unless it has ended or has the same epoch and a later {@linkplain
   * JobRecord.Claim#version() version}. Whether or not it is replaced, the event is appended,
   * unless the session has ever had one with that id. The job's {@linkplain JobRecord#requests()
   * requests} are never written here.
   *
   * @return false if the job is not this host's, in which case nothing changes
   */
  boolean write(JobRecord job, @Nullable Event event);

  /**
   * Makes a job this host's and raises its epoch by one, if it is still {@linkplain
   * JobRecord.Claim#vacant() vacant} at the epoch of {@code job}. Its version starts again at 0.
   *
   * @return the row as it now is, also if this host has already made that same claim; or nothing if
   *     the job has ended or is another's
   */
  Optional<JobRecord> claim(JobRecord job);

  /**
   * Adds a request to a job that has not ended, unless it has one with the same key.
   *
   * @return the request that stands under that key, be it this one or an earlier one, and even if
   *     the job has ended since; or nothing if there is none, because the job has ended or has no
   *     row
   */
  Optional<JobRequest> request(JobRef job, JobRequest request);

  /**
   * Adds the first request to the job that has this token, unless the job has a request, has ended,
   * or was to be killed before {@code now}. This only saves a callback the time of {@link
   * #jobWithToken} and {@link #request}, which follow if it returns false, so a store need not
   * implement it.
   */
  default boolean requestFirst(String tokenHash, JobRequest request, Instant now) {
    return false;
  }

  /**
   * Deletes a session's jobs and events with all that belongs to them, unless the session has had a
   * hold later than {@code epoch}. Stop its jobs first. No host can bring one back: a job's {@link
   * #write} is refused from now on, and its events are dropped, if its {@linkplain JobRef#number()
   * number} had been reserved by now. So is the write of a job that has started by now under a
   * number that is never reserved.
   *
   * @return false if there has been a later hold
   * @since 0.3.0
   */
  boolean erase(String sessionId, long epoch);

  /** Returns one row. */
  Optional<JobRecord> job(JobRef job);

  /** Returns the row that has this hash among its {@link JobRecord.Park#tokenHashes()}. */
  Optional<JobRecord> jobWithToken(String tokenHash);

  /** Returns the rows that match, those that were made last first. */
  List<JobRecord> find(JobQuery query);

  /** Returns the oldest {@code limit} unacknowledged events, oldest first. */
  List<PendingEvent> pending(String sessionId, int limit);

  /**
   * Calls {@code listener} when the session's events, rows or requests may have changed: after a
   * write by any host, when one of its jobs has become vacant, and when the store is back from an
   * outage. A host need not be told of its own {@link #write} if that neither has an event, ends
   * the job nor vacates it. The listener returns at once, and spurious calls are harmless.
   *
   * @return what stops the calls
   */
  Runnable watch(String sessionId, Runnable listener);

  /**
   * Calls {@code listener} with the id of each session that no living host holds and that has
   * <em>mail</em>, both now and later. Mail is an event that is not {@linkplain
   * PendingEvent#isSetAside() set aside}, or a job that {@linkplain JobRecord#needsHostAt needs a
   * host}. The listener returns at once, and spurious calls are harmless.
   *
   * @return what stops the calls
   */
  Runnable watchMail(Consumer<String> listener);

  /**
   * Calls {@code listener} when the store answers again after an outage, which may have lost its
   * last writes. The host then repeats them. The listener returns at once.
   *
   * @return what stops the calls
   */
  Runnable watchRecovery(Runnable listener);

  /** Returns up to {@code limit} of the named counters that the hosts share. */
  Map<String, Long> counters(int limit);

  /**
   * Adds to counters, and deletes those that fall to zero or less. This is the one write that is
   * not safe to repeat.
   */
  void addToCounters(Map<String, Long> deltas);

  /** Releases every hold and all resources. The host that uses the store must be closed first. */
  @Override
  void close();

  /**
   * One host's hold of a session. Its writes do nothing once there has been a later hold, and only
   * then, so they still work after {@link #close()}.
   */
  interface Hold extends AutoCloseable {
    /** Returns the number of this hold, which is higher than that of any earlier one. */
    long epoch();

    /** Appends an event, unless the session has ever had one with that id. */
    void append(Event event);

    /** Marks events as used, never to be pending again. Unknown ids are ignored. */
    void acknowledge(Collection<String> eventIds);

    /** Raises the count of an event's failed wakes to {@code failures}, unless it is higher. */
    void recordFailures(String eventId, int failures);

    /** Lets another host take the session. Safe to repeat; does not throw. */
    @Override
    void close();
  }
}
