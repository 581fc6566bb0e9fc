package dev.simmer.host.internal.job;

import com.google.common.util.concurrent.AtomicDouble;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.Progress;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known of how a job's work is going: how far it is, and when it should end. */
public final class Activity {
  private final HostClock clock;
  private final AtomicDouble refreshCost = new AtomicDouble();

  private volatile @Nullable Duration workStart;
  private volatile @Nullable Duration expectedEnd;
  private volatile @Nullable Progress progress;
  private volatile boolean server;

  Activity(HostClock clock) {
    this.clock = clock;
  }

  /** Notes that the work starts now, and how long it should take. */
  public void beginWork(Optional<Duration> expected) {
    workStart = clock.now();
    expectedEnd = expected.map(Times::finite).map(clock.now()::plus).orElse(null);
  }

  /** Returns the time since the work started, which leaves out any wait for approval. */
  public Optional<Duration> timeAtWork() {
    return Optional.ofNullable(workStart).map(clock.now()::minus);
  }

  /** Returns the moment on the host's clock at which the job should end, if that is foreseen. */
  public Optional<Duration> expectedEnd() {
    return Optional.ofNullable(expectedEnd);
  }

  public void report(Progress latest) {
    progress = latest;
  }

  public Optional<Progress> progress() {
    return Optional.ofNullable(progress);
  }

  /** Returns what keeping the cache warm for the job has cost, on all the hosts that had it. */
  public double refreshCost() {
    return refreshCost.get();
  }

  void addRefreshCost(double tokens) {
    refreshCost.addAndGet(tokens);
  }

  /** Notes that the job has printed what the model waited for, so its ending is not awaited. */
  public void markAsServer() {
    server = true;
  }

  public boolean isServer() {
    return server;
  }
}
