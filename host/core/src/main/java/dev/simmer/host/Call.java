package dev.simmer.host;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.internal.call.CallRequest;
import dev.simmer.host.internal.call.StartedCall;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.delivery.Inbox;
import dev.simmer.host.internal.job.Question;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.schema.ArgumentBinder;
import dev.simmer.host.internal.toolbox.Caller;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.Progress;
import dev.simmer.sdk.ToolResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A tool call under way. It has exactly one result: a refusal, the ending of its job, or the notice
 * that the job was handed off. Thread-safe.
 *
 * <p>A result may show another job's ending, as that of {@code jobs wait} does. It counts as
 * delivered once it is returned, unless the call was made with {@link Builder#acknowledgeByHand()}.
 */
public final class Call implements Delivery {
  private final StartedCall started;
  private final HostClock clock;
  private final Inbox inbox;

  Call(StartedCall started, HostClock clock, Inbox inbox) {
    this.started = started;
    this.clock = clock;
    this.inbox = inbox;
  }

  /**
   * Blocks until there is a result.
   *
   * @throws InterruptedException if the thread is interrupted, which {@linkplain #cancel() cancels}
   *     the call
   */
  public ToolResult await() throws InterruptedException {
    try {
      clock.await(started.result());
    } catch (InterruptedException e) {
      cancel();
      takeBack();
      throw e;
    }
    return started.result().join();
  }

  /**
   * Returns the result as a future, which never fails. Its callbacks run on a thread of the host,
   * and wakes wait for them. Cancelling it does not cancel the call.
   */
  public CompletableFuture<ToolResult> result() {
    return started.result().copy();
  }

  /**
   * Aborts the call and stops its work. An exit that comes first wins, and after a hand-off this
   * does nothing: stop the {@link #job()} instead.
   */
  public void cancel() {
    if (started.job() != null) {
      started.job().abort();
    }
  }

  @Override
  public void acknowledge() {
    started.receipt().acknowledgeAndFlush();
  }

  @Override
  public void takeBack() {
    started.receipt().takeBack();
  }

  /** Returns the call's job, which refused and brief calls lack. */
  public Optional<JobHandle> job() {
    return Optional.ofNullable(started.job()).filter(job -> job.isListed()).map(job -> job);
  }

  /** Returns whether the job has gone to the background, so that the result is a notice. */
  public boolean wasHandedOff() {
    return started.job() != null && started.job().isHandedOff();
  }

  /** Returns whether it was the host that handed the job off, rather than its tool on request. */
  public boolean wasAutoDetached() {
    return started.job() != null && started.job().isAutoDetached();
  }

  /** Returns the time left until the hand-off, or nothing if none is coming. */
  public Optional<Duration> untilHandOff() {
    return started.result().isDone() || job().isEmpty()
        ? Optional.empty()
        : started.handOffAt().map(moment -> Times.until(clock, moment));
  }

  /**
   * Returns the result that the call would have had with no hand-off, for a front end that delivers
   * the ending itself. The job's events are held back meanwhile, and from then on they share the
   * fate of this call: they are withdrawn once it is acknowledged. Cancelling the future gives the
   * claim up, and they are delivered as usual.
   */
  public CompletableFuture<ToolResult> claimEnding() {
    TrackedJob job = started.job();
    if (job == null) {
      return started.ending().copy();
    }
    Token held = inbox.holdBack(List.of(job.id()));
    CompletableFuture<ToolResult> claim = started.ending().copy();
    var unused =
        claim.whenComplete(
            (ending, givenUp) -> {
              if (givenUp == null) {
                started.receipt().showEnding(job.id());
              }
              held.close();
            });
    return claim;
  }

  /**
   * Builds a {@link Call}. Not thread-safe.
   *
   * @since 0.2.0
   */
  public static final class Builder {
    private final String tool;
    private final Function<CallRequest, Call> starter;
    private Supplier<Map<String, ?>> arguments = Map::of;
    private boolean acknowledgedByHand;
    private Caller caller = Caller.UNKNOWN;
    private Optional<Consumer<Question>> asker = Optional.empty();
    private Consumer<Progress> onProgress = progress -> {};

    Builder(String tool, Function<CallRequest, Call> starter) {
      this.tool = tool;
      this.starter = starter;
    }

    /** Sets the arguments. */
    public Builder arguments(Map<String, ?> arguments) {
      this.arguments = () -> arguments;
      return this;
    }

    /** Sets the arguments as a JSON object. Malformed JSON becomes an error result. */
    public Builder arguments(String json) {
      arguments = () -> ArgumentBinder.parse(json);
      return this;
    }

    /** Sets the id that the model's provider gave the call, for hooks, listeners and the tool. */
    public Builder id(String id) {
      caller = new Caller(Optional.of(id), caller.attributes());
      return this;
    }

    /** States a fact about this call, in place of any that the session has under the same key. */
    public <T> Builder attribute(Attribute<T> key, T value) {
      caller = new Caller(caller.callId(), caller.attributes().with(key, value));
      return this;
    }

    /** Sets how a person is asked for this call, in place of {@link Session.Builder#onApproval}. */
    public Builder onApproval(Consumer<Approval> handler) {
      asker = Optional.of(Approval.askedThrough(handler));
      return this;
    }

    /** Hears each report of the job's progress, on the tool's thread. It must not block. */
    public Builder onProgress(Consumer<Progress> listener) {
      onProgress = requireNonNull(listener);
      return this;
    }

    /**
     * For a front end that may fail to pass the result on. It must then either {@linkplain
     * Call#acknowledge() acknowledge} the call or {@linkplain Call#takeBack() take it back}.
     */
    public Builder acknowledgeByHand() {
      acknowledgedByHand = true;
      return this;
    }

    /**
     * Starts the call. Whatever a model can get wrong becomes an error result, never an exception.
     *
     * @throws IllegalStateException if the session is closed or released
     */
    public Call start() {
      return starter.apply(
          new CallRequest(tool, arguments, caller, acknowledgedByHand, asker, onProgress));
    }
  }
}
