package dev.simmer.host.internal.session;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.spi.SessionControl;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.JobHandle;
import dev.simmer.ttl.Model;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A session as adapters see it. */
public record AdaptersView(SessionLifeCycle lifeCycle, SessionParts parts)
    implements SessionControl {
  @Override
  public HostClock clock() {
    return parts.clock;
  }

  @Override
  public void assumeModel(Model model) {
    parts.cache.assume(requireNonNull(model));
  }

  @Override
  public void promptReplaced() {
    parts.cache.wentCold();
  }

  @Override
  public void limitCalls(Duration limit) {
    parts.callOptions.callLimit = Optional.of(CallOptions.checkedLimit(limit));
  }

  @Override
  public void changeDirectory(Path directory) {
    parts.callOptions.directory = directory.toAbsolutePath().normalize();
  }

  @Override
  public Set<String> owedJobs() {
    Set<String> servers =
        parts.jobs.alive().stream()
            .filter(job -> job.activity().isServer() && !job.hasEnded())
            .map(TrackedJob::id)
            .collect(Collectors.toSet());
    return parts.inbox.jobsWithUnseenEvents(id -> !servers.contains(id));
  }

  @Override
  public List<JobHandle> liveJobs() {
    List<JobHandle> jobs = new ArrayList<>(parts.jobs.alive());
    parts.jobs.elsewhere().stream().filter(TrackedJob::isAlive).forEach(jobs::add);
    return jobs;
  }

  @Override
  public boolean hasEvents() {
    return parts.inbox.hasUnseenEvents();
  }

  @Override
  public void giveWay() {
    lifeCycle.giveWay();
  }
}
