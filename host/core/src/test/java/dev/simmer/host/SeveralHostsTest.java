package dev.simmer.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.Cluster.Node;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.inbox.MemoryStore;
import dev.simmer.host.inbox.PendingEvent;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolResult;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job's row is its truth, so any host can reach the job, and only one runs it. */
class SeveralHostsTest {
  private static final JobRef WORK = new JobRef("s", "work_1");

  @RegisterExtension final Cluster cluster = new Cluster();

  private final List<String> typed = new CopyOnWriteArrayList<>();

  @BeforeEach
  void addTools() {
    cluster.tool(
        "work",
        (task, job) -> {
          job.println("begun");
          job.sleep(Duration.ofSeconds(500));
          job.println("half");
          job.sleep(Duration.ofSeconds(500));
          return ToolResult.of("done");
        });
    cluster.tool(
        "build",
        (task, job) -> {
          job.checkpoint(Map.of());
          job.sleep(Duration.ofSeconds(1000));
          return ToolResult.of("built");
        });
    cluster.resumer(
        "build",
        (saved, job) -> {
          job.sleep(Duration.ofSeconds(100));
          return ToolResult.of("built elsewhere");
        });
  }

  private List<String> starts() {
    return cluster.heard.stream().filter(line -> line.contains(" starts ")).toList();
  }

  @Test
  void ofTwoApprovalsOnTwoHostsOneCounts() {
    Node a = cluster.start("a");
    cluster.call(cluster.open(a), "work", true);
    Approval there = cluster.start("b").jobs().get(WORK).orElseThrow().approval().orElseThrow();
    CompletableFuture<Boolean> decision = there.decision();

    assertThat(there.approve("bob")).isTrue();
    assertThat(cluster.asked.get(0).approve("alice")).isFalse();
    cluster.advance(0);

    assertThat(cluster.heard).containsExactly("a approved true by bob", "a starts work_1");
    assertThat(decision).isCompletedWithValue(true);
  }

  @Test
  void approvedCallWaitsForItsWriteAndSoRunsOnceThoughItsHostIsReplaced() {
    Node a = cluster.start("a");
    cluster.call(cluster.open(a), "work", true);
    cluster.advance(300);
    a.faulty().fail(new StoreException("The row is locked."), "write");
    assertThat(a.jobs().approve(WORK, "alice")).isTrue();
    cluster.advance(7);
    assertThat(starts()).isEmpty();

    cluster.cutOff(a);
    Node b = cluster.start("b");
    cluster.open(b);
    assertThat(b.jobs().approve(WORK, "bob")).isTrue();
    cluster.reconnect(a);
    cluster.advance(1000);

    assertThat(starts()).containsExactly("b starts work_1");
    assertThat(cluster.onlyEvent().text()).contains("done");
  }

  @Test
  void questionAndCheckpointSurviveAHostThatDiesBeforeTheHandOff() {
    Node a = cluster.start("a");
    Session session = cluster.open(a);
    cluster.call(session, "work", true);
    cluster.call(session, "build", false);
    cluster.advance(3);
    cluster.cutOff(a);

    Node b = cluster.start("b");
    cluster.open(b);
    assertThat(b.jobs().refuse(WORK, "bob", "not today")).isTrue();
    cluster.advance(100);

    assertThat(cluster.events)
        .extracting(Event::text)
        .satisfiesExactly(
            text -> assertThat(text).contains("refused by bob: not today"),
            text -> assertThat(text).contains("built elsewhere"));
  }

  @Test
  void answerToAJobThatNoHostHasOpensItsSession() throws InterruptedException {
    Node a = cluster.start("a");
    cluster.call(cluster.open(a), "work", true);
    a.host().drain(Duration.ofSeconds(25));
    a.host().close();
    Node b = cluster.start("b");
    cluster.openOnMail(b);
    assertThat(b.host().counts().sessions()).isZero();

    JobQuery waiting = JobQuery.latest(9).ofUser("ada").inState(JobState.AWAITING_APPROVAL);
    assertThat(b.jobs().find(waiting)).extracting(JobView::ref).containsExactly(WORK);
    assertThat(b.jobs().approve(WORK, " Ada")).as("her own call").isFalse();
    assertThat(b.jobs().approve(WORK, "bob")).isTrue();
    cluster.advance(0);

    assertThat(cluster.heard)
        .containsExactly("a hands over", "b approved true by bob", "b starts work_1");
    assertThat(cluster.asked).hasSize(1);
    assertThat(cluster.announced).containsExactly("work_1 Sure?\nwork {\"ask\":true}");
  }

