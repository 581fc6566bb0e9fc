package dev.simmer.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.ToolResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a server with many sessions needs of its host: mail, draining, counts and listeners. */
class ServingTest {
  @RegisterExtension final Rig rig = new Rig();
  private final InboxStore store = InboxStore.inMemory();

  @BeforeEach
  void useAStore() {
    rig.builder.store(store);
  }

  private Session open() {
    return rig.open(rig.host().newSession().id("s").model(Rig.FIVE_MINUTES));
  }

  private CompletableFuture<Boolean> drain(int seconds) {
    CompletableFuture<Boolean> drained = new CompletableFuture<>();
    rig.clock.execute(
        () -> {
          try {
            drained.complete(rig.host().drain(Duration.ofSeconds(seconds)));
          } catch (InterruptedException e) {
            drained.completeExceptionally(e);
          }
        });
    rig.advance(0);
    return drained;
  }

  @Test
  void mailForAReleasedSessionOpensItOnExactlyOneHost() {
    open();
    List<Host> called = new CopyOnWriteArrayList<>();
    try (Host other = rig.builder.build()) {
      for (Host host : List.of(rig.host(), other)) {
        host.onMail(
            id -> {
              called.add(host);
              host.newSession().id(id).open().onWake(rig.wakes::add);
            });
      }
      rig.call("work", "seconds", 100, "background", true);
      rig.session().release();
      rig.advance(99);
      assertThat(called).isEmpty();

      rig.advance(60);

      assertThat(called).hasSize(1);
      assertThat(rig.events()).extracting(Event::id).containsExactly("work_1:ended");
    }
  }

  @Test
  void mailThatIsNotOpenedIsOfferedAgainAfterAPause() {
    Rows.append(store, Event.of("e", "s", "work_1", Event.JOB_COMPLETED, "done", Map.of()));
    List<String> offers = new CopyOnWriteArrayList<>();

    rig.host()
        .onMail(
            id -> {
              offers.add(id);
              throw new IllegalStateException("not now");
            });

    rig.advance(4);
    assertThat(offers).containsExactly("s");
    rig.advance(1);
    assertThat(offers).containsExactly("s", "s");
    rig.host().close();
    rig.advance(5);
  }

  @Test
  void releasedSessionIsClosedOnceItsJobsHaveEnded() {
    List<String> closed = new CopyOnWriteArrayList<>();
    rig.plugin(
        registry ->
            registry.addListener(
                new SessionListener() {
                  @Override
                  public void onSessionClose(ExtensionContext context) {
                    closed.add(context.sessionId());
                  }
                }));
    open();
    rig.call("work", "seconds", 100, "background", true);
    rig.session().release();

    rig.advance(99);
    assertThat(closed).isEmpty();
    rig.advance(2);

    assertThat(closed).containsExactly("s");
    assertThat(Rows.pending(store)).hasSize(1);
  }

  @Test
  void drainHandsOffRefusesNewWorkAndWaitsForWhatCannotMove() {
    open();
    Turn turn = rig.session().beginTurn();
    Call blocking = rig.call("work", "seconds", 100);

    CompletableFuture<Boolean> drained = drain(900);

    assertThat(Rig.result(blocking).text()).contains("in the background as work_1");
    assertThat(Rig.result(rig.call("work", "seconds", 0)).isError()).isTrue();
    assertThatThrownBy(() -> rig.host().newSession().open()).hasMessage("the host is draining");
    turn.close();
    rig.advance(99);
    assertThat(rig.host().counts().sessions()).isZero();
    assertThat(drained).isNotDone();
    rig.advance(1);
    assertThat(drained).isCompletedWithValue(true);
    assertThat(rig.wakes).isEmpty();
    assertThat(Rows.pending(store)).extracting(Event::id).containsExactly("work_1:ended");
  }

  @Test
  void drainGivesUpAtItsTimeoutAndReleasesABusySessionAllTheSame() {
    open();
    rig.call("work", "seconds", 1000, "background", true);
    try (Turn endless = rig.session().beginTurn()) {
      CompletableFuture<Boolean> drained = drain(60);
      rig.advance(60);

      await().untilAsserted(() -> assertThat(drained).isCompletedWithValue(false));
      assertThat(rig.host().counts().sessions()).isZero();
    }
  }

  @Test
  void countsCoverEverySession() {
    open();
    rig.call("work", "seconds", 100, "background", true);
    rig.call("work", "seconds", 0);
    rig.call(rig.host().newSession().open(), "work", "seconds", 100);

    assertThat(rig.host().counts())
        .hasToString("sessions=2, runningJobs=2, backgroundJobs=1, pendingApprovals=0");
  }

  @Test
  void listenersHearOfEachWakeAndRefresh() {
    List<String> heard = new CopyOnWriteArrayList<>();
    rig.plugin(
        registry ->
            registry.addListener(
                new SessionListener() {
                  @Override
                  public void onWake(Attempt wake) {
                    heard.add("wake " + wake.jobIds() + " " + wake.succeeded());
                  }

                  @Override
                  public void onRefresh(Attempt refresh) {
                    heard.add("refresh " + refresh.jobIds() + " " + refresh.succeeded());
                  }
                }));
    Usage usage = Usage.of(10, 0).withCache(100_000, 0);
    open().keepWarm(() -> usage);
    rig.session()
        .onWake(
            batch -> {
              if (heard.size() == 1) {
                throw new IllegalStateException("overloaded");
              }
            });
    rig.session().requestStarted().finished(usage);

    rig.call("work", "seconds", 400, "background", true);
    rig.advance(460);

    assertThat(heard)
        .containsExactly("refresh [work_1] true", "wake [work_1] false", "wake [work_1] true");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void toolsRunOnVirtualThreadsWhereTheJdkHasSuitableOnes(boolean wanted) throws Exception {
    rig.builder.clock(HostClock.system());
    rig.set("tools.virtualThreads", wanted)
        .tool("thread", (none, job) -> ToolResult.of(Thread.currentThread().toString()));

    String thread = rig.session().call("thread", Map.of()).await().text();

    assertThat(thread.startsWith("VirtualThread"))
        .isEqualTo(wanted && Runtime.version().feature() >= 24);
  }
}
