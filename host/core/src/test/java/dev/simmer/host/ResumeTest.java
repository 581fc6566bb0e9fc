package dev.simmer.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job with a checkpoint moves to the session's next holder. The hosts share one clock. */
class ResumeTest {
  @RegisterExtension final Rig rig = new Rig();
  private final InboxStore store = InboxStore.inMemory();
  private final List<Host> hosts = new ArrayList<>();
  private final List<String> steps = new CopyOnWriteArrayList<>();
  private final BlockingQueue<Approval> asked = new LinkedBlockingQueue<>();
  private Session session;

  record Build(String name, @Nullable Boolean ask) {}

  /** Follows a remote build that ends at 1,000 s on the clock, having printed a line at 500 s. */
  private ToolResult follow(Map<String, String> saved, Job job) throws InterruptedException {
    steps.add("follow " + saved.get("build"));
    try {
      job.sleep(Duration.ofSeconds(500).minus(rig.clock.now()));
      job.println("tests started");
      job.sleep(Duration.ofSeconds(1000).minus(rig.clock.now()));
    } catch (InterruptedException e) {
      steps.add(job.isStopping() ? "cancel" : "let go");
      throw e;
    }
    return ToolResult.of("passed");
  }

  private void startHost(int timeout, Tool<Map<String, String>> resumer) {
    openHost(timeout, resumer);
    rig.advance(0);
  }

  private void openHost(int timeout, Tool<Map<String, String>> resumer) {
    ToolPlugin plugin =
        registry -> {
          registry.addTool(
              ToolSpec.builder("build", "Builds.", Build.class)
                  .timing(build -> Timing.standard().killAfter(Duration.ofSeconds(timeout)))
                  .build(),
              (build, job) -> {
                steps.add("start " + build.name());
                job.checkpoint(Map.of("build", build.name()));
                return follow(Map.of("build", build.name()), job);
              });
          if (resumer != null) {
            registry.addResumer("build", resumer);
          }
          registry.addHook(
              new ToolHook() {
                @Override
                public Optional<String> question(ToolCall call) {
                  return Optional.of("Build?")
                      .filter(question -> call.arguments().containsKey("ask"));
                }
              });
        };
    Host host =
        Host.builder()
            .clock(rig.clock)
            .store(store)
            .configuration(rig.configuration.build())
            .plugin(plugin)
            .build();
    hosts.add(host);
    session = rig.open(host.newSession().id("s").model(Rig.FIVE_MINUTES).onApproval(asked::add));
  }

  private void handOffABuild(int timeout) {
    startHost(timeout, this::follow);
    rig.call("build", "name", "b7");
    rig.advance(300);
  }

  private void retireHost() {
    session.release();
    Iterables.getLast(hosts).close();
    rig.advance(0);
  }

  private Event onlyEvent() {
    return Iterables.getOnlyElement(rig.events());
  }

  @AfterEach
  void close() {
    hosts.forEach(Host::close);
    rig.advance(0);
    assertThat(rig.clock.untilNextTimer()).isEmpty();
    assertThat(store.find(JobQuery.latest(1).unended())).isEmpty();
  }

  @Test
  void resumingIsNotCountedAsAHandOff() {
    handOffABuild(2000);
    assertThat(session.ledger().handOffs()).isEqualTo(1);
    retireHost();

    startHost(2000, this::follow);

    assertThat(steps).containsExactly("start b7", "follow b7", "let go", "follow b7");
    assertThat(session.ledger().handOffs()).isZero();
  }

  @RepeatedTest(20)
  void sessionThatClosesAtOnceStillHasTheResumerCancelTheWork() {
    handOffABuild(2000);
    retireHost();

    openHost(2000, this::follow);
    session.close();

    assertThat(steps).endsWith("let go", "follow b7", "cancel");
  }

  @Test
  void jobMovesTwiceUnderOneIdAndEndsOnce() {
    handOffABuild(2000);
    for (int move = 0; move < 2; move++) {
      retireHost();
      rig.advance(10);
      startHost(2000, this::follow);
    }
    assertThat(rig.jobs("list").text()).contains("build_1", "running");
    rig.advance(1000);

    assertThat(steps)
        .containsExactly("start b7", "follow b7", "let go", "follow b7", "let go", "follow b7");
    assertThat(onlyEvent().id()).isEqualTo("build_1:ended");
    assertThat(onlyEvent().text()).contains("passed", "Some of its output may be missing");
  }

