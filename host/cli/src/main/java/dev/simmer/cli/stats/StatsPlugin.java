package dev.simmer.cli.stats;

import dev.simmer.sdk.Registry;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.ToolPlugin;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Counts a server's hand-offs and refreshes. Its wakes are counted by {@code simmer await}. */
public final class StatsPlugin implements ToolPlugin, SessionListener {
  private final Set<Long> handedOffCalls = ConcurrentHashMap.newKeySet();

  @Override
  public void register(Registry registry) {
    registry.addListener(this);
  }

  @Override
  public void onHandOff(Outcome outcome) {
    handedOffCalls.add(outcome.call().number());
    Tally.ofUser().add(Count.HAND_OFFS, 1);
  }

  @Override
  public void onEnding(Outcome outcome) {
    if (handedOffCalls.remove(outcome.call().number())) {
      Tally.ofUser().add(Count.JOB_SECONDS, outcome.elapsed().toSeconds());
    }
  }

  @Override
  public void onRefresh(Attempt refresh) {
    if (refresh.succeeded()) {
      Tally.ofUser().add(Count.REFRESHES, 1);
    }
  }
}
