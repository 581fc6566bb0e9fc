package dev.simmer.benchmarks.parked;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import dev.simmer.host.Completion;
import dev.simmer.host.Jobs;
import dev.simmer.store.JdbcStore;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code benchmarks/run parked} and {@code timers}: very many waits on one PostgreSQL. */
public final class ParkedBenchmark {
  private static final int TIMERS_PER_SESSION = 100;
  private static final Duration QUIET = Duration.ofSeconds(10);

  private final Database database =
      new Database(requireNonNull(System.getenv("SIMMER_TEST_POSTGRES")));
  private final ObjectNode report = JsonNodeFactory.instance.objectNode();

  /** A quick run is this many times smaller. */
  private final int divisor;

  private ParkedBenchmark(int divisor) {
    this.divisor = divisor;
  }

  /** Takes the benchmark's name, and any of {@code --json} and {@code --quick}. */
  public static void main(String[] args) throws Exception {
    List<String> flags = List.of(args).subList(1, args.length);
    if (!Set.of("--json", "--quick").containsAll(flags)) {
      System.err.println("Usage: benchmarks/run " + args[0] + " [--json] [--quick]");
      System.exit(2);
    }
    ParkedBenchmark benchmark = new ParkedBenchmark(flags.contains("--quick") ? 50 : 1);
    benchmark.run(args[0]);
    if (flags.contains("--json")) {
      System.out.println(benchmark.report);
    } else {
      benchmark
          .report
          .properties()
          .forEach(row -> System.out.printf("%-26s%s%n", row.getKey(), row.getValue().asText()));
    }
    System.exit(0);
  }

  private void run(String name) throws Exception {
    report
        .put("benchmark", name)
        .put("java", Runtime.version().toString())
        .put("cores", Runtime.getRuntime().availableProcessors())
        .put("loadBefore", ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
    Path logs = Files.createTempDirectory("simmer-parked");
    Latency latency = divisor == 1 ? new Latency(2000, 1000, 300) : new Latency(100, 10, 50);
    try (JdbcStore store = JdbcStore.builder(database.url()).logDirectory(logs).open();
        Worker host = new Worker(SimmerWorker.class, database.url(), logs.toString())) {
      if (name.equals("timers")) {
        ringTimers(host);
        return;
      }
      park(host);
      complete(host, Jobs.of(store), latency);
    } finally {
      MoreFiles.deleteRecursively(logs);
    }
    report.put("peerWaits", latency.waits());
    report.put("dbosResumeMedianMs", Dbos.resumeMedianMs(database, latency));
    report.put("temporalResumeMedianMs", Temporal.resumeMedianMs(latency));
  }

  private void park(Worker host) throws Exception {
    host.ask("park first 1 build {}");
    Footprint before = Footprint.onceIdle(host);
    int byCalls = 1000 / divisor;
    for (int i = 1; i < byCalls; i++) {
      host.ask("park called-" + i + " 1 build {}");
    }
    database.copy("first", "copy", 1_000_000 / divisor);
    Footprint after = Footprint.onceIdle(host);
    report
        .put("parked", database.countParked())
        .put(
            "parkedHow",
            byCalls
                + " by calls of a tool, and the rest by copying one of those rows in SQL, each with a session and a token of its own")
        .put("addedThreads", after.threads() - before.threads())
        .put("addedHeapMb", (after.heapBytes() - before.heapBytes()) / 1e6)
        .put("idleQueriesPerSecond", database.queriesPerSecond(QUIET));
  }

  private void complete(Worker host, Jobs jobs, Latency latency) throws Exception {
    int count = 10_000 / divisor;
    int stride = 1_000_000 / divisor / (count + latency.signals());
    IntConsumer signal =
        i -> {
          if (jobs.complete(Database.token(i * stride), Resumes.signal(i)) != Completion.ACCEPTED) {
            throw new IllegalStateException("completion " + i + " was not accepted");
          }
        };
    // The latency comes first, so that it has had no more warm-up than the peers'.
    report.put("resumeMedianMs", latency.medianMs(host, signal));
    long start = System.nanoTime();
    IntStream.range(latency.signals(), latency.signals() + count).forEach(signal);
    report.put("completions", latency.signals() + count);
    countWakes(host, latency.signals() + count, start, () -> {});
  }

  private void ringTimers(Worker host) throws Exception {
    int sessions = 100_000 / divisor / TIMERS_PER_SESSION;
    Instant due = Instant.now().plusSeconds(40 / Math.min(divisor, 2));
    host.ask("park first " + TIMERS_PER_SESSION + " timer {\"until\":\"" + due + "\"}");
    database.copy("first", "copy", sessions - 1);
    report.put("timers", database.countParked());
    if (Instant.now().isAfter(due)) {
      throw new IllegalStateException("the timers were due before all were in place");
    }
    Thread.sleep(Duration.between(Instant.now(), due).toMillis());
    LongSummaryStatistics answerMillis = new LongSummaryStatistics();
    LongSummaryStatistics heapBytes = new LongSummaryStatistics();
    countWakes(
        host,
        sessions * TIMERS_PER_SESSION,
        System.nanoTime(),
        () -> {
          long asked = System.nanoTime();
          host.ask("message");
          answerMillis.accept((System.nanoTime() - asked) / 1_000_000);
          heapBytes.accept(Footprint.of(host).heapBytes());
        });
    report
        .put("messagesMeanwhile", answerMillis.getCount())
        .put("slowestAnswerMs", answerMillis.getMax())
        .put("peakLiveHeapMb", heapBytes.getMax() / 1e6);
  }

  private interface Probe {
    void run() throws Exception;
  }

  /** Counts wakes until none has come for a while, and runs {@code meanwhile} twenty times. */
  private void countWakes(Worker host, int owed, long start, Probe meanwhile) throws Exception {
    Set<String> woken = new HashSet<>();
    int repeated = 0;
    long last = start;
    for (var wake = host.poll("woken", QUIET); wake.isPresent(); wake = host.poll("woken", QUIET)) {
      repeated += woken.add(wake.get()) ? 0 : 1;
      last = System.nanoTime();
      if (woken.size() % (owed / 20) == 1) {
        meanwhile.run();
      }
    }
    report
        .put("lost", owed - woken.size())
        .put("repeated", repeated)
        .put("allWokenSeconds", (last - start) / 1e9);
  }

  /** A host's threads and its live heap. */
  private record Footprint(long threads, long heapBytes) {
    static Footprint of(Worker host) throws Exception {
      long[] figures =
          Stream.of(host.ask("footprint").split(" ", -1)).mapToLong(Long::parseLong).toArray();
      return new Footprint(figures[0], figures[1]);
    }

    /** The host's pooled threads end after ten idle seconds. */
    static Footprint onceIdle(Worker host) throws Exception {
      Thread.sleep(QUIET.plusSeconds(3).toMillis());
      return of(host);
    }
  }
}
