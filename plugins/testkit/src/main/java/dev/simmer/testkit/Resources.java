package dev.simmer.testkit;

import static java.util.stream.Collectors.toSet;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The JVM's threads, child processes and number of open files at one moment. */
record Resources(Set<Thread> threads, List<ProcessHandle> processes, long openFiles) {
  /**
   * The names of the host's and the JDK's pooled threads. They end by themselves after some idle
   * time, so they do not count as leaks.
   */
  private static final Pattern POOLED =
      Pattern.compile(
          "simmer-(worker|timer).*|process reaper.*|ForkJoinPool\\.commonPool.*"
              + "|HttpClient-\\d+-Worker-.*");

  static Resources now() {
    return new Resources(
        Thread.getAllStackTraces().entrySet().stream()
            .filter(thread -> !isMockServers(thread.getValue()))
            .map(Map.Entry::getKey)
            .collect(toSet()),
        ProcessHandle.current().descendants().toList(),
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            ? unix.getOpenFileDescriptorCount() - AcceptedSockets.count()
            : 0);
  }

  /** A test's mock server may keep a thread for each request that it never answers. */
  private static boolean isMockServers(StackTraceElement[] stack) {
    return Stream.of(stack)
        .anyMatch(
            frame -> frame.getClassName().startsWith("sun.net.httpserver.ServerImpl$Exchange"));
  }

  /** Describes each kind of resource of which there are at least {@code threshold} new ones. */
  List<String> grownSince(Resources before, int threshold) {
    List<String> newThreads =
        threads.stream()
            .filter(thread -> !before.threads.contains(thread))
            .map(Thread::getName)
            .filter(POOLED.asMatchPredicate().negate())
            .toList();
    List<String> newProcesses =
        processes.stream()
            .filter(process -> !before.processes.contains(process))
            .map(process -> process.info().commandLine().orElse("pid " + process.pid()))
            .toList();
    List<String> grown = new ArrayList<>();
    if (newThreads.size() >= threshold) {
      grown.add("threads: " + newThreads);
    }
    if (newProcesses.size() >= threshold) {
      grown.add("processes: " + newProcesses);
    }
    if (openFiles - before.openFiles >= threshold) {
      grown.add("open files: " + (openFiles - before.openFiles) + " more");
    }
    return grown;
  }
}
