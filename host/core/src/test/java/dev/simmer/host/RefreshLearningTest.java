package dev.simmer.host;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.MemoryStore;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the built-in policy makes of earlier jobs. It can afford 11 refreshes for each. */
class RefreshLearningTest extends WarmSessionTestBase {
  private static final int HOURS = 9000;
  private static final int BUILD = 1200;

  record Run(String command, int seconds, @Nullable Integer timeout, @Nullable Integer steps) {}

  private int runs;

  @BeforeEach
  void addTool() {
    rig.plugin(RefreshLearningTest::register);
  }

  @Test
  void jobsOfHoursTeachItToStopAndBuildsToStartAgain() {
    assertThat(refreshesFor("task", HOURS)).isEqualTo(11);
    repeat(5, "task", HOURS);
    assertThat(refreshesFor("another", HOURS)).isZero();

    repeat(20, "task", BUILD);
    assertThat(refreshesFor("task", BUILD)).isEqualTo(4);
  }

  @Test
  void eachSubcommandHasAHistoryOfItsOwn() {
    repeat(4, "make test", BUILD);
    repeat(8, "make world", HOURS);

    assertThat(refreshesFor("cd app && CI=1 /usr/bin/make -s test", BUILD)).isEqualTo(4);
    assertThat(refreshesFor("make world", HOURS)).isZero();
  }

  @Test
  void jobThatHasOutlastedItsLikeIsGivenUp() {
    repeat(8, "task", HOURS);
    repeat(8, "task", 400);

    assertThat(refreshesFor("task", HOURS)).isBetween(1, 2);
  }

  @Test
  void timeoutThatIsNearMakesALongJobWorthWaitingFor() {
    repeat(8, "task", HOURS);

    assertThat(refreshesFor("task", HOURS, "timeout", BUILD)).isEqualTo(4);
  }

  @Test
  void progressComesBeforeHistory() {
    assertThat(refreshesFor("task", HOURS, "steps", 100)).isZero();
    repeat(8, "task", HOURS);
    assertThat(refreshesFor("task", BUILD, "steps", 100)).isEqualTo(4);
  }

  @Test
  void jobThatIsALittleOverdueIsStillWaitedFor() {
    repeat(8, "task", HOURS);
    refreshes.clear();
    begin();
    rig.call("foreseen", "seconds", BUILD + 270, "expect", BUILD);
    rig.advance(HOURS);

    assertThat(refreshes).hasSize(5);
  }

  @Test
  void jobsThatAreStoppedAfterHoursCountAsLong() {
    for (int i = 0; i < 6; i++) {
      begin();
      Call server = rig.call("run", "command", "serve " + i, "seconds", 100 * HOURS);
      rig.advance(HOURS);
      server.job().orElseThrow().stop();
    }

    assertThat(refreshesFor("serve", HOURS)).isZero();
  }

  @Test
  void quickJobsFadeNothing() {
    repeat(8, "task", HOURS);
    repeat(100, "task", 5);

    assertThat(refreshesFor("task", HOURS)).isZero();
  }

  @Test
  void aPersonsAnswerIsAKindOfItsOwn() {
    repeat(8, "task", HOURS);
    for (int i = 0; i < 4; i++) {
      answerAfter(BUILD);
    }

    assertThat(answerAfter(BUILD)).isEqualTo(3);
    assertThat(refreshesFor("task", HOURS)).isZero();
  }

  @Test
  void oneUsersCommandsAreNotTakenForAnothers() {
    openFor("ada");
    repeat(4, "make test", BUILD);
    repeat(20, "train", HOURS);
    assertThat(refreshesFor("make test", BUILD)).isEqualTo(4);

    openFor("bob");
    assertThat(refreshesFor("make test", BUILD)).isZero();
  }

  @Test
  void whatOneHostHasLearnedHoldsOnAnotherOfItsStore() {
    MemoryStore store = new MemoryStore(rig.clock);
    rig.builder.store(store);
    repeat(5, "task", HOURS);

    assertThat(refreshesOnAnotherHost(store.anotherHost("next"))).isZero();
    assertThat(refreshesOnAnotherHost(new MemoryStore(rig.clock))).isEqualTo(11);
  }

