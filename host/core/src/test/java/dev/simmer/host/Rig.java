package dev.simmer.host;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.time.ManualClock;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.Param;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.sdk.ToolSpec.Trait;
import dev.simmer.ttl.CacheRetention;
import dev.simmer.ttl.Model;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A real host on a manual clock, with a tool that does as it is told. Checks invariants at the end.
 */
final class Rig implements AfterEachCallback {
  /** Prints {@code before}, sleeps, prints {@code after} and exits. */
  record Work(
      double seconds,
      @Nullable String before,
      @Nullable String after,
      @Nullable Integer code,
      @Nullable Integer timeout,
      @Nullable Integer silence,
      @Param(name = "wait") @Nullable Integer patience,
      @Nullable Boolean background) {}

  record NoArguments() {}

  static final Model FIVE_MINUTES =
      Model.of("anthropic", "claude-sonnet-4-5").toBuilder()
          .retention(CacheRetention.SHORT)
          .build();
  static final Model ONE_HOUR = FIVE_MINUTES.toBuilder().retention(CacheRetention.LONG).build();
  static final Model UNCACHED = Model.of("google", "gemini-2.5-pro");

  final ManualClock clock = new ManualClock();
  final Configuration.Builder configuration =
      Configuration.builder().environment(Map.of()).managedFile(Path.of("target", "no-such-file"));
  final Host.Builder builder = Host.builder().clock(clock);
  final List<EventBatch> wakes = new CopyOnWriteArrayList<>();
  final List<String> heard = new CopyOnWriteArrayList<>();

  private final List<ToolPlugin> plugins = new ArrayList<>();
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private Host host;
  private Session session;

  Rig set(String key, Object value) {
    configuration.set(key, value);
    return this;
  }

  Rig plugin(ToolPlugin plugin) {
    plugins.add(plugin);
    return this;
  }

  Rig tool(String name, Tool<NoArguments> tool) {
    return plugin(registry -> registry.addTool(ToolSpec.of(name, name, NoArguments.class), tool));
  }

  Host host() {
    if (host == null) {
      host = builder.configuration(configuration.build()).plugin(this::register).build();
    }
    return host;
  }

  /** The main session: a five-minute cache, and wakes that are recorded. */
  Session session() {
    return session != null ? session : open(host().newSession().model(FIVE_MINUTES));
  }

  Session open(Session.Builder options) {
    session = options.open();
    session.onWake(wakes::add);
    return session;
  }

  Call call(String tool, Object... namesAndValues) {
    return call(session(), tool, namesAndValues);
  }

  Call call(Session in, String tool, Object... namesAndValues) {
    Map<String, Object> arguments = new HashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      arguments.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    Call call = in.call(tool, arguments);
    calls.add(call);
    advance(0);
    return call;
  }

  ToolResult jobs(String action, Object... namesAndValues) {
    return result(jobsCall(action, namesAndValues));
  }

  Call jobsCall(String action, Object... namesAndValues) {
    Object[] more = {"action", action};
    return call("jobs", ObjectArrays.concat(more, namesAndValues, Object.class));
  }

  void advance(double seconds) {
    clock.advance(Duration.ofMillis(Math.round(seconds * 1000)));
  }

  /** Advances until the call has a result, and returns how many seconds that took. */
  double secondsUntilResult(Call call) {
    Duration start = clock.now();
    while (!call.result().isDone()) {
      clock.advance(clock.untilNextTimer().orElseThrow());
    }
    return clock.now().minus(start).toMillis() / 1000.0;
  }

  static ToolResult result(Call call) {
    assertThat(call.result()).as("the call's result").isDone();
    return call.result().join();
  }

  List<Event> events() {
    return wakes.stream().flatMap(batch -> batch.events().stream()).toList();
  }

  @Override
  public void afterEach(ExtensionContext unused) {
    close();
  }

  void close() {
    if (host == null) {
      return;
    }
    host.close();
    advance(0);
    assertThat(calls).allSatisfy(call -> assertThat(call.result()).isDone());
    assertThat(host.runningJobs()).isZero();
    assertThat(clock.untilNextTimer()).as("timers left").isEmpty();
    assertThat(count("ending") + count("hand-over")).as("endings").isEqualTo(count("call"));
  }

  private long count(String step) {
    return heard.stream().filter(entry -> entry.startsWith(step + " ")).count();
  }

  private void register(Registry registry) {
    registry.addTool(
        ToolSpec.builder("work", "Works.", Work.class)
            .timing(Rig::timing)
            .command("before")
            .traits(Trait.RUNS_PROCESSES)
            .build(),
        Rig::work);
    registry.addTool(
        ToolSpec.builder("block", "Blocks.", Work.class)
            .timing(Rig::timing)
            .traits(Trait.BLOCKING)
            .build(),
        Rig::work);
    registry.addListener(
        new SessionListener() {
          @Override
          public void onCall(ToolCall call) {
            heard.add("call " + call.tool());
          }

          @Override
          public void onRefusal(Outcome outcome) {
            heard.add("refusal " + outcome.call().tool());
          }

          @Override
          public void onHandOff(Outcome outcome) {
            heard.add("hand-off " + outcome.jobId().orElseThrow());
          }

          @Override
          public void onEnding(Outcome outcome) {
            heard.add("ending " + outcome.status().orElseThrow());
          }

          @Override
          public void onHandOver(Outcome outcome) {
            heard.add("hand-over " + outcome.jobId().orElseThrow());
          }
        });
    plugins.forEach(plugin -> plugin.register(registry));
  }

  private static Timing timing(Work work) {
    Timing timing = Timing.standard();
    if (work.timeout() != null) {
      timing = timing.killAfter(ofSeconds(work.timeout()));
    }
    if (work.silence() != null) {
      timing = timing.killAfterSilence(ofSeconds(work.silence()));
    }
    return work.patience() == null ? timing : timing.waitAtMost(ofSeconds(work.patience()));
  }

  private static ToolResult work(Work work, Job job) throws InterruptedException {
    if (work.before() != null) {
      job.println(work.before());
    }
    if (Boolean.TRUE.equals(work.background())) {
      job.handOff();
    }
    if (work.seconds() > 0) {
      job.sleep(Duration.ofMillis(Math.round(work.seconds() * 1000)));
    }
    if (work.after() != null) {
      job.println(work.after());
    }
    return ToolResult.of("").withExitCode(work.code() == null ? 0 : work.code());
  }
}
