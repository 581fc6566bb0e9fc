package dev.simmer.mcp.internal.protocol;

import dev.simmer.host.time.HostClock;
import dev.simmer.mcp.internal.messages.Receipts;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Replies that have been written, but that a cancellation may still cross on its way. A client
 * ignores the reply to a request that it has cancelled.
 */
final class WrittenReplies {
  /**
   * A reply is acknowledged only after this pause. If the server is killed before it has read a
   * crossing cancellation, the store then still holds the endings.
   */
  private static final Duration CROSSING = Duration.ofMillis(250);

  /** A cancellation that comes later still takes back one of this many latest replies. */
  private static final int KEPT = 64;

  private final HostClock clock;
  private final Map<Object, Receipts> latest = new LinkedHashMap<>();
  private final Map<Receipts, HostClock.Timer> unacknowledged = new HashMap<>();

  WrittenReplies(HostClock clock) {
    this.clock = clock;
  }

  synchronized void add(Object requestId, Receipts receipts) {
    if (receipts.isEmpty()) {
      return;
    }
    latest.put(requestId, receipts);
    if (latest.size() > KEPT) {
      latest.remove(latest.keySet().iterator().next());
    }
    unacknowledged.put(receipts, clock.schedule(CROSSING, () -> acknowledge(receipts)));
  }

  /** Returns the reply to this request, if it is still known, and forgets it. */
  synchronized Optional<Receipts> remove(Object requestId) {
    return Optional.ofNullable(latest.remove(requestId));
  }

  /** At the end of input no cancellation can come any more. */
  void acknowledgeAll() {
    List<Receipts> all;
    synchronized (this) {
      unacknowledged.values().forEach(HostClock.Timer::cancel);
      all = List.copyOf(unacknowledged.keySet());
    }
    all.forEach(this::acknowledge);
  }

  private void acknowledge(Receipts receipts) {
    receipts.acknowledge();
    synchronized (this) {
      unacknowledged.remove(receipts);
    }
  }
}
