package dev.simmer.testkit;

import dev.simmer.host.Approval;
import dev.simmer.host.Host;
import dev.simmer.host.JobView;
import dev.simmer.host.Session;
import dev.simmer.host.time.ManualClock;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** A started host, together with the clock and the listener that check it when it closes. */
final class Rig {
  private final Setup setup;
  private final Invariants invariants = new Invariants();
  private final PendingIo pendingIo = new PendingIo();
  private final WatchedClock clock;
  private volatile Host host;
  private volatile TestSession main;

  Rig(Setup setup) {
    this.setup = setup;
    clock = new WatchedClock(setup.clock);
    if (setup.store != null) {
      setup.host.store(setup.store);
    }
    host =
        setup
            .host
            .plugin(invariants)
            .clock(clock)
            .configuration(setup.buildConfiguration())
            .build();
    try {
      main = open(setup.mainSession);
    } catch (RuntimeException e) {
      host.close();
      throw e;
    }
  }

  Host host() {
    return host;
  }

  TestSession main() {
    return main;
  }

  TestSession open(Consumer<Session.Builder> options) {
    Session.Builder builder = host.newSession().directory(setup.directory());
    BlockingQueue<Approval> approvals = new LinkedBlockingQueue<>();
    if (setup.approvals) {
      builder.onApproval(approvals::add);
    }
    options.accept(builder);
    Session session = builder.open();
    TestSession recorded = new TestSession(session, approvals, () -> setup.guard);
    if (setup.wakes) {
      session.onWake(
          batch -> {
            batch.events().forEach(event -> invariants.delivered(session.id(), event));
            recorded.record(batch);
          });
    }
    return recorded;
  }

  /** Moves from one timer to the next, so that the I/O which each one causes ends in its time. */
  void advance(ManualClock manual, Duration duration) {
    Duration left = duration;
    do {
      pendingIo.await(clock.busyWorkers(), () -> manual.advance(Duration.ZERO));
      Duration step = manual.untilNextTimer().orElse(left);
      step = step.compareTo(left) < 0 ? step : left;
      manual.advance(step);
      left = left.minus(step);
    } while (!left.isZero());
    pendingIo.await(clock.busyWorkers(), () -> manual.advance(Duration.ZERO));
  }

  void restart() {
    String id = main.session().id();
    main.session().jobs().forEach(JobView::handOff);
    main.session().release();
    host.close();
    setup.guard.awaitNone(clock::unfinishedWork, "work to stop after the host closed");
    invariants.forgetOpenCalls();
    host = setup.host.build();
    main = open(setup.mainSession.andThen(session -> session.id(id)));
  }

  void closeAndCheck() {
    host.close();
    setup.guard.awaitNone(clock::unfinishedWork, "work to stop after the host closed");
    setup.guard.awaitNone(invariants::unfinishedCalls, "every call to end");
    invariants.check();
  }
}
