package dev.simmer.host;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A store that hangs, is down or is broken costs no deadline and no ending. */
class StoreFaultsTest {
  private final StoreException down = new StoreException("The store is down.");

  @RegisterExtension final Rig rig = new Rig();
  private final FaultyStore faulty = new FaultyStore(rig.clock);

  @AfterEach
  void recover() {
    faulty.recover();
  }

  private Session open() {
    rig.builder.store(faulty.store);
    return rig.open(rig.host().newSession().id("s").callLimit(ofSeconds(2)));
  }

  @Test
  void hungStoreHoldsUpNoCallPastItsLimitAndAQuickOneNotAtAll() {
    rig.set("events.notify", "next-turn");
    open();
    rig.call("work", "seconds", 0, "background", true);
    faulty.hang();
    Rows.append(faulty.memory, Event.of("x", "s", "work_9", Event.JOB_MATCHED, "", Map.of()));

    assertThat(rig.secondsUntilResult(rig.call("work", "seconds", 0))).isZero();
    assertThat(rig.session().takeEvents(Duration.ZERO).orElseThrow().events()).hasSize(1);
    assertThat(rig.secondsUntilResult(rig.call("work", "seconds", 100))).isEqualTo(2);
    assertThat(rig.secondsUntilResult(rig.call("work", "seconds", 100, "background", true)))
        .isEqualTo(2);
    assertThat(rig.secondsUntilResult(rig.jobsCall("stop", "ids", "mistyped"))).isEqualTo(2);
    Call list = rig.jobsCall("list");
    assertThat(rig.secondsUntilResult(list)).isEqualTo(2);
    assertThat(Rig.result(list).text()).contains("not answering", "work_3 (work) is still running");
  }

  @Test
  void checkpointWaitsForTheStoreEvenWhileTheNoticeDoes() {
    CompletableFuture<Boolean> saved = new CompletableFuture<>();
    rig.tool(
        "save",
        (none, job) -> {
          job.handOff();
          job.sleep(ofSeconds(1));
          saved.complete(job.checkpoint(Map.of("exitCode", "3")));
          return ToolResult.of("");
        });
    open();
    rig.call("work", "seconds", 0);
    faulty.hang();

    Call call = rig.call("save");
    rig.advance(1);

    assertThat(call.result()).isNotDone();
    assertThat(saved).isNotDone();
    faulty.recover();
    rig.advance(0);
    assertThat(saved).isCompletedWithValue(true);
  }

  @Test
  void commandsRunInAnOutageAndIdsAreStillNeverReused() throws InterruptedException {
    rig.set("limits.finishedJobs", 1);
    Set<Object> ids = new HashSet<>();
    for (int holder = 0; holder < 2; holder++) {
      Session session = open();
      faulty.fail(down, "*");
      for (int i = 0; i < 150; i++) {
        ToolResult result = session.call("work", Map.of("seconds", 0)).await();
        assertThat(result.isError()).isFalse();
        ids.add(result.details().get("id"));
      }
      faulty.recover();
      session.close();
    }
    assertThat(ids).hasSize(300);
  }

  @Test
  void jobThatEndsJustAheadOfTheDeadlineLeavesNoRunningRecord() {
    open();
    Call call = rig.call("work", "seconds", 1.5);
    rig.advance(10);
    assertThat(call.wasHandedOff()).isFalse();
    assertThat(Rows.in(faulty.memory))
        .extracting(JobRecord::status)
        .containsExactly(JobStatus.EXITED);
    assertThat(rig.wakes).isEmpty();
  }

  static List<Arguments> brokenMethods() {
    List<Arguments> all = new ArrayList<>();
    for (String methods :
        List.of("write", "acknowledge", "reserveJobNumbers write append acknowledge")) {
      all.add(Arguments.of(methods, new StoreException("Refused.")));
      all.add(Arguments.of(methods, new IllegalStateException("a store's own fault, on purpose")));
    }
    all.add(Arguments.of("pending", new IllegalStateException("a store's own fault, on purpose")));
    return all;
  }

  @ParameterizedTest
  @MethodSource("brokenMethods")
  void methodThatAlwaysThrowsLosesNoEndingAndIsRetriedSeldom(
      String methods, RuntimeException failure) {
    faulty.fail(failure, methods.split(" "));
    Session session = open();
    rig.call("work", "seconds", 5);
    rig.call("work", "seconds", 50);
    CompletableFuture<Void> settled = session.parts().waker.whenNothingOwed();

    rig.advance(120);
    assertThat(rig.events()).extracting(Event::jobId).hasSize(2).doesNotHaveDuplicates();
    assertThat(settled).isDone();
    faulty.operations.clear();
    rig.advance(80);
    assertThat(faulty.operations).hasSizeLessThan(150);
    faulty.recover();
    rig.advance(10);
    assertThat(rig.clock.untilNextTimer()).isEmpty();
    assertThat(rig.events()).hasSize(2);
  }