  @Test
  void aQuickCallMakesNoQuery() {
    FaultyStore faulty = new FaultyStore(rig.clock);
    rig.builder.store(faulty.store);
    begin();
    rig.advance(0);
    faulty.operations.clear();

    rig.secondsUntilResult(rig.call("work", "seconds", 20));

    assertThat(faulty.operations).isEmpty();
  }

  @Test
  void runsAreKeptUntilTheStoreCanTakeThem() {
    FaultyStore faulty = new FaultyStore(rig.clock);
    rig.builder.store(faulty.store);
    faulty.fail(new StoreException("down"), "counters");
    repeat(5, "task", HOURS);
    assertThat(refreshesFor("task", HOURS)).isZero();
    assertThat(faulty.memory.counters(10)).isEmpty();

    faulty.recover();
    refreshesFor("task", BUILD);

    assertThat(refreshesOnAnotherHost(faulty.memory.anotherHost("next"))).isZero();
  }

  @Test
  void aStoreThatHangsDelaysARefreshByASecond() {
    FaultyStore faulty = new FaultyStore(rig.clock);
    rig.builder.store(faulty.store);
    beginWithJob(400);
    rig.advance(1);
    faulty.hang();
    rig.advance(290);
    faulty.recover();

    assertThat(refreshes).containsExactly(271L);
  }

  private long refreshesOnAnotherHost(InboxStore store) {
    Host.Builder builder = Host.builder().clock(rig.clock).store(store);
    try (Host host = builder.plugin(RefreshLearningTest::register).build()) {
      Session session = host.newSession().model(Rig.FIVE_MINUTES).open();
      session.onWake(events -> {});
      session.keepWarm(() -> HIT);
      session.requestStarted().finished(WRITE);
      session.call("run", Map.of("command", "task --new", "seconds", HOURS));
      rig.advance(HOURS);
      return session.ledger().refreshes();
    }
  }

  private void openFor(String user) {
    rig.open(rig.host().newSession().model(Rig.FIVE_MINUTES).attribute(Attribute.USER, user));
  }

  private int answerAfter(int seconds) {
    refreshes.clear();
    rig.session().onApproval(approval -> {});
    begin();
    rig.call("run", "command", "deploy " + runs++, "seconds", 0);
    rig.advance(270);
    begin(HIT);
    rig.advance(seconds - 270);
    rig.session().approvals().get(0).approve("ada");
    rig.advance(400);
    return refreshes.size();
  }

  private void repeat(int times, String command, int seconds) {
    for (int i = 0; i < times; i++) {
      refreshesFor(command, seconds);
    }
  }

  /** Runs the command with an argument that it has not had before. */
  private int refreshesFor(String command, int seconds, Object... more) {
    refreshes.clear();
    begin();
    Object[] arguments = {"command", command + " --id " + runs++, "seconds", seconds};
    rig.call("run", ObjectArrays.concat(arguments, more, Object.class));
    rig.advance(seconds + 400);
    return refreshes.size();
  }

  private static void register(Registry registry) {
    registry.addTool(
        ToolSpec.builder("run", "Runs in the background.", Run.class)
            .command("command")
            .timing(
                run ->
                    run.timeout() == null
                        ? Timing.standard()
                        : Timing.standard().killAfter(ofSeconds(run.timeout())))
            .build(),
        (run, job) -> {
          job.handOff();
          int steps = run.steps() == null ? 1 : run.steps();
          for (int done = 1; done <= steps; done++) {
            job.sleep(Duration.ofSeconds(run.seconds()).dividedBy(steps));
            job.progress(done, steps, "");
          }
          return ToolResult.of("");
        });
    registry.addHook(
        new ToolHook() {
          @Override
          public Optional<String> question(ToolCall call) {
            return call.commands().stream().filter(each -> each.startsWith("deploy")).findAny();
          }
        });
  }
}
