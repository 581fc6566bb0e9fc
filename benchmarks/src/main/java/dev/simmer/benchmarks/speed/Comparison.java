package dev.simmer.benchmarks.speed;

import dev.simmer.benchmarks.speed.Samples.Schedule;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The same calls on this Simmer and on another, such as the last release, taking turns. */
final class Comparison {
  private final McpClient ours;
  private final McpClient theirs;
  private final String theirName;

  private Comparison(McpClient ours, McpClient theirs, String theirName) {
    this.ours = ours;
    this.theirs = theirs;
    this.theirName = theirName;
  }

  static List<Figure> measure(boolean quick) throws Exception {
    Path other =
        Programs.otherLauncher()
            .orElseThrow(() -> new IllegalStateException("BENCHMARK_AGAINST names no launcher"));
    Schedule echoes = new Schedule(quick ? 2 : 30, 10, Duration.ofMillis(20));
    Schedule floods = new Schedule(quick ? 2 : 7, 1, Duration.ofMillis(200));
    int mb = quick ? 20 : 200;
    try (McpClient ours = new McpClient(Programs.simmer());
        McpClient theirs = new McpClient(Programs.simmer(other))) {
      Comparison both = new Comparison(ours, theirs, other.toString());
      List<Figure> figures = new ArrayList<>(both.time("echo", echoes, "echo hello", "hello"));
      figures.addAll(both.time(mb + " MB", floods, Throughput.flood(mb), Throughput.LAST_LINE));
      return figures;
    }
  }

  private List<Figure> time(String name, Schedule schedule, String command, String expected)
      throws Exception {
    Map<String, Object> run = Map.of("action", "run", "command", command);
    Map<String, Object> bash = Map.of("command", command);
    List<Samples> times =
        schedule.run(
            () -> ours.call("process", run, expected),
            () -> theirs.call("process", run, expected),
            () -> ours.call("bash", bash, expected),
            () -> theirs.call("bash", bash, expected));
    return List.of(
        new Figure(name + " through process run", "ms", times.get(0), theirName, times.get(1)),
        new Figure(name + " through bash", "ms", times.get(2), theirName, times.get(3)));
  }
}
