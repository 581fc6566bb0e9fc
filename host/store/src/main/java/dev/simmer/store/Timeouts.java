package dev.simmer.store;

import java.time.Duration;

/**
 * How long the store waits.
 *
 * @param request for a connection or a lock
 * @param outageGrace for hosts to return, after an outage that may have cut off all of them
 * @param blipGrace for one host to return to PostgreSQL, when its lock alone has gone
 * @param silence for a heartbeat of a host that still has its lock
 * @param heartbeat between one heartbeat and the next
 */
record Timeouts(
    Duration request,
    Duration outageGrace,
    Duration blipGrace,
    Duration silence,
    Duration heartbeat) {
  static final Timeouts STANDARD =
      new Timeouts(
          Duration.ofSeconds(10),
          Duration.ofSeconds(30),
          Duration.ofSeconds(6),
          Duration.ofSeconds(25),
          Duration.ofSeconds(1));

  /**
   * Returns how long a connection may be silent. It is longer than a statement may take, so that
   * the server's more helpful error comes first.
   */
  Duration answer() {
    return request.multipliedBy(2);
  }

  /** Returns the gap between its heartbeats from which a host counts as having been interrupted. */
  Duration interruption() {
    return silence.dividedBy(2);
  }
}
