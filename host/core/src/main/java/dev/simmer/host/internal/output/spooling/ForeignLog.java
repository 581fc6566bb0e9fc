package dev.simmer.host.internal.output.spooling;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A log that another process, or an earlier run, wrote. */
record ForeignLog(
    Path location, long bytes, boolean finished, boolean orphaned, long changedMillis) {
  /** As {@link LogDirectory#create} names a log: session, job, process, run and serial number. */
  private static final Pattern NAME =
      Pattern.compile("[\\w-]*\\.[\\w-]*\\.(?<pid>\\d{1,18})-(?<run>[0-9a-f]+)-\\d+");

  /** Lists the logs under {@code root}, oldest first, except those that {@code ownRun} wrote. */
  static List<ForeignLog> in(Path root, String ownRun) {
    List<ForeignLog> logs = new ArrayList<>();
    for (Path entry : LogFiles.list(root)) {
      Matcher name = NAME.matcher(String.valueOf(entry.getFileName()));
      if (name.matches() && !ownRun.equals(name.group("run"))) {
        logs.add(inspect(entry, Long.parseLong(name.group("pid"))));
      }
    }
    logs.sort(Comparator.comparingLong(ForeignLog::changedMillis));
    return logs;
  }

  private static ForeignLog inspect(Path location, long pid) {
    long bytes = LogFiles.list(location).stream().mapToLong(file -> file.toFile().length()).sum();
    long changed = location.toFile().lastModified();
    boolean orphaned = !mayBeWriter(pid, changed);
    boolean finished = orphaned || Files.exists(location.resolve(LogFiles.FINISHED));
    return new ForeignLog(location, bytes, finished, orphaned, changed);
  }

  /**
   * Whether the process with this id may have written the log. Process ids are reused, in a
   * container at every start, so a process that started after the log's last change did not.
   */
  private static boolean mayBeWriter(long pid, long changedMillis) {
    return ProcessHandle.of(pid)
        .map(process -> process.info().startInstant())
        .map(
            start -> start.isEmpty() || start.get().minusSeconds(2).toEpochMilli() <= changedMillis)
        .orElse(false);
  }
}
