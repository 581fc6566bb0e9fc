package dev.simmer.host;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Deadlines hold when threads run out, when plugins are slow and when the host is suspended. */
class TimersTest {
  @RegisterExtension final Rig rig = new Rig();
  private volatile boolean refusing;
  private volatile Duration skipped = Duration.ZERO;

  @BeforeEach
  void useAClockThatCanRefuseThreadsAndSkipTime() {
    rig.builder.clock(
        new HostClock() {
          @Override
          public Duration now() {
            return rig.clock.now().plus(skipped);
          }

          @Override
          public Timer schedule(Duration delay, Runnable task) {
            return rig.clock.schedule(delay, task);
          }

          @Override
          public void execute(Runnable task) {
            if (refusing) {
              throw new OutOfMemoryError("unable to create native thread");
            }
            rig.clock.execute(task);
          }

          @Override
          public void await(CompletableFuture<?> signal) throws InterruptedException {
            rig.clock.await(signal);
          }
        });
  }

  @Test
  void parkedJobWaitsForAThreadInsteadOfFailing() {
    rig.tool("poll", (none, job) -> job.parkFor(Duration.ofSeconds(100)));
    rig.plugin(registry -> registry.addResumer("poll", (saved, job) -> ToolResult.of("ready")));
    Call poll = rig.call("poll");
    refusing = true;
    rig.advance(110);
    refusing = false;
    rig.advance(1);

    assertThat(Rig.result(poll).text()).isEqualTo("ready");
  }

  @Test
  void withNoThreadToBeHadHandOffsAndKillsHappenAndTheWakeFollows() {
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    rig.tool(
        "hog",
        (none, job) -> {
          job.attach(() -> stopped.complete(null));
          rig.clock.await(stopped);
          return ToolResult.of("");
        });
    Call hog = rig.call("hog");
    Call limited = rig.call("work", "seconds", 900, "timeout", 300);
    refusing = true;

    assertThat(Rig.result(rig.call("work", "seconds", 0)).text())
        .contains("cannot start another thread");
    assertThat(rig.secondsUntilResult(limited)).isEqualTo(270);
    hog.job().orElseThrow().stop();
    rig.advance(30);
    assertThat(stopped).isDone();
    assertThat(limited.job().orElseThrow().status()).isEqualTo(JobStatus.TIMED_OUT);

    refusing = false;
    rig.advance(1);
    assertThat(rig.events()).extracting(Event::jobId).containsExactly("work_2");
  }

  @Test
  void timeThatAHookTakesComesOutOfTheWait() {
    rig.plugin(
        registry ->
            registry.addHook(
                new ToolHook() {
                  @Override
                  public void check(ToolCall call) {
                    skipped = ofSeconds(20);
                  }
                }));
    rig.open(rig.host().newSession().callLimit(ofSeconds(50)));
    assertThat(rig.secondsUntilResult(rig.call("work", "seconds", 900))).isEqualTo(30);
  }

  @Test
  void afterASuspensionWorkThatHadEndedIsNotCalledTimedOut() {
    Call ended = rig.call("work", "seconds", 10.1, "timeout", 10);
    Call silent = rig.call("work", "seconds", 10.1, "silence", 10);
    Call stuck = rig.call("work", "seconds", 900, "timeout", 10);
    skipped = ofSeconds(60);
    rig.advance(11);
    assertThat(List.of(ended, silent, stuck))
        .map(call -> Rig.result(call).details().get("status"))
        .containsExactly("exited", "exited", "timed_out");
  }

  @Test
  void slowResolverHoldsUpNoOtherSessionAndNoReload() throws Exception {
    CompletableFuture<Void> asked = new CompletableFuture<>();
    CompletableFuture<OptionalInt> answer = new CompletableFuture<>();
    rig.builder.lifetimeResolver(
        request -> {
          asked.complete(null);
          return answer.join();
        });
    Session.Builder slow = rig.host().newSession().model(Rig.FIVE_MINUTES);
    CompletableFuture<Session> opened = CompletableFuture.supplyAsync(slow::open);
    asked.get();

    try {
      Assertions.assertTimeoutPreemptively(
          ofMinutes(1),
          () -> {
            rig.host().newSession().open();
            rig.host().reload();
          });
    } finally {
      answer.complete(OptionalInt.of(100));
    }
    assertThat(opened.get().cacheLifetime().safeWaitSeconds()).hasValue(70);
  }

  @Test
  void briefCallsAreCapped() {
    rig.call("work", "seconds", 900, "background", true);
    for (int i = 0; i < 256; i++) {
      rig.session().call("jobs", Map.of("action", "wait"));
    }
    assertThat(rig.jobs("list").text()).contains("256 reads and waits").hasLineCount(1);
  }
}
