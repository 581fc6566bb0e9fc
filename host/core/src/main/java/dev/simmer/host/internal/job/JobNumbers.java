package dev.simmer.host.internal.job;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.internal.delivery.StoreQueue;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;

/** Gives a session's jobs numbers that were never used before, and never waits for the store. */
public final class JobNumbers {
  /** Numbers are reserved this many at a time, and the next block when half of them are left. */
  private static final int BLOCK = 100;

  /** No session counts this far, so a random start above it meets no reserved number. */
  private static final long FIRST_SPARE = 1_000_000_000_000L;

  private final String sessionId;
  private final InboxStore store;
  private final StoreQueue queue;

  @GuardedBy("this")
  private final Queue<Long> reserved = new ArrayDeque<>();

  @GuardedBy("this")
  private long unreserved = 1;

  @GuardedBy("this")
  private boolean reserves;

  @GuardedBy("this")
  private boolean reserving;

  @GuardedBy("this")
  private long pastReserved = 1;

  public JobNumbers(String sessionId, InboxStore store, StoreQueue queue) {
    this.sessionId = sessionId;
    this.store = store;
    this.queue = queue;
  }

  /** Takes numbers from the store from now on. A session that has none simply counts from 1. */
  public synchronized void startReserving() {
    reserves = true;
    unreserved = ThreadLocalRandom.current().nextLong(FIRST_SPARE, 10 * FIRST_SPARE);
    reserveIfLow();
  }

  /** Tells the store again which numbers this host has, since a failover may have lost that. */
  public synchronized void repeatReservations() {
    long atLeast = pastReserved;
    queue.writeBehind(() -> store.reserveJobNumbers(sessionId, atLeast, 1));
  }

  synchronized long next() {
    Long number = reserved.poll();
    reserveIfLow();
    return number != null ? number : unreserved++;
  }

  @GuardedBy("this")
  private void reserveIfLow() {
    if (reserves && !reserving && reserved.size() <= BLOCK / 2) {
      reserving = true;
      long atLeast = pastReserved;
      queue.writeBehind(() -> add(store.reserveJobNumbers(sessionId, atLeast, BLOCK)));
    }
  }

  private synchronized void add(long first) {
    reserved.addAll(LongStream.range(first, first + BLOCK).boxed().toList());
    pastReserved = first + BLOCK;
    reserving = false;
  }
}
