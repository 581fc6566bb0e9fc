package dev.simmer.benchmarks.cost;

import dev.simmer.fakeprovider.SettlingClock;
import dev.simmer.host.Call;
import dev.simmer.host.Host;
import dev.simmer.host.ModelRequest;
import dev.simmer.host.Session;
import dev.simmer.host.Usage;
import dev.simmer.mcp.internal.companion.ModelActivity;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.ttl.Model;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Plays the agent of one policy. When to hand off, refresh and wake is up to the real host. */
final class Simulation implements AutoCloseable {
  private static final Model MODEL = Model.of("anthropic", "claude-sonnet-4-5");

  record Work(String command, long nanos) {}

  private final SettlingClock clock = new SettlingClock();
  private final Policy policy;
  private final Host host;
  private int commands;

  Simulation(Policy policy) {
    this.policy = policy;
    host = policy.host().clock(clock).plugin(Simulation::addWorkTool).build();
  }

  /** Returns the steps' mean cost as a multiple of their mean optimum. */
  double multipleOfOptimum(List<Step> steps) throws InterruptedException {
    double cost = 0;
    double optimum = 0;
    for (Step step : steps) {
      cost += step.weight() * costOf(step);
      optimum += step.weight() * step.optimum();
    }
    return cost / optimum;
  }

  double costOf(Step step) throws InterruptedException {
    // Each step has an argument of its own, since the host remembers a whole command too.
    String command = step.kind() + " --id " + commands++;
    if (policy == Policy.SIMMER_FORESEEN) {
      try (Session earlier = host.newSession().open()) {
        await(work(earlier, command, step.earlierRun()));
      }
    }
    try (Session session = host.newSession().model(MODEL).open()) {
      Bill bill = new Bill(clock);
      policy.companionsCallLimit().ifPresent(session.control()::limitCalls);
      ModelActivity overMcp = new ModelActivity(session, clock);
      if (policy.companionsCallLimit().isPresent()) {
        overMcp.keepWarm(line -> bill.turn());
      }
      CompletableFuture<Boolean> woken = new CompletableFuture<>();
      session.onWake(
          events -> {
            takeTurn(session, bill);
            woken.complete(true);
          });
      if (policy.keepsWarm()) {
        session.keepWarm(bill::request);
      }

      Optional<ModelRequest> first = startRequest(session);
      clock.advance(step.generation());
      first.ifPresent(request -> request.finished(Bill.HIT));
      Call call = work(session, command, step.command());
      await(call);
      overMcp.resumes();
      takeTurn(session, bill);
      overMcp.waits();

      if (call.wasHandedOff() && policy == Policy.POLL) {
        poll(session, bill);
      } else if (call.wasHandedOff()) {
        clock.advanceUntil(woken);
      }
      return bill.total();
    }
  }

  @Override
  public void close() {
    host.close();
  }

  private void poll(Session session, Bill bill) throws InterruptedException {
    Map<String, Object> arguments = Map.of("action", "wait", "seconds", Policy.POLL_SECONDS);
    ToolResult result;
    do {
      result = await(session.call("jobs", arguments));
      takeTurn(session, bill);
    } while (Boolean.TRUE.equals(result.details().get("timedOut")));
  }

  private void takeTurn(Session session, Bill bill) {
    Usage usage = bill.turn();
    startRequest(session).ifPresent(request -> request.finished(usage));
  }

  private Optional<ModelRequest> startRequest(Session session) {
    return policy.reportsRequests() ? Optional.of(session.requestStarted()) : Optional.empty();
  }

  private ToolResult await(Call call) throws InterruptedException {
    CompletableFuture<ToolResult> result = call.result();
    clock.advanceUntil(result);
    if (result.join().isError()) {
      throw new IllegalStateException(result.join().text());
    }
    return result.join();
  }

  private static Call work(Session session, String command, Duration takes) {
    return session.call("work", Map.of("command", command, "nanos", takes.toNanos()));
  }

  private static void addWorkTool(Registry registry) {
    registry.addTool(
        ToolSpec.builder("work", "Takes its time.", Work.class).command("command").build(),
        (work, job) -> {
          job.sleep(Duration.ofNanos(work.nanos()));
          return ToolResult.of("done");
        });
  }
}