  @Test
  void hostThatIsFullLeavesAJobUntilItHasRoom() {
    cluster.configuration.set("limits.hostJobs", 1);
    Node a = cluster.start("a");
    cluster.call(cluster.open(a), "build", false);
    Node b = cluster.start("b");
    cluster.call(b.host().newSession().open(), "work", false);
    cluster.cutOff(a);
    cluster.open(b);

    cluster.advance(999);
    assertThat(cluster.events).isEmpty();
    cluster.advance(110);
    assertThat(cluster.onlyEvent().text()).contains("built elsewhere");
  }

  @Test
  void hostThatIsDrainingLeavesAJobToTheNext() {
    Node a = cluster.start("a");
    Session first = cluster.open(a);
    cluster.call(first, "build", false);
    cluster.advance(300);
    first.release();
    Node draining = cluster.start("b");
    // A host that drains keeps a session for as long as its turn lasts.
    Turn turn = cluster.open(draining).beginTurn();
    FutureTask<Boolean> drain = new FutureTask<>(() -> draining.host().drain(Duration.ofHours(1)));

    cluster.clock.execute(drain);
    cluster.advance(0);
    cluster.cutOff(a);
    cluster.advance(10);
    turn.close();
    cluster.advance(0);
    assertThat(drain).isDone();
    draining.host().close();
    cluster.open(cluster.start("c"));
    cluster.advance(100);

    assertThat(cluster.onlyEvent().text()).contains("built elsewhere");
  }

  @Test
  void mailGoesToTheHostThatHasRoom() {
    cluster.configuration.set("limits.hostJobs", 1);
    Node a = cluster.start("a");
    cluster.call(cluster.open(a), "build", false);
    Node full = cluster.start("b");
    cluster.call(full.host().newSession().open(), "work", false);
    cluster.openOnMail(full);
    cluster.openOnMail(cluster.start("c"));

    cluster.cutOff(a);
    cluster.advance(100);

    assertThat(cluster.onlyEvent().text()).contains("built elsewhere");
  }

  @Test
  void personFollowsHandsOffAndStopsAJobFromAnotherHost() {
    Call call = cluster.call(cluster.open(cluster.start("a")), "work", true);
    Jobs jobs = cluster.start("b").jobs();
    jobs.approve(WORK, "bob");
    List<String> seen = new CopyOnWriteArrayList<>();
    CompletableFuture<?> following = jobs.get(WORK).orElseThrow().follow(seen::add);

    assertThat(jobs.handOff(WORK, "carol")).isTrue();
    cluster.advance(2);
    assertThat(Rig.result(call).text()).contains("in the background as work_1");
    assertThat(seen).containsExactly("begun\n");
    cluster.advance(500);
    assertThat(jobs.stop(WORK, "dave")).isTrue();
    cluster.advance(0);

    assertThat(seen).containsExactly("begun\n", "half\n");
    assertThat(following).isDone();
    assertThat(cluster.onlyEvent().text()).contains("killed by dave");
    assertThat(cluster.heard).contains("a hands off for carol", "a stopped for dave");
    assertThat(jobs.stop(WORK, "dave")).isFalse();
    assertThat(jobs.handOff(WORK, "carol")).isFalse();
  }

  private Session moveWhileItRuns(String tool) {
    Session first = cluster.open(cluster.start("a"));
    cluster.call(first, tool, false);
    cluster.advance(300);
    first.release();
    return cluster.open(cluster.start("b"));
  }

  @Test
  void modelReadsAndAwaitsAJobOnAnotherHost() {
    Session session = moveWhileItRuns("work");
    assertThat(session.extensionContext().job("work_1").readNew(null).stdout())
        .isEqualTo("begun\n");

    Call match = session.call("jobs", Map.of("action", "wait", "pattern", "half"));
    cluster.advance(202);
    assertThat(Rig.result(match).text()).contains("Matched: half");
    cluster.advance(400);
    Call ending = session.call("jobs", Map.of("action", "wait"));
    cluster.advance(100);

    assertThat(Rig.result(ending).text())
        .contains("done", "work_1 finished")
        .doesNotContain("half");
    assertThat(cluster.events).isEmpty();
    assertThat(Rows.pending(cluster.store)).isEmpty();
  }

