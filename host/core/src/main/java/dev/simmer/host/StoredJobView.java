package dev.simmer.host;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.internal.job.Requests;
import dev.simmer.host.internal.job.StoredJob;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Progress;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The view of a job that only the store knows. */
record StoredJobView(JobRecord row, StoredJob stored) implements JobView {
  StoredJobView(JobRecord row, InboxStore store, HostClock clock) {
    this(row, new StoredJob(store, clock, row.ref()));
  }

  @Override
  public String id() {
    return row.ref().jobId();
  }

  @Override
  public JobRef ref() {
    return row.ref();
  }

  @Override
  public Optional<String> user() {
    return Optional.ofNullable(row.origin().user());
  }

  @Override
  public Optional<String> callId() {
    return Optional.ofNullable(row.origin().callId());
  }

  @Override
  public JobState state() {
    return row.state();
  }

  @Override
  public String tool() {
    return row.origin().tool();
  }

  @Override
  public String label() {
    return row.display().label();
  }

  @Override
  public JobStatus status() {
    // A job that has no host and cannot be resumed is lost, although no host has recorded that yet.
    return row.claim().vacant() && !row.isResumable() ? JobStatus.LOST : row.status();
  }

  @Override
  public OptionalInt exitCode() {
    return row.exitCode();
  }

  @Override
  public boolean failed() {
    return row.ending() != null && row.ending().failed();
  }

  @Override
  public Optional<Instant> parkedUntil() {
    return Optional.ofNullable(row.park().until()).filter(time -> state() == JobState.PARKED);
  }

  @Override
  public double refreshCost() {
    return row.display().refreshCost();
  }

  @Override
  public Instant startedAt() {
    return row.origin().startedAt();
  }

  @Override
  public Optional<Progress> progress() {
    return Optional.ofNullable(row.display().progress());
  }

  @Override
  public boolean isInBackground() {
    return row.display().inBackground();
  }

  @Override
  public Optional<String> otherHost() {
    return Optional.of(row.claim().host())
        .filter(host -> row.ending() == null && !row.claim().vacant());
  }

  @Override
  public boolean isVacant() {
    return row.claim().vacant();
  }

  @Override
  public boolean isWaitingForInput() {
    return row.display().waitingForInput();
  }

  @Override
  public Optional<Approval> approval() {
    return StoredJob.openQuestion(row, stored.clock()).map(asked -> new Approval(stored, asked));
  }

  @Override
  public String output(int maxChars) {
    return StoredJob.output(row, maxChars);
  }

  @Override
  public CompletableFuture<?> follow(Consumer<String> receiver) {
    return stored.follow(requireNonNull(receiver), 30_000);
  }

  @Override
  public boolean handOff(String person) {
    return stored.ask(Requests.handOff(person));
  }

  @Override
  public boolean stop(String person) {
    return stored.ask(Requests.stop(person));
  }
}
