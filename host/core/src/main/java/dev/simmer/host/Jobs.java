package dev.simmer.host;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.host.internal.call.CallbackToken;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.delivery.StoreQueue;
import dev.simmer.host.internal.job.Requests;
import dev.simmer.host.internal.job.StoredResults;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.session.HostSessions;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.ToolResult;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The jobs of all sessions, on all the hosts that share a store, as people and other systems reach
 * them. Nothing done here takes an event or unread output from the model. Thread-safe.
 *
 * <pre>{@code
 * for (JobView job : host.jobs().find(JobQuery.latest(50).inState(JobState.AWAITING_APPROVAL))) {
 *   page.addCard(job.ref(), job.user(), job.approval());
 * }
 * host.jobs().approve(ref, "alice");
 * }</pre>
 *
 * <p>Simmer takes a person's name on trust, and records it in the audit trail. While the store is
 * down, this host's own jobs can still be reached; for any other, a method throws {@link
 * StoreException}.
 *
 * @since 0.3.0
 */
public final class Jobs {
  private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);

  private final @Nullable InboxStore store;
  private final HostClock clock;
  private final HostSessions sessions;
  private final UnaryOperator<String> mask;

  Jobs(
      @Nullable InboxStore store,
      HostClock clock,
      HostSessions sessions,
      UnaryOperator<String> mask) {
    this.store = store;
    this.clock = clock;
    this.sessions = sessions;
    this.mask = mask;
  }

  /** Returns the jobs in a store, for a program that runs none itself and so needs no host. */
  public static Jobs of(InboxStore store) {
    HostClock clock = HostClock.system();
    return new Jobs(store, clock, new HostSessions(clock), text -> text);
  }

  /**
   * Returns the latest jobs that match, oldest first. To get the page before, pass the first of
   * them to {@link JobQuery#olderThan}. The first page also has, at its end and beyond its limit,
   * this host's jobs that the store does not have: those that have not outlived their calls.
   */
  public List<JobView> find(JobQuery query) {
    List<TrackedJob> local = sessions.jobs(query.sessionId());
    Predicate<TrackedJob> matches =
        job -> query.matches(job.ref(), job.origin().user(), job.state());
    Optional<List<JobRecord>> rows = rows(query, local.stream().anyMatch(matches));
    Map<JobRef, TrackedJob> unlisted = new LinkedHashMap<>();
    local.forEach(job -> unlisted.put(job.ref(), job));
    List<JobView> found = new ArrayList<>();
    for (JobRecord row : Lists.reverse(rows.orElse(List.of()))) {
      TrackedJob own = unlisted.remove(row.ref());
      if (own == null || matches.test(own)) {
        found.add(own == null ? view(row) : new LiveJobView(own, clock));
      }
    }
    unlisted.values().stream()
        .filter(job -> query.before() == null && matches.test(job))
        .filter(job -> rows.isEmpty() || !job.hasEnded() || !job.row().isConfirmed())
        .forEach(job -> found.add(new LiveJobView(job, clock)));
    return List.copyOf(found);
  }

  /** Returns one job, from which its output can be read and followed. */
  public Optional<JobView> get(JobRef job) {
    return sessions.jobs(job.sessionId()).stream()
        .filter(own -> own.ref().equals(job))
        .<JobView>map(own -> new LiveJobView(own, clock))
        .findFirst()
        .or(() -> Optional.ofNullable(store).flatMap(shared -> shared.job(job)).map(this::view));
  }

  /**
   * Returns the result of a job whose ending is in the store, as its call would have had it with no
   * hand-off. It has the tool's details and attachments only until its event is acknowledged.
   */
  public Optional<ToolResult> result(JobRef job) {
    return Optional.ofNullable(store).flatMap(shared -> StoredResults.of(shared, job));
  }

  /** Sends a job to the background, as {@link JobView#handOff(String)} does. */
  public boolean handOff(JobRef job, String person) {
    return get(job).filter(view -> view.handOff(person)).isPresent();
  }

  /** Stops a job, as {@link JobView#stop} does. */
  public boolean stop(JobRef job, String person) {
    return get(job).filter(view -> view.stop(person)).isPresent();
  }

  /** Lets a call run, once. Returns false if it does not await approval. */
  public boolean approve(JobRef job, String person) {
    return get(job).flatMap(JobView::approval).filter(asked -> asked.approve(person)).isPresent();
  }

  /** Ends a call without running it. Returns false if it does not await approval. */
  public boolean refuse(JobRef job, String person, String reason) {
    return get(job)
        .flatMap(JobView::approval)
        .filter(asked -> asked.refuse(person, reason))
        .isPresent();
  }

  /**
   * Delivers a {@linkplain dev.simmer.sdk.Job#callback() callback}. The body reaches the model as
   * the tool's output, with secrets masked. A token can only finish its job, and never approves
   * one.
   */
  public Completion complete(String token, String body) {
    String hash = CallbackToken.hash(token);
    List<InboxStore> stores =
        store != null
            ? List.of(store)
            : sessions.all().stream().map(session -> session.parts().store).toList();
    JobRequest request = Requests.complete(mask.apply(body));
    for (InboxStore each : stores) {
      if (each.requestFirst(hash, request, clock.instant())) {
        return Completion.ACCEPTED;
      }
      Optional<JobRecord> row = each.jobWithToken(hash);
      if (row.isPresent()) {
        return complete(each, row.get(), request);
      }
    }
    return Completion.UNKNOWN;
  }

  /** Returns views of a session's rows and of its jobs on this host, in order of their starts. */
  List<JobView> merge(List<JobRecord> rows, List<TrackedJob> local) {
    Set<JobRef> own = local.stream().map(TrackedJob::ref).collect(Collectors.toSet());
    return Stream.concat(
            rows.stream().filter(row -> store != null && !own.contains(row.ref())).map(this::view),
            local.stream().map(job -> new LiveJobView(job, clock)))
        .sorted(Comparator.comparing(JobView::startedAt))
        .toList();
  }

  private Completion complete(InboxStore in, JobRecord row, JobRequest request) {
    Instant killAt = row.continuation().killAt();
    boolean hasOne =
        row.requests().stream().anyMatch(each -> each.kind() == JobRequest.Kind.COMPLETE);
    // A job that no host has is not yet on record as timed out, or as stopped.
    boolean over =
        (killAt != null && killAt.isBefore(clock.instant()))
            || row.requests().stream().anyMatch(each -> each.kind() == JobRequest.Kind.STOP);
    if (over && !hasOne) {
      return Completion.TOO_LATE;
    }
    return in.request(row.ref(), request)
        .map(first -> first.id().equals(request.id()) ? Completion.ACCEPTED : Completion.REPEATED)
        .orElse(Completion.TOO_LATE);
  }

  /** Returns nothing if there is no store, or if it is in trouble and {@code canDoWithout}. */
  private Optional<List<JobRecord>> rows(JobQuery query, boolean canDoWithout) {
    InboxStore shared = store;
    if (shared == null || !canDoWithout) {
      return Optional.ofNullable(shared).map(present -> present.find(query));
    }
    CompletableFuture<List<JobRecord>> rows =
        CompletableFuture.supplyAsync(
            () -> shared.find(query), task -> Tasks.startLightly(clock, task));
    if (Tasks.awaitQuietly(clock, rows, StoreQueue.PATIENCE) && !rows.isCompletedExceptionally()) {
      return Optional.of(rows.join());
    }
    LOG.warn("The store did not answer, so only this host's jobs are listed");
    return Optional.empty();
  }

  private JobView view(JobRecord row) {
    return new StoredJobView(row, requireNonNull(store), clock);
  }
}