  @Test
  void holderResumesAJobWhoseHostClosesLater() {
    handOffABuild(2000);
    session.release();
    startHost(2000, this::follow);
    assertThat(steps).hasSize(2);

    hosts.get(0).close();
    rig.advance(1000);

    assertThat(steps).containsExactly("start b7", "follow b7", "let go", "follow b7");
    assertThat(onlyEvent().payload()).containsEntry("status", "exited");
  }

  @Test
  void killDeadlineIsTheFirstHosts() {
    handOffABuild(600);
    retireHost();
    rig.advance(100);
    startHost(2000, this::follow);

    rig.advance(199);
    assertThat(rig.wakes).isEmpty();
    rig.advance(1);

    assertThat(onlyEvent().text()).contains("timed out after 600 s");
    assertThat(steps).endsWith("cancel");
  }

  @Test
  void workThatEndedWhileNobodyHeldItGivesItsTrueResultEvenPastTheDeadline() {
    handOffABuild(1100);
    retireHost();
    rig.advance(5000);

    startHost(1100, this::follow);

    assertThat(onlyEvent().payload()).containsEntry("status", "exited");
  }

  @Test
  void missingResumerGivesLostWithTheReason() {
    handOffABuild(2000);
    retireHost();

    startHost(2000, null);

    assertThat(onlyEvent().payload()).containsEntry("status", "lost");
    assertThat(onlyEvent().text()).contains("No plugin here has a resumer for build.");
  }

  @Test
  void resumerThatThrowsGivesLostWithTheReason() {
    handOffABuild(2000);
    retireHost();

    startHost(
        2000,
        (saved, job) -> {
          throw new IOException("the server has no build b7");
        });

    assertThat(onlyEvent().payload()).containsEntry("status", "lost");
    assertThat(onlyEvent().text()).contains("the server has no build b7");
  }

  @Test
  void closingASessionStillKills() {
    handOffABuild(2000);
    session.close();

    startHost(2000, this::follow);

    assertThat(steps).endsWith("cancel");
    assertThat(onlyEvent().payload()).containsEntry("status", "killed");
  }

  @Test
  void drainDoesNotWaitForAJobThatCanMove() throws Exception {
    handOffABuild(2000);

    assertThat(hosts.get(0).drain(Duration.ofHours(1))).isTrue();

    hosts.get(0).close();
    startHost(2000, this::follow);
    rig.advance(700);
    assertThat(onlyEvent().text()).contains("passed");
  }

  @Test
  void watchComesBack() {
    handOffABuild(2000);
    rig.jobs("watch", "ids", "build_1", "pattern", "tests started");
    retireHost();
    startHost(2000, this::follow);

    rig.advance(201);

    assertThat(onlyEvent().text()).contains("tests started");
    assertThat(onlyEvent().id()).isNotEqualTo("build_1:ended");
  }

  @Test
  void pendingApprovalComesBackAndTheFirstAnswerCounts() {
    startHost(2000, this::follow);
    rig.call("build", "name", "b7", "ask", true);
    rig.advance(300);
    Approval first = asked.remove();
    retireHost();

    startHost(2000, this::follow);
    Approval second = asked.remove();
    assertThat(second.text()).isEqualTo(first.text());
    assertThat(second.jobId()).isEqualTo("build_1");
    assertThat(first.approve("alice")).isTrue();
    assertThat(second.refuse("bob", "")).isFalse();
    rig.advance(700);

    assertThat(steps).containsExactly("start b7", "follow b7");
    assertThat(onlyEvent().text()).contains("passed");
  }

  @Test
  void pendingApprovalKeepsItsExpiry() {
    startHost(2000, this::follow);
    rig.call("build", "name", "b7", "ask", true);
    rig.advance(3000);
    retireHost();
    startHost(2000, this::follow);

    rig.advance(600);

    assertThat(onlyEvent().text()).contains("approval.timeoutSeconds");
    assertThat(steps).isEmpty();
  }

  @Test
  void approvedJobIsResumedAndNotAskedForAgain() {
    startHost(2000, this::follow);
    rig.call("build", "name", "b7", "ask", true);
    rig.advance(300);
    asked.remove().approve("alice");
    rig.advance(0);
    retireHost();

    startHost(2000, this::follow);

    assertThat(asked).isEmpty();
    assertThat(steps).containsExactly("start b7", "follow b7", "let go", "follow b7");
  }
}
