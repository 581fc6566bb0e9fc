package dev.simmer.host;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.internal.job.OutputFollower;
import dev.simmer.host.internal.job.Requests;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.output.cleaning.ModelText;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Progress;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The view of a job that this host runs, or ran. */
record LiveJobView(TrackedJob job, HostClock clock) implements JobView {
  @Override
  public String id() {
    return job.id();
  }

  @Override
  public JobRef ref() {
    return job.ref();
  }

  @Override
  public Optional<String> user() {
    return Optional.ofNullable(job.origin().user());
  }

  @Override
  public Optional<String> callId() {
    return Optional.ofNullable(job.origin().callId());
  }

  @Override
  public JobState state() {
    return job.state();
  }

  @Override
  public String tool() {
    return job.tool();
  }

  @Override
  public String label() {
    return job.label();
  }

  @Override
  public JobStatus status() {
    return job.status();
  }

  @Override
  public OptionalInt exitCode() {
    return job.exitCode();
  }

  @Override
  public boolean failed() {
    return job.hasEnded() && job.whenEnded().join().failed();
  }

  @Override
  public Optional<Instant> parkedUntil() {
    return Optional.ofNullable(job.phase().until()).filter(time -> state() == JobState.PARKED);
  }

  @Override
  public double refreshCost() {
    return job.activity().refreshCost();
  }

  @Override
  public Instant startedAt() {
    return job.origin().startedAt();
  }

  @Override
  public Optional<Progress> progress() {
    return job.progress();
  }

  @Override
  public boolean isInBackground() {
    return job.isHandedOff();
  }

  @Override
  public Optional<String> otherHost() {
    return Optional.empty();
  }

  @Override
  public boolean isVacant() {
    return false;
  }

  @Override
  public boolean isWaitingForInput() {
    return job.isWaitingForInput();
  }

  @Override
  public Optional<Approval> approval() {
    return job.phase().openQuestion().map(Approval::new);
  }

  @Override
  public String output(int maxChars) {
    // What the tool returned is not in the log, and so has been neither cleaned nor masked.
    return job.log().mask(ModelText.clean(job.news().peek(maxChars).body()));
  }

  @Override
  public CompletableFuture<?> follow(Consumer<String> receiver) {
    return OutputFollower.start(clock, job, requireNonNull(receiver));
  }

  @Override
  public boolean handOff(String person) {
    if (job.isLeft()) {
      return job.row().stored().ask(Requests.handOff(person));
    }
    job.wantHandOff(person);
    return isInBackground() && status() == JobStatus.RUNNING;
  }

  @Override
  public boolean stop(String person) {
    if (job.isLeft()) {
      return job.row().stored().ask(Requests.stop(person));
    }
    boolean alive = job.isAlive();
    job.stopFor(person);
    return alive;
  }
}
