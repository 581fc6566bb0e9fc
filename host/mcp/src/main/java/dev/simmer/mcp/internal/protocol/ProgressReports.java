package dev.simmer.mcp.internal.protocol;

import dev.simmer.host.Call;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.Progress;
import io.modelcontextprotocol.modern.server.McpAsyncNotifier;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Tells a client how far its call has come, until the call has a result. It sends the tool's own
 * figures if there are any, and otherwise the seconds that have passed. It sends something every
 * second, because many clients time out a call that is silent.
 */
final class ProgressReports {
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);

  /** A tool's reports are sent this far apart at least, and only the latest of them. */
  private static final Duration SPACING = Duration.ofMillis(100);

  private final HostClock clock;
  private final Duration start;
  private final Object sending = new Object();
  private volatile @Nullable Progress latest;
  private volatile @Nullable McpAsyncNotifier notifier;
  private Duration nextSlot;
  private double lastSent = -1;
  private double lastDone;

  /** MCP's figure must always grow, so this is added once a tool's own is behind what was sent. */
  private double offset;

  ProgressReports(HostClock clock) {
    this.clock = clock;
    start = clock.now();
    nextSlot = start.minus(SPACING);
  }

  /** Starts to report. A call that was paused for an approval goes on with a new notifier. */
  void sendTo(McpAsyncNotifier client, Call call) {
    notifier = client;
    if (latest != null) {
      send(client, "");
    }
    scheduleHeartbeat(client, call);
  }

  /** Stops reporting, because the request's reply comes next and nothing may follow that. */
  void stop() {
    synchronized (sending) {
      notifier = null;
    }
  }

  /** Takes a tool's report, on the tool's thread. */
  synchronized void report(Progress progress) {
    latest = progress;
    Duration now = clock.now();
    McpAsyncNotifier client = notifier;
    if (client != null && nextSlot.compareTo(now) < 0) {
      nextSlot = nextSlot.plus(SPACING).compareTo(now) > 0 ? nextSlot.plus(SPACING) : now;
      clock.schedule(nextSlot.minus(now), () -> send(client, ""));
    }
  }

  private void scheduleHeartbeat(McpAsyncNotifier client, Call call) {
    Runnable beat =
        () -> {
          if (client.equals(notifier)) {
            send(
                client,
                call.job().map(job -> ", " + job.outputSize() + " bytes printed").orElse(""));
            scheduleHeartbeat(client, call);
          }
        };
    HostClock.Timer timer = clock.schedule(HEARTBEAT, beat);
    var unused = call.result().thenRun(timer::cancel);
  }

  private void send(McpAsyncNotifier client, String printed) {
    synchronized (sending) {
      if (!client.equals(notifier)) {
        return;
      }
      Progress progress = latest;
      if (progress == null) {
        long seconds = clock.now().minus(start).toSeconds();
        lastSent = seconds;
        lastDone = Double.MAX_VALUE;
        client.progress(lastSent, null, "Running for " + seconds + " s" + printed).subscribe();
        return;
      }
      if (progress.done() < lastDone && offset + progress.done() < lastSent) {
        offset = lastSent;
      }
      lastDone = progress.done();
      lastSent = Math.max(offset + lastDone, Math.nextUp(lastSent));
      Double total = progress.total().isPresent() ? offset + progress.total().getAsDouble() : null;
      client.progress(lastSent, total, progress.toString()).subscribe();
    }
  }
}
