package dev.simmer.host.internal.jobstool;

import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.output.Cursor;
import dev.simmer.host.internal.output.LinePattern;
import dev.simmer.host.internal.output.LogScanner;
import dev.simmer.host.internal.output.LogScanner.Match;
import dev.simmer.host.internal.output.SearchHistory;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.host.time.HostClock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks through a job's output for a pattern as it grows, on a worker. It passes over the matches
 * that earlier searches have given the model.
 */
final class PatternSearch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PatternSearch.class);

  private final HostClock clock;
  private final TrackedJob job;
  private final LinePattern pattern;
  private final List<Match> given;
  private final LogScanner scanner;
  private final LeftoverPoll leftovers;
  private final Runnable stopListening;
  private final CompletableFuture<Optional<Match>> outcome = new CompletableFuture<>();

  /** Counts the appends that no scan has caught up with, so that a flood needs only one worker. */
  private final AtomicInteger behind = new AtomicInteger();

  private volatile boolean closed;
  private @Nullable Thread scanning;

  PatternSearch(HostClock clock, TrackedJob job, LinePattern pattern) {
    this.clock = clock;
    this.job = job;
    this.pattern = pattern;
    given = job.log().searches().given();
    scanner = job.log().scanner(pattern, job.log().searches().start(pattern));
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
  CompletableFuture<Optional<Match>> outcome() {
    return outcome;
  }

  /** Keeps later searches from giving this one's match, for as long as the model knows of it. */
  void remember(Match match, BooleanSupplier isKnown) {
    remember(scanner.searched(), Optional.of(match), isKnown);
  }

  /** The same, for a match that is given together with all the output so far. */
  void rememberWithOutput(Match match, BooleanSupplier isKnown) {
    remember(
        new Cursor(job.log().size(Stream.OUT), job.log().size(Stream.ERR)),
        Optional.of(match),
        isKnown);
  }

  /** Lets the next search for this pattern go on from where this one has got to. */
  void rememberProgress() {
    remember(scanner.searched(), Optional.empty(), () -> true);
  }

  private void remember(Cursor upTo, Optional<Match> match, BooleanSupplier counts) {
    job.log().searches().add(new SearchHistory.Search(pattern.toString(), upTo, match, counts));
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
      Optional<Match> line = Optional.empty();
      try (Token interruptible = beginScan()) {
        do {
          line = scanner.next();
        } while (line.filter(this::wasGiven).isPresent());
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

  private boolean wasGiven(Match match) {
    return given.stream()
        .anyMatch(
            earlier -> earlier.stream() == match.stream() && earlier.offset() == match.offset());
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