  @Test
  void modelTypesIntoAndStopsAJobOnAnotherHost() throws IOException {
    cluster.tool(
        "repl",
        (task, job) -> {
          CompletableFuture<Void> stopped = new CompletableFuture<>();
          job.attach(
              new JobControl() {
                @Override
                public void stop() {
                  stopped.complete(null);
                }

                @Override
                public int write(byte[] input) {
                  typed.add(new String(input, UTF_8));
                  return input.length;
                }
              });
          cluster.clock.await(stopped);
          return ToolResult.of("");
        });
    Session session = moveWhileItRuns("repl");

    session.extensionContext().job("repl_1").control().orElseThrow().write("yes\n".getBytes(UTF_8));
    Call stop = session.call("jobs", Map.of("action", "stop", "all", true));
    cluster.advance(10);

    assertThat(typed).containsExactly("yes\n");
    assertThat(Rig.result(stop).text()).contains("repl_1 (repl) was killed");
    assertThat(cluster.events).isEmpty();
  }

  @Test
  void displacedHostChangesNothingSaysWhyAndCanHoldAgain() {
    Node a = cluster.start("a");
    Session stale = cluster.open(a);
    cluster.call(stale, "work", false);
    cluster.advance(300);
    cluster.cutOff(a);
    Session fresh = cluster.open(cluster.start("b"));
    cluster.reconnect(a);
    cluster.advance(1000);

    assertThat(cluster.onlyEvent().payload()).containsEntry("status", "lost");
    assertThat(Rows.in(cluster.store))
        .extracting(JobRecord::status)
        .containsExactly(JobStatus.LOST);
    assertThat(cluster.displacedBy).containsExactly("b");
    assertThatThrownBy(() -> stale.call("work", Map.of()))
        .hasMessage("another host, b, has taken session s");
    assertThatThrownBy(stale::holdAgain).hasMessageContaining("held by b");

    fresh.release();
    stale.holdAgain();
    assertThat(stale.epoch()).isGreaterThan(fresh.epoch());
    assertThat(stale.jobs()).extracting(JobView::status).containsExactly(JobStatus.LOST);
    cluster.call(stale, "work", false);
    cluster.advance(1000);
    assertThat(cluster.events).extracting(Event::jobId).containsExactly("work_1", "work_2");
  }

  @Test
  void modelHearsTheEndingOfAJobWhoseHostWasSlowToStopIt() {
    Node a = cluster.start("a");
    Session first = cluster.open(a);
    cluster.call(first, "work", false);
    cluster.advance(300);
    first.release();
    Session second = cluster.open(cluster.start("b"));
    a.faulty().fail(new StoreException("The store is out of reach."), "*");

    Call stop = second.call("jobs", Map.of("action", "stop", "all", true));
    cluster.advance(10);
    assertThat(Rig.result(stop).text()).contains("is still running");
    cluster.reconnect(a);

    assertThat(cluster.onlyEvent().text()).contains("was killed");
  }

  @Test
  void modelHearsTheEndingOfAJobThatOutlastedTheCallToStopIt() {
    cluster.tool(
        "stubborn",
        (task, job) -> {
          job.handOff();
          try {
            job.sleep(Duration.ofSeconds(100));
          } catch (InterruptedException stopped) {
            job.sleep(Duration.ofSeconds(3));
          }
          return ToolResult.of("");
        });
    Session session = cluster.open(cluster.start("a"));
    cluster.call(session, "stubborn", false);
    session.control().limitCalls(Duration.ofSeconds(1));

    Call stop = session.call("jobs", Map.of("action", "stop", "all", true));
    cluster.advance(10);

    assertThat(Rig.result(stop).text()).contains("is still running");
    assertThat(cluster.onlyEvent().text()).contains("was killed");
  }

  @Test
  void hostForgetsAnEndingThatCameTooLateToCount() {
    Node a = cluster.start("a");
    Session first = cluster.open(a);
    cluster.call(first, "work", false);
    cluster.advance(300);
    cluster.cutOff(a);
    Session second = cluster.open(cluster.start("b"));
    cluster.advance(1000);
    second.release();
    cluster.reconnect(a);
    first.holdAgain();

    Call wait = first.call("jobs", Map.of("action", "wait"));
    cluster.advance(0);

    assertThat(cluster.onlyEvent().text()).contains("was lost");
    assertThat(Rig.result(wait).text()).doesNotContain("finished");
  }

  @Test
  void requestThatComesBeforeAHostHasRestoredItsRowIsPickedUp() {
    Node a = cluster.start("a");
    cluster.call(cluster.open(a), "work", true);
    MemoryStore standby = new MemoryStore(cluster.clock);
    standby.anotherHost("a").write(cluster.store.job(WORK).orElseThrow(), null);
    cluster.cutOff(a);
    Node b = cluster.start("b");
    cluster.open(b);
    cluster.advance(10);

    assertThat(Jobs.of(standby).approve(WORK, "bob")).isTrue();
    b.faulty().failOver(standby.anotherHost("b"));
    cluster.advance(1);

    assertThat(starts()).containsExactly("b starts work_1");
    b.faulty().failOver(b.faulty().memory);
  }

