package dev.simmer.host.internal.job;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a session in step with the rows of its jobs. It passes requests on to this host's jobs,
 * claims those that no host has, and has a {@link RemoteJob} for each of the rest.
 */
public final class StoredJobs {
  /** What the session does with the jobs that are not its own yet. */
  public interface Adopter {
    /** Returns whether the job is in memory, as after the session was last open on this host. */
    boolean hasLocally(String jobId);

    /** Returns whether this host can take the vacant job now. */
    boolean canTake(JobRecord vacant);

    /** Carries on with a job that this host has claimed, or returns false if it cannot now. */
    boolean take(JobRecord claimed);
  }

  private final JobFactory factory;
  private final StoreLink link;
  private final InboxStore store;
  private final Map<String, RemoteJob> remote = new ConcurrentSkipListMap<>();

  /** The rows whose claim may have been made although it failed. Only the queue uses this. */
  private final Map<String, JobRecord> claiming = new LinkedHashMap<>();

  public StoredJobs(JobFactory factory) {
    this.factory = factory;
    link = factory.link();
    store = link.store();
  }

  /** Reads the rows and then the events, as the session's holder. It runs on the store's queue. */
  public void refresh(Adopter adopter) {
    List<JobRecord> others = new ArrayList<>();
    List<JobRecord> ended = new ArrayList<>();
    try {
      settleClaims(adopter::take);
      for (JobRecord row : surveyOwnRows().values()) {
        String id = row.ref().jobId();
        boolean foreign = !link.ownRows().containsKey(id) && !adopter.hasLocally(id);
        if (foreign && !link.finalWrites().hasEnded(row.ref())) {
          if (!row.claim().vacant()) {
            disownIfOurs(row);
          } else if (adopter.canTake(row)) {
            claiming.put(id, row);
            settleClaims(adopter::take);
          }
        }
        if (remote.containsKey(id) || (foreign && !link.ownRows().containsKey(id))) {
          others.add(row);
        }
      }
      Set<String> unended =
          others.stream().map(row -> row.ref().jobId()).collect(Collectors.toSet());
      for (String id : Sets.difference(remote.keySet(), unended).immutableCopy()) {
        store.job(new JobRef(link.sessionId(), id)).ifPresentOrElse(ended::add, () -> forget(id));
      }
    } finally {
      // A tool that reads an ending withdraws its event, which the inbox must know of by then.
      factory.inbox().load();
    }
    Stream.concat(others.stream(), ended.stream()).forEach(this::mirror);
  }

  /** Reads only what concerns this host's own jobs, in a session that it does not hold. */
  public void refreshOwn() {
    settleClaims(claimed -> false);
    var unused = surveyOwnRows();
  }

  /** Returns stand-ins for the jobs that other hosts had when the store was last read. */
  public List<TrackedJob> elsewhere() {
    return remote.values().stream().map(RemoteJob::standIn).toList();
  }

  /** Returns the latest rows, oldest first, or throws a {@link StoreException} in good time. */
  public List<JobRecord> latest(int limit) {
    JobQuery query = JobQuery.latest(limit).inSession(link.sessionId());
    return Lists.reverse(read(() -> store.find(query)));
  }

  /** Returns a job that is not this host's, be it running or ended. */
  Optional<TrackedJob> find(String id) {
    try {
      return Optional.ofNullable(remote.get(id))
          .map(RemoteJob::standIn)
          .or(() -> read(() -> lookUp(id)));
    } catch (StoreException e) {
      throw new ToolException(
          "No job by that id is on this host, and the store cannot be asked: " + e.getMessage(), e);
    }
  }

  private Optional<TrackedJob> lookUp(String id) {
    Optional<JobRecord> found = store.job(new JobRef(link.sessionId(), id));
    if (link.durable() && found.isPresent()) {
      factory.inbox().load();
    }
    return found.map(
        row -> row.ending() == null ? mirror(row) : factory.restore(row, row.ending(), false));
  }

  private <T> T read(Supplier<T> query) {
    return link.durable() ? link.queue().read(query, CurrentCall.patienceWithStore()) : query.get();
  }

  /** Returns the session's rows that have not ended, oldest first. */
  private Map<String, JobRecord> surveyOwnRows() {
    JobQuery query = JobQuery.latest(Integer.MAX_VALUE).inSession(link.sessionId()).unended();
    Map<String, JobRecord> rows =
        Maps.uniqueIndex(Lists.reverse(store.find(query)), row -> row.ref().jobId());
    link.ownRows().forEach((id, own) -> own.compareWith(rows.get(id)));
    return rows;
  }

  /** Makes each claim until the store answers, and lets go again of what is not taken. */
  private void settleClaims(Predicate<JobRecord> take) {
    for (JobRecord vacant : List.copyOf(claiming.values())) {
      Optional<JobRecord> claimed = store.claim(vacant);
      claiming.remove(vacant.ref().jobId());
      claimed.filter(take.negate()).ifPresent(this::giveBack);
    }
  }

  private void giveBack(JobRecord claimed) {
    JobRecord.Claim letGo = new JobRecord.Claim(claimed.claim().epoch(), 1, link.hostName(), true);
    link.queue().writeBehind(() -> store.write(claimed.with(letGo, List.of()), null));
  }

  /** A failover can undo the claim by which another host took a job away from this one. */
  private void disownIfOurs(JobRecord row) {
    JobRecord.Claim claim = row.claim();
    if (link.finalWrites().wasRefused(row)) {
      var letGo = new JobRecord.Claim(claim.epoch(), claim.version(), claim.host(), true);
      link.queue()
          .writeBehind(
              () -> {
                if (store.write(row.with(letGo, List.of()), null)) {
                  link.queue().refreshSoon();
                }
              });
    }
  }

  private TrackedJob mirror(JobRecord row) {
    String id = row.ref().jobId();
    RemoteJob job = remote.computeIfAbsent(id, unused -> new RemoteJob(factory, row));
    job.update(row);
    if (row.ending() != null) {
      remote.remove(id);
    }
    return job.standIn();
  }

  /** Ends the stand-in for a job whose row has expired, or was lost in a failover. */
  private void forget(String id) {
    requireNonNull(remote.remove(id))
        .end(new Ending(JobStatus.LOST, OptionalInt.empty(), false, "", "is no longer on record"));
  }
}
