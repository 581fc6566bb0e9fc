package dev.simmer.testkit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.Approval;
import dev.simmer.host.EventBatch;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;

/** A session of a {@link TestHost}, and a record of what woke it. Thread-safe. */
public final class TestSession {
  private final Session session;
  private final BlockingQueue<Approval> approvals;
  private final Supplier<HangGuard> guard;

  @GuardedBy("this")
  private final List<Event> events = new ArrayList<>();

  @GuardedBy("this")
  private final List<String> wakes = new ArrayList<>();

  private final BlockingQueue<Event> unread = new LinkedBlockingQueue<>();

  TestSession(Session session, BlockingQueue<Approval> approvals, Supplier<HangGuard> guard) {
    this.approvals = approvals;
    this.session = session;
    this.guard = guard;
  }

  /** Returns the session itself. Setting a wake handler on it ends the recording. */
  public Session session() {
    return session;
  }

  /**
   * Returns the oldest event that this method has not yet returned, waiting for one if need be. The
   * clock does not move.
   */
  public Event awaitEvent() {
    return guard.get().take(unread, "an event");
  }

  /**
   * Returns the oldest request for approval that this method has not yet returned, waiting for one
   * if need be. The test plays the person, and answers it. The clock does not move.
   *
   * @since 0.2.0
   */
  public Approval awaitApproval() {
    return guard.get().take(approvals, "a call that needs approval");
  }

  /** Returns every event that has woken the session so far, oldest first. */
  public synchronized List<Event> events() {
    return List.copyOf(events);
  }

  /** Returns the message of each wake so far, oldest first. One wake may carry several events. */
  public synchronized List<String> wakes() {
    return List.copyOf(wakes);
  }

  synchronized void record(EventBatch batch) {
    wakes.add(batch.message());
    events.addAll(batch.events());
    unread.addAll(batch.events());
  }
}
