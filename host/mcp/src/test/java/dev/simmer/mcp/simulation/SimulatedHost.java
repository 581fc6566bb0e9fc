package dev.simmer.mcp.simulation;

import static java.time.Duration.ofSeconds;

import dev.simmer.host.Approval;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A real host, and the application around it that opens, releases and drains the session. */
final class SimulatedHost {
  final Machine machine;
  final Host host;
  final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final World world;
  private final InboxStore store;
  private final List<FrontEnd> frontEnds = new ArrayList<>();
  private FrontEnd open;
  private boolean stopping;

  SimulatedHost(String name, World world) {
    this.world = world;
    machine = new Machine(name, world.scheduler, world.history);
    store = world.store.connect(machine);
    host =
        Host.builder()
            .clock(machine)
            .store(store)
            .configuration(
                Configuration.builder()
                    .environment(Map.of())
                    .set("limits.hostJobs", world.jobsPerHost)
                    .build())
            .plugin(new WorkPlugin(machine, world.history))
            .build();
    if (!world.overMcp) {
      host.onMail(sessionId -> tryToOpen());
    }
  }

  boolean isStopping() {
    return stopping;
  }

  /** Returns whether the application takes itself for the session's holder. */
  boolean isOpen() {
    return open != null && !stopping && !open.displaced;
  }

  /** Acts on a thread of this host, if the session is open here or can be opened. */
  void withSession(Consumer<FrontEnd> action) {
    machine.run(
        () -> {
          if (isOpen() || tryToHoldAgain() || tryToOpen()) {
            action.accept(open);
          }
        });
  }

  void release() {
    machine.run(
        () -> {
          FrontEnd released = open;
          if (released != null && released.hasAnsweredAll()) {
            world.history.note(machine.name + " releases the session");
            open = null;
            released.hangUp();
            // An MCP server acknowledges its last replies as the input ends.
            world.scheduler.sleep(Duration.ZERO);
            released.session.release();
          }
        });
  }

  /** Shuts down as at SIGTERM. A host that has crashed does so too, and reaches nobody. */
  void stop(Duration drainTimeout) {
    if (!stopping) {
      stopping = true;
      world.history.note(machine.name + " drains");
      machine.run(() -> drainAndClose(drainTimeout));
    }
  }

  void checkNothingIsLeft() {
    if (!frontEnds.stream().allMatch(FrontEnd::hasAnsweredAll)) {
      world.history.fault("a call had no result: " + machine.name);
    }
    if (machine.tasksAndTimers() > 0) {
      world.history.fault("a closed host has threads or timers left: " + machine.name);
    }
  }

  private void drainAndClose(Duration timeout) {
    try {
      var unused = host.drain(timeout);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    machine.spare();
    host.close();
    store.close();
    world.history.note(machine.name + " has closed");
    machine.suffer(Machine.Fault.CRASH, 0, Duration.ZERO);
    world.scheduler.sleep(ofSeconds(10));
    frontEnds.forEach(FrontEnd::hangUp);
    stopped.complete(null);
  }

  private boolean tryToHoldAgain() {
    FrontEnd displaced = open;
    if (displaced == null || stopping) {
      return false;
    }
    try {
      displaced.displaced = false;
      displaced.session.holdAgain();
      world.history.note(machine.name + " holds the session again");
      return open == displaced;
    } catch (StoreException | IllegalStateException refused) {
      displaced.displaced = true;
      return false;
    }
  }

  private void displaced(CompletableFuture<FrontEnd> opened, String otherHost) {
    world.history.note(machine.name + " hears that " + otherHost + " has the session");
    var unused = opened.thenAccept(frontEnd -> frontEnd.displaced = true);
  }

  private boolean tryToOpen() {
    Duration began = machine.now();
    CompletableFuture<FrontEnd> opened = new CompletableFuture<>();
    Session session;
    try {
      session =
          host.newSession()
              .id(SharedStore.SESSION)
              .callLimit(FrontEnd.CALL_LIMIT)
              .onApproval(this::asked)
              .onDisplaced(otherHost -> displaced(opened, otherHost))
              .open();
    } catch (StoreException | IllegalStateException refused) {
      world.history.note(machine.name + " cannot open the session: " + refused.getMessage());
      return false;
    }
    world.history.note(machine.name + " has opened the session");
    FrontEnd earlier = open;
    open =
        world.overMcp
            ? new McpFrontEnd(world, machine, host, session, began)
            : new EmbeddedFrontEnd(world, machine, session, began);
    frontEnds.add(open);
    opened.complete(open);
    if (earlier != null) {
      machine.run(earlier.session::release);
    }
    return true;
  }

  private void asked(Approval approval) {
    if (machine.survivesAStep()) {
      // A question that cannot be written is asked all the same, and is only as safe as its host.
      Duration since = machine.now().minus(FrontEnd.CALL_LIMIT);
      boolean mustBeStored =
          (!world.store.wasTroubledSince(since)
                  && !machine.wasDisturbedSince(since)
                  && !machine.lackedThreadsSince(since))
              || world.store.unended().stream()
                  .anyMatch(row -> row.ref().jobId().equals(approval.jobId()));
      world.history.asked(WorkPlugin.nameIn(approval), approval.jobId(), mustBeStored, machine);
    }
  }
}
