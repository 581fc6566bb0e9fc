package dev.simmer.host.inbox;

/**
 * An event that waits in a store.
 *
 * @param failures how many turns with the event have failed, on any host
 * @since 0.3.0
 */
public record PendingEvent(Event event, int failures) {
  /** After this many failures an event wakes nobody. */
  public static final int FAILURES_BEFORE_SETTING_ASIDE = 8;

  /** Returns whether so many turns have failed that the event is no reason to open its session. */
  public boolean isSetAside() {
    return failures >= FAILURES_BEFORE_SETTING_ASIDE;
  }
}
