package dev.simmer.mcp.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.simmer.mcp.simulation.Machine.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One seed's run: an agent and a person use three hosts while things go wrong, and then wait for
 * the rest. Each story has only some kinds of trouble, so that one kind does not always hide
 * another.
 */
final class Story {
  private static final int HOSTS = 3;

  final World world;
  private final SplittableRandom random;
  private final Person person;
  private final List<SimulatedHost> serving = new ArrayList<>();
  private final List<SimulatedHost> started = new ArrayList<>();
  private final List<Runnable> troubles;
  private final boolean onlyLateCancellations;
  private int calls;
  private int failedWakes;

  Story(long seed) {
    random = new SplittableRandom(seed);
    world = new World(random);
    person = new Person(world, random.split());
    // A cancellation that comes after the acknowledgement is safe only while the host lives.
    onlyLateCancellations = random.nextInt(4) == 0;
    Stream<Runnable> withinAHost =
        Stream.of(
            () -> world.store.become(oneOf(List.of(SharedStore.Health.values()))),
            () -> holder().machine.refuseThreads(random.nextBoolean()),
            this::failNextDelivery);
    Stream<Runnable> betweenHosts =
        Stream.of(
            () -> holder().release(),
            () -> target().stop(ofSeconds(oneOf(List.of(0, 2, 10)))),
            () -> plan(Fault.CRASH),
            () -> plan(Fault.FREEZE),
            () -> plan(Fault.CUT),
            () ->
                world.store.failOver(
                    ofMillis(random.nextInt(4_000)), ofMillis(random.nextInt(1_000))));
    troubles =
        (onlyLateCancellations ? withinAHost : Stream.concat(withinAHost, betweenHosts))
            .filter(trouble -> random.nextBoolean())
            .toList();
  }

  /** Returns how many endings were promised. */
  long play() throws Throwable {
    world.scheduler.run(this::tell);
    return world.model.promises();
  }

  private Void tell() {
    pass(0);
    for (int steps = random.nextInt(10, 30); steps > 0; steps--) {
      step();
      // Whole seconds make ties likely, and the odd moments fall within a crossing.
      pass(oneOf(List.of(0, 0, 100, 900, 1000, 2000, 2000, 7000)));
    }
    recover();
    world.model.checkEveryPromiseWasKept();
    world.model.checkEachJobHadOneEnding();
    world.history.checkWhatWasConfirmedSurvived();
    person.checkEveryFollowedJobWasSeenToEnd();
    serving.forEach(host -> host.stop(ofSeconds(1)));
    started.forEach(host -> world.scheduler.awaitUninterruptibly(host.stopped));
    world.scheduler.sleep(ofSeconds(10));
    started.forEach(SimulatedHost::checkNothingIsLeft);
    if (!world.store.isSettled()) {
      world.history.fault(
          "the store has work left: " + world.store.pending() + world.store.unended());
    }
    world.history.checkNoFaults();
    return null;
  }

  private void step() {
    switch (random.nextInt(16)) {
      case 0, 1, 2, 3, 4 -> work();
      case 5, 6 -> withSession(agent -> agent.call("jobs", Map.of("action", "wait")));
      case 7 -> withSession(random.nextInt(3) == 0 ? this::stopAll : Story::list);
      case 8 -> {
        int callsAgo = random.nextInt(3);
        withSession(agent -> agent.cancel(callsAgo, onlyLateCancellations));
      }
      case 9, 10, 11 -> person.act(oneOf(serving));
      default -> {
        if (!troubles.isEmpty()) {
          oneOf(troubles).run();
        }
      }
    }
  }

  /** Ends the troubles, and does what a person and a model would to hear of everything. */
  private void recover() {
    serving.forEach(host -> host.machine.spare());
    world.store.become(SharedStore.Health.UP);
    pass(80_000);
    for (int round = 0; round < 10 && (round < 2 || !world.store.isSettled()); round++) {
      person.clearUp(oneOf(serving));
      pass(20_000);
      for (int i = 0; world.overMcp && i < 2; i++) {
        withSession(Story::list);
        pass(1000);
      }
    }
  }

  private void work() {
    History.Work work = world.history.work("w" + calls++);
    work.endless = random.nextInt(8) == 0;
    Map<String, ?> arguments =
        Map.of(
            "name",
            work.name,
            "seconds",
            work.endless ? WorkPlugin.ENDLESS : random.nextInt(8),
            "background",
            random.nextBoolean(),
            "ask",
            random.nextInt(3) == 0,
            "survival",
            oneOf(List.of(WorkPlugin.Survival.values())).name());
    withSession(agent -> agent.call("work", arguments));
  }

  private void stopAll(FrontEnd agent) {
    world.history.everyJobMayBeStopped();
    agent.call("jobs", Map.of("action", "stop", "all", true));
  }

  private static void list(FrontEnd agent) {
    agent.call("jobs", Map.of("action", "list"));
  }

  /** A wake that fails too often is set aside, which is no fault. */
  private void failNextDelivery() {
    if (world.overMcp || failedWakes++ < 3) {
      withSession(FrontEnd::failNextDelivery);
    }
  }

  private void plan(Fault fault) {
    target().machine.suffer(fault, random.nextInt(8), ofSeconds(oneOf(List.of(1, 3, 12, 40))));
  }

  private void withSession(Consumer<FrontEnd> action) {
    holder().withSession(action);
  }

  /** Returns a host that takes itself for the holder and answers, or else any host. */
  private SimulatedHost holder() {
    List<SimulatedHost> holders =
        serving.stream().filter(host -> host.isOpen() && !host.machine.isFrozen()).toList();
    return oneOf(holders.isEmpty() ? serving : holders);
  }

  private SimulatedHost target() {
    return random.nextBoolean() ? holder() : oneOf(serving);
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Lets time pass, and replaces the hosts that have gone. */
  private void pass(int millis) {
    world.scheduler.sleep(ofMillis(millis));
    serving.stream()
        .filter(host -> host.machine.isDead())
        .forEach(host -> host.stop(Duration.ZERO));
    serving.removeIf(SimulatedHost::isStopping);
    while (serving.size() < HOSTS) {
      SimulatedHost host = new SimulatedHost(Character.toString('A' + started.size()), world);
      serving.add(host);
      started.add(host);
    }
  }
}
