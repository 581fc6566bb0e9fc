package dev.simmer.mcp.internal.http;

import static dev.simmer.mcp.internal.http.RefusalException.TOO_MANY_REQUESTS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.time.HostClock;

/** Holds one user to a rate, and to a number of open requests, since each takes a thread. */
final class Allowance {
  private final HostClock clock;
  private final HttpOptions options;

  @GuardedBy("this")
  private long second;

  @GuardedBy("this")
  private int requestsInSecond;

  @GuardedBy("this")
  private int requests;

  @GuardedBy("this")
  private int calls;

  Allowance(HostClock clock, HttpOptions options) {
    this.clock = clock;
    this.options = options;
  }

  /** There is room for more requests than calls, so that a call can always be cancelled. */
  synchronized void beginRequest() {
    long now = clock.now().toSeconds();
    if (now != second) {
      second = now;
      requestsInSecond = 0;
    }
    refuseAt(requestsInSecond, options.requestsPerSecond(), "requests a second");
    refuseAt(requests, 2L * options.calls(), "open requests");
    requestsInSecond++;
    requests++;
  }

  synchronized void endRequest() {
    requests--;
  }

  synchronized void beginCall() {
    refuseAt(calls, options.calls(), "open calls and subscriptions");
    calls++;
  }

  synchronized void endCall() {
    calls--;
  }

  synchronized boolean isUnused() {
    return requests == 0 && calls == 0;
  }

  private static void refuseAt(int count, long limit, String what) {
    if (count >= limit) {
      throw new RefusalException(
          TOO_MANY_REQUESTS, "Nothing was run: the limit is " + limit + " " + what + ".");
    }
  }
}
