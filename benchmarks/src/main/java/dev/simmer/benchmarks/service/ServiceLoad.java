package dev.simmer.benchmarks.service;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static org.springframework.core.env.StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME;

import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatEvent;
import dev.simmer.boot.Conversations;
import dev.simmer.boot.autoconfigure.SimmerAutoConfiguration;
import dev.simmer.host.time.HostClock;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;

/**
 * One run on the real clock. Every conversation gets a message at once and makes one slow call.
 * When all of the calls have been handed off, their jobs end together.
 */
final class ServiceLoad {
  /** How long to wait for what may never come. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** How long to go on listening, after the last wake, for one that comes twice. */
  private static final Duration QUIET = Duration.ofSeconds(5);

  /**
   * What a run measured.
   *
   * @param conversations the most that were blocked in their slow calls at one moment
   * @param lateHandOffs those whose notice reached the model after the cache had expired, or never
   * @param lostEndings endings that are missing from the model's prompts, the page or the memory
   * @param repeatedEndings endings that are in one of those places more than once
   * @param firstHandOffSeconds the least time from a first request to the one with the notice
   * @param lastHandOffSeconds the most such time
   * @param allWokenSeconds the time from the jobs' end until the model had been told of each
   */
  record Outcome(
      long conversations,
      long lateHandOffs,
      long lostEndings,
      long repeatedEndings,
      int failedTurns,
      long lifetimeSeconds,
      double firstHandOffSeconds,
      double lastHandOffSeconds,
      double allWokenSeconds,
      int peakThreads) {}

  private final Duration lifetime;
  private final Map<String, Trace> traces;
  private final SlowBuilds builds = new SlowBuilds();
  private final AtomicInteger failedTurns = new AtomicInteger();
  private long mostBlocked;

  ServiceLoad(int conversations, Duration lifetime) {
    this.lifetime = lifetime;
    traces =
        IntStream.range(0, conversations)
            .mapToObj(number -> "user" + number)
            .collect(toImmutableMap(name -> name, Trace::new));
  }

  /** Runs a service that has the starter's defaults but for its store and the cache's lifetime. */
  Outcome run(Path store) throws InterruptedException {
    Map<String, Object> properties =
        Map.of(
            "simmer.store.url", store.toString(),
            "simmer.prompt-cache.ttl-seconds", lifetime.toSeconds());
    try (var service = new AnnotationConfigApplicationContext()) {
      // The starter would take this JVM's own simmer.root for a setting.
      service
          .getEnvironment()
          .getPropertySources()
          .replace(
              SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME, new MapPropertySource("run", properties));
      service.registerBean(ScriptedModel.class, () -> new ScriptedModel(traces));
      service.registerBean(SlowBuilds.class, () -> builds);
      service.register(SimmerAutoConfiguration.class);
      service.refresh();
      return run(service.getBean(Conversations.class));
    }
  }

  private Outcome run(Conversations service) throws InterruptedException {
    for (Trace trace : traces.values()) {
      chatOf(trace, service).events().subscribe(event -> show(event, trace));
    }
    // Sending waits for the store, so each user has a thread, as each would in a web server.
    for (Trace trace : traces.values()) {
      HostClock.system().executeLightly(() -> send(trace, service));
    }
    awaitAll(trace -> trace.untilNotice().isPresent());
    builds.endAll();
    Duration untilWoken = awaitAll(Trace::hasWoken);
    Thread.sleep(QUIET.toMillis());
    for (Trace trace : traces.values()) {
      for (ChatEvent event : chatOf(trace, service).history()) {
        if (event instanceof ChatEvent.Wake wake) {
          trace.keptInMemory(wake.text());
        }
      }
    }
    return outcome(untilWoken);
  }

  private static void send(Trace trace, Conversations service) {
    var unused = chatOf(trace, service).send(trace.name);
  }

  private static Chat chatOf(Trace trace, Conversations service) {
    return service.get(trace.name, "main");
  }

  private void show(ChatEvent event, Trace trace) {
    if (event instanceof ChatEvent.Wake wake) {
      trace.shownOnPage(wake.text());
    } else if (event instanceof ChatEvent.Failure) {
      failedTurns.incrementAndGet();
    }
  }

  /** Returns how long it waited. */
  private Duration awaitAll(Predicate<Trace> done) throws InterruptedException {
    long start = System.nanoTime();
    while (count(done) < traces.size() && System.nanoTime() - start < PATIENCE.toNanos()) {
      long running = builds.running();
      mostBlocked = Math.max(mostBlocked, running - count(one -> one.untilNotice().isPresent()));
      Thread.sleep(20);
    }
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private Outcome outcome(Duration untilWoken) {
    DoubleSummaryStatistics handOffs =
        traces.values().stream()
            .flatMap(trace -> trace.untilNotice().stream())
            .mapToDouble(ServiceLoad::seconds)
            .summaryStatistics();
    return new Outcome(
        mostBlocked,
        count(trace -> trace.isLate(lifetime)),
        count(Trace::isLost),
        count(Trace::isRepeated),
        failedTurns.get(),
        lifetime.toSeconds(),
        handOffs.getMin(),
        handOffs.getMax(),
        seconds(untilWoken),
        ManagementFactory.getThreadMXBean().getPeakThreadCount());
  }

  private long count(Predicate<Trace> which) {
    return traces.values().stream().filter(which).count();
  }

  private static double seconds(Duration time) {
    return time.toMillis() / 1e3;
  }
}
