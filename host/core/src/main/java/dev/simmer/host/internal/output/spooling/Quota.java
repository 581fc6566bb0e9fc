package dev.simmer.host.internal.output.spooling;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the total size of a directory's logs within a limit. It deletes the logs of finished jobs
 * first, oldest first. If running jobs alone exceed the limit, it deletes from the largest log.
 */
final class Quota {
  /**
   * Other processes' logs are measured again this many times while one total's worth is written.
   */
  private static final int SURVEYS_PER_TOTAL = 32;

  private final long total;
  private final Supplier<List<ForeignLog>> survey;
  private final AtomicLong ownBytes = new AtomicLong();
  private final AtomicLong untilSurvey = new AtomicLong();
  private final Set<Spool> own = ConcurrentHashMap.newKeySet();

  /** This process's finished logs, with the time at which each finished, oldest first. */
  private final Map<Spool, Long> finished = Collections.synchronizedMap(new LinkedHashMap<>());

  @GuardedBy("this")
  private final Deque<ForeignLog> foreignFinished = new ArrayDeque<>();

  private final AtomicLong foreignBytes = new AtomicLong();

  /** Logs that are being copied, and that will be deleted once they have been. */
  private final Set<Path> ignored = ConcurrentHashMap.newKeySet();

  /** {@code survey} lists the logs of other processes and earlier runs, oldest first. */
  Quota(long total, Supplier<List<ForeignLog>> survey) {
    this.total = total;
    this.survey = survey;
  }

  void track(Spool spool) {
    own.add(spool);
  }

  void finished(Spool spool) {
    finished.putIfAbsent(spool, System.currentTimeMillis());
  }

  void forget(Spool spool) {
    own.remove(spool);
    finished.remove(spool);
  }

  void ignore(Path log) {
    ignored.add(log);
    untilSurvey.set(-1);
  }

  void heed(Path log) {
    ignored.remove(log);
  }

  List<Spool> spools() {
    return List.copyOf(own);
  }

  void add(long bytes) {
    ownBytes.addAndGet(bytes);
    untilSurvey.addAndGet(-Math.max(0, bytes));
  }

  void enforce() {
    if (untilSurvey.get() < 0 || isExceeded()) {
      makeRoom();
    }
  }

  private boolean isExceeded() {
    return ownBytes.get() + foreignBytes.get() > total;
  }

  private synchronized void makeRoom() {
    if (untilSurvey.get() < 0) {
      untilSurvey.set(total / SURVEYS_PER_TOTAL);
      List<ForeignLog> logs =
          survey.get().stream().filter(log -> !ignored.contains(log.location())).toList();
      foreignBytes.set(logs.stream().mapToLong(ForeignLog::bytes).sum());
      foreignFinished.clear();
      foreignFinished.addAll(logs.stream().filter(ForeignLog::finished).toList());
    }
    boolean freed = true;
    while (freed && isExceeded()) {
      freed = evictOldestFinished() || shrinkLargest();
    }
  }

  @GuardedBy("this")
  private boolean evictOldestFinished() {
    Map.@Nullable Entry<Spool, Long> oldest;
    synchronized (finished) {
      oldest = finished.isEmpty() ? null : finished.entrySet().iterator().next();
    }
    ForeignLog foreign = foreignFinished.peekFirst();
    if (foreign != null && (oldest == null || foreign.changedMillis() <= oldest.getValue())) {
      LogFiles.deleteLog(foreignFinished.removeFirst().location());
      foreignBytes.addAndGet(-foreign.bytes());
      return true;
    }
    if (oldest != null) {
      oldest.getKey().evict();
    }
    return oldest != null;
  }

  private boolean shrinkLargest() {
    Spool largest = null;
    long most = 0;
    for (Spool spool : own) {
      long bytes = spool.bytes();
      if (bytes > most) {
        largest = spool;
        most = bytes;
      }
    }
    if (largest != null) {
      largest.shrink();
    }
    return largest != null;
  }
}
