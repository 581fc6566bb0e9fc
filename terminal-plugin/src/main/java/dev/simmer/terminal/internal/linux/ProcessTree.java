package dev.simmer.terminal.internal.linux;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The processes of one command on Linux. */
final class ProcessTree {
  private static final long RECENT_NANOS = MILLISECONDS.toNanos(200);

  private final ProcessScanner scanner;
  private final String mark;
  private final ProcessScanner.Moment start;

  /**
   * The processes that were last found, by id. They are remembered because a scan cannot find one
   * that belonged only through its parent once that parent has died.
   */
  @GuardedBy("this")
  private final Map<Integer, Long> startTimes = new HashMap<>();

  private ProcessTree(ProcessScanner scanner, String mark, ProcessScanner.Moment start) {
    this.scanner = scanner;
    this.mark = mark;
    this.start = start;
  }

  /** Returns the tree of a command that is about to run. */
  static ProcessTree starting(ProcessScanner scanner, String mark) {
    return new ProcessTree(scanner, mark, ProcessScanner.Moment.now());
  }

  static ProcessTree adopted(ProcessScanner scanner, String mark) {
    return new ProcessTree(scanner, mark, ProcessScanner.Moment.unknown());
  }

  /** Returns whether a process outlives the command's own bash, which must have ended. */
  synchronized boolean hasLeftovers() {
    if (startTimes.isEmpty()) {
      return !scanner.surelyHasNone(mark, start) && !living().isEmpty();
    }
    // This is asked often, so it scans only when all that it found before have gone.
    return startTimes.keySet().stream().anyMatch(pid -> remembered(pid) != null)
        || !living().isEmpty();
  }

  /** Returns a process that was found before, unless it has gone and its id may be another's. */
  private synchronized ProcFs.@Nullable Stat remembered(int pid) {
    ProcFs.Stat stat = ProcFs.stat(pid);
    return stat != null && Long.valueOf(stat.started()).equals(startTimes.get(pid)) ? stat : null;
  }

  /** Returns the processes as of a moment ago, which is cheap enough to ask for regularly. */
  List<Integer> recentMembers() {
    return scanner.members(mark, Math.max(start.nanos(), System.nanoTime() - RECENT_NANOS));
  }

  /** Sends each signal to every process, and returns whether there was one. */
  synchronized boolean signal(int... signals) {
    List<ProcFs.Stat> living = living();
    for (int signal : signals) {
      living.forEach(process -> LibC.kill(process.pid(), signal));
    }
    return !living.isEmpty();
  }

  /**
   * Returns the oldest first. If a child were signalled before its script, the script could go on
   * to its next line.
   */
  @GuardedBy("this")
  private List<ProcFs.Stat> living() {
    Map<Integer, ProcFs.Stat> living = new HashMap<>();
    for (int pid : startTimes.keySet()) {
      living.computeIfAbsent(pid, this::remembered);
    }
    for (int pid : scanner.members(mark, System.nanoTime())) {
      living.computeIfAbsent(pid, ProcFs::stat);
    }
    startTimes.clear();
    living.forEach((pid, stat) -> startTimes.put(pid, stat.started()));
    return living.values().stream()
        .sorted(comparingLong(ProcFs.Stat::started).thenComparingInt(ProcFs.Stat::pid))
        .toList();
  }
}
