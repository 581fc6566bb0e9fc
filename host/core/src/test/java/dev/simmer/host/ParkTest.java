package dev.simmer.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.simmer.host.Cluster.Node;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolResult;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A parked job holds no thread, and to the model is like any other. */
class ParkTest {
  @RegisterExtension final Cluster cluster = new Cluster();

  private final List<String> tokens = new CopyOnWriteArrayList<>();
  private final List<String> looks = new CopyOnWriteArrayList<>();

  @BeforeEach
  void addTools() {
    cluster.tool(
        "ci",
        (task, job) -> {
          tokens.add(job.callback().token());
          job.sleep(Duration.ofSeconds(5));
          return job.park();
        });
    cluster.tool("poll", (task, job) -> job.parkFor(Duration.ofSeconds(200)));
    cluster.resumer(
        "poll",
        (saved, job) -> {
          looks.add(job.isStopping() ? "cancel" : "look at " + cluster.clock.now().toSeconds());
          return looks.size() < 3 ? job.parkFor(Duration.ofSeconds(200)) : ToolResult.of("ready");
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void callbackWithinTheWaitIsTheCallsOwnResult(boolean stored) {
    Node node = stored ? cluster.start("a") : cluster.startWithoutAStore();
    Call call = cluster.call(cluster.open(node), "ci", false);
    cluster.advance(100);
    assertThat(node.jobs().find(JobQuery.latest(9)))
        .extracting(JobView::state)
        .containsExactly(JobState.PARKED);

    assertThat(node.jobs().complete(tokens.get(0), "passed")).isEqualTo(Completion.ACCEPTED);
    assertThat(node.jobs().complete(tokens.get(0), "failed")).isEqualTo(Completion.REPEATED);
    cluster.advance(0);

    assertThat(Rig.result(call).text()).isEqualTo("passed");
    assertThat(node.jobs().complete(tokens.get(0), "failed")).isEqualTo(Completion.REPEATED);
    assertThat(node.jobs().complete("guess", "passed")).isEqualTo(Completion.UNKNOWN);
    assertThat(cluster.events).isEmpty();
  }

  @Test
  void everyHostSeesUntilWhenAJobIsParkedAndWhatItsRefreshesHaveCost() {
    cluster.tool(
        "nap",
        (task, job) -> {
          job.handOff();
          return job.parkFor(Duration.ofSeconds(2000));
        });
    cluster.resumer("nap", (saved, job) -> ToolResult.of(""));
    Node a = cluster.start("a");
    Node b = cluster.start("b");
    Session session = cluster.open(a);
    session.keepWarm(() -> WarmSessionTestBase.HIT);
    session.requestStarted().finished(WarmSessionTestBase.WRITE);
    Instant until = cluster.clock.instant().plusSeconds(2000);
    cluster.call(session, "nap", false);
    cluster.advance(600);
    double cost = session.ledger().refreshCost();
    assertThat(cost).isPositive();
    Consumer<Node> seesIt =
        node ->
            assertThat(node.jobs().find(JobQuery.latest(9)))
                .extracting(JobView::parkedUntil, JobView::refreshCost)
                .containsExactly(tuple(Optional.of(until), cost));

    List.of(a, b).forEach(seesIt);
    cluster.cutOff(a);
    cluster.open(b);
    seesIt.accept(b);
  }

  @Test
  void callbackThatComesBeforeTheParkIsKept() {
    Call call = cluster.call(cluster.open(cluster.start("a")), "ci", false);

    cluster.start("b").jobs().complete(tokens.get(0), "passed, says " + tokens.get(0));
    cluster.advance(5);

    assertThat(Rig.result(call).text()).isEqualTo("passed, says [masked]");
    assertThat(Rows.in(cluster.store).toString()).doesNotContain(tokens.get(0));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100, 300})
  void agentIsWokenOnceThoughEveryHostDiedBeforeTheCallback(int diesAt) {
    Node a = cluster.start("a");
    cluster.call(cluster.open(a), "ci", false);
    cluster.advance(diesAt);
    cluster.cutOff(a);
    Node b = cluster.start("b");
    cluster.openOnMail(b);
    cluster.advance(5000);

    b.jobs().complete(tokens.get(0), "passed");
    cluster.advance(0);

    assertThat(cluster.onlyEvent().text()).contains("passed");
  }

  @Test
  void releasedSessionLeavesMemoryAndComesBackForTheTimeout() {
    cluster.timing = Timing.standard().killAfter(Duration.ofSeconds(1000));
    Node a = cluster.start("a");
    Session session = cluster.open(a);
    cluster.openOnMail(a);
    cluster.call(session, "ci", false);
    cluster.advance(300);

    session.release();
    cluster.advance(699);
    assertThat(a.host().counts())
        .hasToString("sessions=0, runningJobs=0, backgroundJobs=0, pendingApprovals=0");
    cluster.advance(5);

    assertThat(cluster.onlyEvent().text()).contains("timed out after 1000 s");
    assertThat(a.jobs().complete(tokens.get(0), "passed")).isEqualTo(Completion.TOO_LATE);
  }

  @Test
  void toolLooksAgainOnTimeOnWhicheverHostIsThere() {
    Node a = cluster.start("a");
    cluster.call(cluster.open(a), "poll", false);
    cluster.advance(300);
    cluster.cutOff(a);
    a.host().close();
    looks.remove("cancel");
    cluster.openOnMail(cluster.start("b"));

    cluster.advance(1000);

    assertThat(looks).containsExactly("look at 200", "look at 400", "look at 600");
    assertThat(cluster.onlyEvent().text()).contains("ready");
  }

  @Test
  void stopRunsTheResumerSoThatItCanCancelTheRemoteWork() {
    Node a = cluster.start("a");
    Call call = cluster.call(cluster.open(a), "poll", false);

    a.jobs().stop(new JobRef("s", "poll_1"), "bob");
    cluster.advance(0);

    assertThat(looks).containsExactly("cancel");
    assertThat(Rig.result(call).text()).contains("killed by bob");
  }

  @Test
  void parkedJobsHaveALimitOfTheirOwn() {
    cluster.configuration.set("limits.sessionJobs", 1).set("limits.parkedJobs", 2);
    Session session = cluster.open(cluster.start("a"));
    List<Call> parked =
        List.of(cluster.call(session, "poll", false), cluster.call(session, "poll", true));

    assertThat(Rig.result(cluster.call(session, "poll", false)).text())
        .contains("limits.parkedJobs");
    assertThat(parked).noneMatch(call -> call.result().isDone());
  }

  @Test
  void tokenReachesNeitherTheModelNorTheLogNorACheckpoint() throws IOException {
    cluster.configuration.set("callbacks.url", "https://agent.invalid/callbacks/");
    cluster.tool(
        "careless",
        (task, job) -> {
          String url = job.callback().url();
          job.println("calling " + url);
          job.describe(url);
          assertThatThrownBy(() -> job.checkpoint(Map.of("url", url)))
              .hasMessageContaining("token");
          throw new IOException("refused " + url);
        });

    Call call = cluster.call(cluster.open(cluster.start("a")), "careless", false);

    assertThat(Rig.result(call).text())
        .contains(
            "calling https://agent.invalid/callbacks/[masked]",
            "refused https://agent.invalid/callbacks/[masked]");
    assertThat(
            new String(call.job().orElseThrow().rawStdout(0).readAllBytes(), UTF_8)
                + Rows.in(cluster.store))
        .contains("calling")
        .doesNotContain("simmer_cb_");
  }

  @Test
  void sessionIsKeptWarmForAParkedJobAndIsThenIdle() {
    Session session = cluster.open(cluster.start("a"));
    Usage usage = Usage.of(10, 0).withCache(100_000, 0);
    session.keepWarm(() -> usage);
    cluster.call(session, "ci", false);
    cluster.advance(270);
    session.requestStarted().finished(usage);

    cluster.advance(600);
    assertThat(session.ledger().refreshes()).isEqualTo(2);
    assertThat(session.isIdle()).isFalse();
    cluster.advance(4000);
    assertThat(session.isIdle()).isTrue();
  }

  @Test
  void callbackWaitsForASlowStoreEvenAsTheNoticeGoesOut() {
    cluster.tool(
        "late",
        (task, job) -> {
          job.handOff();
          tokens.add(job.callback().token());
          return job.park();
        });
    Node a = cluster.start("a");
    Session session = cluster.open(a);
    session.control().limitCalls(Duration.ofSeconds(1));
    a.faulty().hang();

    cluster.call(session, "late", false);
    cluster.advance(2);
    a.faulty().recover();
    cluster.advance(0);

    assertThat(tokens).hasSize(1);
  }
}