  @Test
  void hostDoesNotTakeUpAgainAJobWhoseEndingAFailoverHasLost() {
    Node a = cluster.start("a");
    cluster.call(cluster.open(a), "work", true);
    MemoryStore standby = new MemoryStore(cluster.clock);
    MemoryStore standbyOfA = standby.anotherHost("a");
    standbyOfA.write(cluster.store.job(WORK).orElseThrow(), null);
    standbyOfA.setGone(true);
    cluster.cutOff(a);
    Node b = cluster.start("b");
    Session session = cluster.open(b);
    b.jobs().refuse(WORK, "bob", "");
    cluster.advance(1);
    session.close();
    cluster.asked.clear();

    b.faulty().useUnawares(standby.anotherHost("b"));
    cluster.open(b);

    assertThat(cluster.asked).isEmpty();
  }

  @Test
  void ownJobsAreListedApprovedAndStoppedWhileTheStoreIsDown() {
    Node a = cluster.start("a");
    Session session = cluster.open(a);
    cluster.call(session, "work", true);
    Call other = cluster.call(session, "work", false);
    a.faulty().fail(new StoreException("The store is down."), "*");

    assertThat(a.host().jobs("s")).extracting(JobView::id).containsExactly("work_1", "work_2");
    assertThat(a.jobs().stop(new JobRef("s", "work_2"), "bob")).isTrue();
    assertThat(a.jobs().approve(WORK, "bob")).isTrue();
    assertThat(a.jobs().approve(WORK, "bob")).isFalse();
    assertThatThrownBy(() -> a.host().jobs("another")).isInstanceOf(StoreException.class);
    cluster.reconnect(a);

    assertThat(Rig.result(other).text()).contains("killed by bob");
    assertThat(starts()).containsExactly("a starts work_2", "a starts work_1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void limitOnASessionsJobsHoldsWhereverItIsReopened(boolean sameHost) {
    cluster.configuration.set("limits.sessionJobs", 1);
    Node a = cluster.start("a");
    Session first = cluster.open(a);
    cluster.call(first, "work", false);
    cluster.advance(300);
    first.release();

    Call second = cluster.call(cluster.open(sameHost ? a : cluster.start("b")), "work", false);

    assertThat(Rig.result(second).text()).contains("limits.sessionJobs");
  }

  @Test
  void countOfFailedWakesOutlivesTheHold() {
    Rows.append(cluster.store, Event.of("e", "s", "work_9", Event.JOB_COMPLETED, "", Map.of()));
    Host host = cluster.start("a").host();
    AtomicInteger wakes = new AtomicInteger();
    host.onMail(
        id -> {
          Session session = host.newSession().id(id).open();
          session.onWake(
              batch -> {
                wakes.incrementAndGet();
                cluster.clock.schedule(Duration.ofMillis(500), session::release);
                throw new IllegalStateException("refused");
              });
        });

    cluster.advance(86_400);

    assertThat(wakes).hasValue(PendingEvent.FAILURES_BEFORE_SETTING_ASIDE);
  }

  @Test
  void outageSetsNoEventAside() {
    Rows.append(cluster.store, Event.of("e", "s", "work_9", Event.JOB_COMPLETED, "", Map.of()));
    Session session = cluster.start("a").host().newSession().id("s").open();
    session.onWake(
        batch -> {
          if (cluster.clock.now().toMinutes() < 30) {
            throw new IllegalStateException(new TryLaterException("overloaded"));
          }
          cluster.events.addAll(batch.events());
        });

    cluster.advance(2000);

    assertThat(cluster.onlyEvent().id()).isEqualTo("e");
  }

  @Test
  void findGoesBackPageByPage() {
    Session session = cluster.open(cluster.start("a"));
    for (int i = 0; i < 3; i++) {
      cluster.call(session, "build", false);
    }
    Jobs jobs = Jobs.of(cluster.store);

    List<JobView> latest = jobs.find(JobQuery.latest(2));

    assertThat(latest).extracting(JobView::id).containsExactly("build_2", "build_3");
    assertThat(jobs.find(JobQuery.latest(2).olderThan(latest.get(0).ref())))
        .extracting(JobView::id)
        .containsExactly("build_1");
  }
}
