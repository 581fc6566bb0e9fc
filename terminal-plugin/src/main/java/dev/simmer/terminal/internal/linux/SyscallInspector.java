package dev.simmer.terminal.internal.linux;

import com.sun.jna.Platform;
import dev.simmer.terminal.internal.engine.Shell.Activity;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells a prompt from quiet work by the system calls in which a command's threads are asleep. */
final class SyscallInspector {
  private static final boolean ARM = Platform.isARM();

  /** read, readv and splice. */
  private static final Set<Long> READ = ARM ? Set.of(63L, 65L, 76L) : Set.of(0L, 19L, 275L);

  private static final Set<Long> SELECT = ARM ? Set.of(72L) : Set.of(23L, 270L);
  private static final Set<Long> POLL = ARM ? Set.of(73L) : Set.of(7L, 271L);
  private static final Set<Long> EPOLL = ARM ? Set.of(22L, 441L) : Set.of(232L, 281L, 441L);

  /** nanosleep, clock_nanosleep, and restart_syscall, which goes on with a timed sleep. */
  private static final Set<Long> SLEEP = ARM ? Set.of(101L, 115L, 128L) : Set.of(35L, 230L, 219L);

  /**
   * For the calls whose timeout is in milliseconds, and negative for none: its argument's number.
   */
  private static final Map<Long, Integer> MILLIS_ARGUMENT =
      ARM ? Map.of(22L, 4) : Map.of(7L, 3, 232L, 4, 281L, 4);

  /** The same for the calls whose timeout is a pointer, and null for none. */
  private static final Map<Long, Integer> POINTER_ARGUMENT =
      ARM ? Map.of(72L, 5, 73L, 3, 441L, 4) : Map.of(23L, 5, 270L, 5, 271L, 3, 441L, 4);

  /** A program that watches more descriptors than this is a server, not a prompt. */
  private static final int MAX_WATCHED = 1024;

  private static final int POLLFD_BYTES = 8;
  private static final int ARGUMENTS = 6;

  private SyscallInspector() {}

  static Activity activity(List<Integer> processes, LinuxPty terminal) {
    boolean listening = false;
    boolean readingOnly = false;
    boolean timed = false;
    boolean hidden = false;
    for (int pid : processes) {
      for (int thread : ProcFs.ids(pid + "/task")) {
        String line = ProcFs.read(pid + "/task/" + thread + "/syscall");
        if (line.startsWith("running")) {
          return Activity.WORKING;
        }
        // Another user's process, such as sudo, may not be looked into.
        hidden |= line.isEmpty();
        long[] call = parse(line);
        timed |= hasTimeout(call);
        List<Integer> awaited = awaitedDescriptors(pid, call);
        if (awaited.stream().anyMatch(fd -> isTerminal(pid, fd, terminal))) {
          listening = true;
          readingOnly |= awaited.size() == 1;
        }
      }
    }
    if (listening && terminal.isCanonical()) {
      return readingOnly ? Activity.READING : Activity.LISTENING;
    }
    if (listening) {
      return timed ? Activity.TAKING_KEYS : Activity.READING;
    }
    if (processes.stream().anyMatch(ProcFs::isStoppedByTerminal)) {
      return Activity.STOPPED;
    }
    return hidden ? Activity.UNKNOWN : Activity.WORKING;
  }

  /** Returns a call's number followed by its arguments. The number is -1 outside any call. */
  private static long[] parse(String line) {
    String[] words = line.strip().split(" ", -1);
    long[] call = new long[1 + ARGUMENTS];
    call[0] = words.length > ARGUMENTS ? Long.parseLong(words[0]) : -1;
    for (int i = 1; call[0] >= 0 && i <= ARGUMENTS; i++) {
      call[i] = Long.parseUnsignedLong(words[i].substring("0x".length()), 16);
    }
    return call;
  }

  /** Timed waits for a lock do not count: the idle threads of many runtimes are always in one. */
  private static boolean hasTimeout(long[] call) {
    Integer millis = MILLIS_ARGUMENT.get(call[0]);
    Integer pointer = POINTER_ARGUMENT.get(call[0]);
    return SLEEP.contains(call[0])
        || (millis != null && (int) call[millis] >= 0)
        || (pointer != null && call[pointer] != 0);
  }

  /** In a sandbox or a container the terminal has another name, such as {@code /dev/console}. */
  private static boolean isTerminal(int pid, int fd, LinuxPty terminal) {
    String file = ProcFs.openFile(pid, fd);
    return file.equals("/dev/tty")
        || (file.startsWith("/dev/") && ProcFs.hasOpen(pid, fd, terminal.device()));
  }

  /** Returns the descriptors that a call waits to read from. */
  private static List<Integer> awaitedDescriptors(int pid, long[] call) {
    long number = call[0];
    long first = call[1];
    long second = call[2];
    if (READ.contains(number)) {
      return List.of((int) first);
    }
    if (SELECT.contains(number) && isFew(first)) {
      return BitSet.valueOf(ProcFs.memory(pid, second, ((int) first + 7) / 8)).stream()
          .boxed()
          .toList();
    }
    if (POLL.contains(number) && isFew(second)) {
      return polled(ProcFs.memory(pid, first, (int) second * POLLFD_BYTES));
    }
    return EPOLL.contains(number) ? epolled(ProcFs.read(pid + "/fdinfo/" + first)) : List.of();
  }

  private static boolean isFew(long count) {
    return count > 0 && count <= MAX_WATCHED;
  }

  private static List<Integer> polled(ByteBuffer entries) {
    List<Integer> descriptors = new ArrayList<>();
    for (int at = 0; at < entries.limit(); at += POLLFD_BYTES) {
      if ((entries.getShort(at + Integer.BYTES) & LibC.POLLIN) != 0) {
        descriptors.add(entries.getInt(at));
      }
    }
    return descriptors;
  }

  /** Reads lines such as {@code tfd: 17 events: 19 data: ...}. */
  private static List<Integer> epolled(String info) {
    return info.lines()
        .filter(line -> line.startsWith("tfd:"))
        .limit(MAX_WATCHED)
        .map(line -> line.split(" +", 5))
        .filter(fields -> (Long.parseLong(fields[3], 16) & LibC.POLLIN) != 0)
        .map(fields -> Integer.valueOf(fields[1]))
        .toList();
  }
}
