package dev.simmer.mcp.simulation;

import java.util.SplittableRandom;

/** What outlives every host in one story. */
final class World {
  final Scheduler scheduler;
  final History history;
  final Model model;
  final SharedStore store;
  final boolean overMcp;
  final int jobsPerHost;

  World(SplittableRandom random) {
    scheduler = new Scheduler(random.split());
    history = new History(scheduler);
    store = new SharedStore(scheduler, history);
    model = new Model(history, store);
    overMcp = random.nextInt(3) == 0;
    jobsPerHost = random.nextInt(4) == 0 ? 2 : 100;
  }
}
