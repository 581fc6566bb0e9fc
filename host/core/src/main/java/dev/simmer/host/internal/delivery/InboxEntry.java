package dev.simmer.host.internal.delivery;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.PendingEvent;
import org.jspecify.annotations.Nullable;

/** What the {@link Inbox} knows of one event. The inbox's lock guards it. */
final class InboxEntry {
  /** After this many failed wakes, the message leaves out the output, which may be the cause. */
  static final int FAILURES_BEFORE_SHORTENING = 5;

  final String id;
  final String jobId;
  final boolean prompt;

  /** Null while the event is only expected. */
  @Nullable Event event;

  /** Whether the store is known to have had the event. */
  boolean stored;

  /** The event's place in line once it may be offered, and zero until then. */
  long place;

  /** How many open receipts show it. */
  int receipts;

  boolean seen;

  /** How many turns with it have failed, on any host. */
  int failures;

  /** Whether a turn has succeeded since it was set aside, which earns it one more try. */
  boolean lastChance;

  InboxEntry(String id, String jobId, boolean prompt) {
    this.id = id;
    this.jobId = jobId;
    this.prompt = prompt;
  }

  /** Returns whether the model has not had it, and is not being given it. */
  boolean isNews() {
    return !seen && receipts == 0;
  }

  boolean isShortened() {
    return failures >= FAILURES_BEFORE_SHORTENING;
  }

  boolean isSetAside() {
    return !seen && !lastChance && failures >= PendingEvent.FAILURES_BEFORE_SETTING_ASIDE;
  }
}
