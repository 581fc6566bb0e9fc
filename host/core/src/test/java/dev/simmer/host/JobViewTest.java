package dev.simmer.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.sdk.Progress;
import dev.simmer.sdk.ToolResult;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A person looks at jobs and steers them, and the model misses nothing because of it. */
class JobViewTest {
  @RegisterExtension final Rig rig = new Rig();

  private JobView onlyJob() {
    return Iterables.getOnlyElement(rig.session().jobs());
  }

  @Test
  void lookingAtAnEndedJobTakesNeitherItsWakeNorItsOutput() {
    rig.call("work", "seconds", 10, "after", "built", "background", true);
    try (Turn busy = rig.session().beginTurn()) {
      rig.advance(10);
      assertThat(onlyJob().output()).contains("built");
      assertThat(onlyJob().exitCode()).hasValue(0);
      var unused = onlyJob().follow(piece -> {});
      rig.advance(0);
    }
    rig.advance(0);

    assertThat(Iterables.getOnlyElement(rig.events()).text()).contains("built");
  }

  @Test
  void followerGetsEachPieceOnceMaskedAndCleaned() {
    rig.plugin(registry -> registry.maskSecret("hunter2-hunter2"));
    Call call =
        rig.call(
            "work",
            "seconds",
            10,
            "before",
            "\u001b[31mone\u001b[0m",
            "after",
            "two hunter2-hunter2");
    List<String> pieces = new CopyOnWriteArrayList<>();

    CompletableFuture<?> following = onlyJob().follow(pieces::add);
    rig.advance(1);
    assertThat(pieces).containsExactly("one\n");
    rig.advance(10);

    assertThat(following).isCompleted();
    assertThat(String.join("", pieces))
        .isEqualTo(rig.session().extensionContext().mask("one\ntwo hunter2-hunter2\n"));
    assertThat(Rig.result(call).text()).contains("one\ntwo");
  }

  @Test
  void failedJobSaysSoAndWhyWithoutItsSecret() {
    rig.plugin(registry -> registry.maskSecret("hunter2-hunter2"));
    rig.tool("broken", (arguments, job) -> ToolResult.error("No login with hunter2-hunter2."));
    rig.call("broken");
    rig.call("work", "seconds", 1);
    rig.advance(1);

    assertThat(rig.session().jobs())
        .filteredOn(JobView::failed)
        .extracting(JobView::output)
        .containsExactly("No login with [masked].");
  }

  @Test
  void cancelledFollowerGetsNoMore() {
    rig.call("work", "seconds", 10, "after", "late");
    List<String> pieces = new CopyOnWriteArrayList<>();

    onlyJob().follow(pieces::add).cancel(false);
    rig.advance(10);

    assertThat(pieces).isEmpty();
  }

  @Test
  void backgroundGivesTheCallerItsNoticeAtOnce() {
    Call call = rig.call("work", "seconds", 100);
    rig.advance(3);

    assertThat(onlyJob().handOff()).isTrue();
    rig.advance(0);

    assertThat(Rig.result(call).text()).contains("in the background as work_1");
    rig.advance(97);
    assertThat(rig.events()).hasSize(1);
    assertThat(onlyJob().handOff()).isFalse();
  }

  @Test
  void modelIsToldWhoStoppedAJobInTheBackground() {
    rig.call("work", "seconds", 100, "background", true);

    assertThat(onlyJob().stop("alice")).isTrue();
    rig.advance(0);

    assertThat(Iterables.getOnlyElement(rig.events()).text()).contains("killed by alice");
    assertThat(onlyJob().stop("bob")).isFalse();
  }

  @Test
  void modelIsToldWhoStoppedAJobInTheForeground() {
    Call call = rig.call("work", "seconds", 100);

    onlyJob().stop("alice");
    rig.advance(0);

    assertThat(Rig.result(call).text()).contains("killed by alice");
    assertThat(rig.wakes).isEmpty();
  }

  @Test
  void progressReachesTheCallerThePersonAndTheModel() {
    rig.tool(
        "build",
        (none, job) -> {
          job.progress(42, 100, "testing");
          job.sleep(Duration.ofHours(1));
          return ToolResult.of("");
        });
    List<Progress> heard = new CopyOnWriteArrayList<>();
    Instant start = rig.clock.instant();

    rig.session().newCall("build").onProgress(heard::add).start();
    rig.advance(270);

    assertThat(heard).containsExactly(Progress.of(42, 100).withMessage("testing"));
    assertThat(onlyJob().progress()).contains(heard.get(0));
    assertThat(onlyJob().startedAt()).isEqualTo(start);
    assertThat(rig.jobs("list").text()).contains("42 of 100: testing");
  }

  @Test
  void jobOnAnotherHostIsListedWithItsProgress() {
    rig.builder.store(InboxStore.inMemory());
    rig.tool(
        "build",
        (none, job) -> {
          job.handOff();
          job.sleep(Duration.ofSeconds(10));
          job.progress(1, 2, "linking");
          job.sleep(Duration.ofHours(1));
          return ToolResult.of("");
        });
    rig.open(rig.host().newSession().id("s"));
    rig.call("build");
    rig.advance(15);

    try (Host other = rig.builder.build()) {
      JobView job = Iterables.getOnlyElement(other.jobs("s"));

      assertThat(job.otherHost()).isPresent();
      assertThat(job.progress()).contains(Progress.of(1, 2).withMessage("linking"));
      assertThat(job.stop("alice")).isTrue();
    }
  }
}
