package dev.simmer.benchmarks.speed;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs one benchmark. A wrong result fails the run. */
public final class Speed {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(10);
  private static final Map<String, Benchmark> BENCHMARKS =
      Map.of(
          "latency",
          Latency::measure,
          "throughput",
          Throughput::measure,
          "scale",
          Scale::measure,
          "startup",
          Startup::measure,
          "compare",
          Comparison::measure);

  private interface Benchmark {
    List<Figure> measure(boolean quick) throws Exception;
  }

  private Speed() {}

  /** Takes the benchmark's name, and then any of {@code --json} and {@code --quick}. */
  public static void main(String[] args) throws Exception {
    Benchmark benchmark = args.length == 0 ? null : BENCHMARKS.get(args[0]);
    List<String> flags = List.of(args).subList(Math.min(1, args.length), args.length);
    if (benchmark == null || !Set.of("--json", "--quick").containsAll(flags)) {
      System.err.println(
          "usage: benchmarks/run latency|throughput|scale|startup|compare [--json] [--quick]");
      System.exit(2);
      return;
    }
    CompletableFuture.delayedExecutor(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)
        .execute(Speed::giveUp);
    double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
    List<Figure> figures = benchmark.measure(flags.contains("--quick"));
    int cores = Runtime.getRuntime().availableProcessors();
    if (flags.contains("--json")) {
      Map<String, Object> report = new LinkedHashMap<>();
      report.put("benchmark", args[0]);
      report.put("java", Runtime.version().toString());
      report.put("cores", cores);
      report.put("loadBefore", load);
      report.put("figures", figures.stream().map(Figure::toJson).toList());
      System.out.println(new ObjectMapper().writeValueAsString(report));
    } else {
      System.out.printf("Java %s, %d cores, load %.2f before%n", Runtime.version(), cores, load);
      figures.forEach(figure -> System.out.println(figure.toText()));
    }
  }

  private static void giveUp() {
    System.err.println("The benchmark did not end within " + TIME_LIMIT.toMinutes() + " minutes.");
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
    System.exit(1);
  }
}