  @Test
  void endingThatIsRefusedWhileManyHandOffsGoByIsStillTheOnlyOne() {
    rig.set("limits.sessionJobs", 200);
    open();
    faulty.fail(down, "ending");
    rig.call("work", "seconds", 1, "background", true, "after", "built");
    rig.advance(1);
    for (int i = 0; i < 120; i++) {
      rig.call("work", "seconds", 5000, "background", true);
    }
    assertThat(Collections.frequency(faulty.operations, "ending")).as("tries").isEqualTo(1);
    rig.advance(1000);
    faulty.recover();
    rig.advance(10);

    assertThat(Rows.in(faulty.memory).get(0).status()).isEqualTo(JobStatus.EXITED);
    assertThat(rig.events()).singleElement().extracting(Event::text).asString().contains("built");
  }

  @Test
  void endingWhoseOutputTheStoreRefusesIsRecordedWithoutIt() {
    rig.builder.store(
        Reflection.newProxy(
            InboxStore.class,
            (proxy, method, arguments) -> {
              if (method.getName().equals("write") && arguments[0].toString().contains("poison")) {
                throw down;
              }
              return method.invoke(faulty.memory, arguments);
            }));
    rig.open(rig.host().newSession().id("s"));
    rig.call("work", "seconds", 1, "background", true, "after", "poison");
    rig.advance(60);

    assertThat(Rows.in(faulty.memory))
        .extracting(JobRecord::status)
        .containsExactly(JobStatus.EXITED);
    assertThat(rig.events()).singleElement().extracting(Event::text).asString().contains("poison");
  }

  @Test
  void endingOfASessionThatClosedInAnOutageIsWrittenAfterIt() {
    Session session = open();
    rig.call("work", "seconds", 500, "background", true);
    faulty.fail(down, "*");
    session.close();
    rig.advance(60);
    faulty.recover();
    rig.advance(10);

    assertThat(Rows.in(faulty.memory))
        .extracting(JobRecord::status)
        .containsExactly(JobStatus.KILLED);
  }

  @Test
  void releasedSessionsEndingOutlastsALongOutage() {
    open();
    rig.call("work", "seconds", 5, "background", true);
    rig.session().release();
    faulty.fail(down, "*");
    rig.advance(3600);
    faulty.recover();
    rig.advance(10);
    assertThat(Rows.pending(faulty.memory)).hasSize(1);
  }

  @Test
  void storeIsReadInPagesAndNeverWhole() {
    for (int i = 0; i < 250; i++) {
      Rows.append(faulty.memory, Event.of("e" + i, "s", "work_9", Event.JOB_MATCHED, "", Map.of()));
    }
    open();
    rig.jobs("list");
    rig.jobs("wait", "ids", "mistyped");
    assertThat(rig.events()).extracting(Event::id).hasSize(250).startsWith("e0").endsWith("e249");
    assertThat(faulty.operations).contains("find", "job");
  }

  @Test
  void newJobsAreRefusedOnceTooMuchWaitsForTheStore() throws InterruptedException {
    rig.set("limits.sessionJobs", 1000);
    Session session = open();
    faulty.fail(down, "*");
    Map<String, Object> background = Map.of("seconds", 0, "background", true);
    ToolResult result = ToolResult.of("");
    for (int i = 0; i < 1000 && !result.isError(); i++) {
      result = session.call("work", background).await();
    }
    assertThat(result.text()).contains("Too many endings are waiting").hasLineCount(1);
  }

  @Test
  void closingAsksTheStoreForAllSessionsAtOnce() throws Exception {
    rig.builder.store(faulty.store);
    for (int i = 0; i < 100; i++) {
      rig.call(rig.host().newSession().open(), "work", "seconds", 500, "background", true);
    }
    faulty.hang();
    CompletableFuture<Void> closed = CompletableFuture.runAsync(rig.host()::close);

    // In turn, the hundredth would be asked only after a quarter of an hour.
    Awaitility.await()
        .atMost(ofMinutes(1))
        .until(() -> Collections.frequency(faulty.operations, "ending") == 100);
    faulty.recover();
    closed.get();
  }
}
