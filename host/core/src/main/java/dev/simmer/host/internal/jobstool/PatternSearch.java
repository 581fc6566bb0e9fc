package dev.simmer.host.internal.jobstool;

import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.output.LinePattern;
import dev.simmer.host.internal.output.LogScanner;
import dev.simmer.host.time.HostClock;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks through a job's output for a pattern, from its start and as it grows, on a worker. */
final class PatternSearch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PatternSearch.class);

  private final HostClock clock;
  private final TrackedJob job;
  private final LogScanner scanner;
  private final LeftoverPoll leftovers;
  private final Runnable stopListening;
  private final CompletableFuture<Optional<String>> outcome = new CompletableFuture<>();

  /** Counts the appends that no scan has caught up with, so that a flood needs only one worker. */
  private final AtomicInteger behind = new AtomicInteger();

  private volatile boolean closed;
  private @Nullable Thread scanning;

  PatternSearch(HostClock clock, TrackedJob job, LinePattern pattern) {
    this.clock = clock;
    this.job = job;
    scanner = job.log().scanner(pattern);
    leftovers = new LeftoverPoll(clock, job);
    // No scan starts until the constructor is done.
    behind.set(1);
    stopListening = job.log().onAppend(this::nudge);
    Tasks.after(leftovers.allGone, gone -> nudge());
    Tasks.startWhenPossible(clock, this::scan);
  }

  TrackedJob job() {
    return job;
  }

  /** Completes with the first line that matches, or with nothing once none can come any more. */
  CompletableFuture<Optional<String>> outcome() {
    return outcome;
  }

  /** Also stops a scan that is under way, which on a long log can take minutes. */
  @Override
  public synchronized void close() {
    closed = true;
    stopListening.run();
    leftovers.close();
    if (scanning != null) {
      scanning.interrupt();
    }
  }

  private void nudge() {
    if (!closed && behind.getAndIncrement() == 0) {
      Tasks.startWhenPossible(clock, this::scan);
    }
  }

  private void scan() {
    for (int seen = behind.get(); seen > 0 && !closed; seen = behind.addAndGet(-seen)) {
      boolean last = leftovers.allGone.isDone();
      Optional<String> line = Optional.empty();
      try (Token interruptible = beginScan()) {
        line = scanner.next();
      } catch (CancellationException stopped) {
        return;
      } catch (Throwable e) {
        LOG.error("Could not search the output of {}", job.id(), e);
        last = true;
      }
      if ((line.isPresent() || last) && !closed) {
        line.ifPresent(matched -> job.activity().markAsServer());
        close();
        outcome.complete(line);
      }
    }
  }

  private synchronized Token beginScan() {
    if (closed) {
      throw new CancellationException();
    }
    scanning = Thread.currentThread();
    return new Token(this::endScan);
  }

  /** The lock keeps a late interrupt from hitting the thread's next task. */
  private synchronized void endScan() {
    scanning = null;
    var unused = Thread.interrupted();
  }
}
