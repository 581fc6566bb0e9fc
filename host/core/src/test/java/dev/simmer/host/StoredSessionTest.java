package dev.simmer.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.reflect.Reflection;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.MemoryStore;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.host.internal.job.LogStream;
import dev.simmer.host.internal.output.JobLog;
import dev.simmer.host.internal.output.LogDirectory;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What the host does with a store; the stores themselves have a contract suite of their own. */
class StoredSessionTest {
  @RegisterExtension final Rig rig = new Rig();
  private final MemoryStore memory = InboxStore.inMemory();
  private final List<String> operations = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> answering = new CompletableFuture<>();
  private volatile boolean hanging;
  private volatile boolean down;

  @BeforeEach
  void useAStoreThatCanFail() {
    rig.builder.store(
        Reflection.newProxy(
            InboxStore.class,
            (proxy, method, arguments) -> {
              if (hanging && !Set.of("hostName", "logDirectory").contains(method.getName())) {
                rig.clock.await(answering);
              }
              if (down && !Set.of("hostName", "logDirectory").contains(method.getName())) {
                throw new StoreException("The store is down.");
              }
              operations.add(method.getName());
              try {
                return method.invoke(memory, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  private Session open() {
    Session session = rig.open(rig.host().newSession().id("s").model(Rig.FIVE_MINUTES));
    rig.advance(0);
    return session;
  }

  @Test
  void foregroundCallsOnlyReserveIdsInBlocks() {
    open();
    operations.clear();
    for (int i = 0; i < 150; i++) {
      rig.call("work", "seconds", 0);
    }

    assertThat(operations).containsExactly("reserveJobNumbers", "reserveJobNumbers");
  }

  @Test
  void handOffIsRecordedBeforeItsNoticeAndTheEndingBeforeTheWake() {
    List<JobStatus> recorded = new CopyOnWriteArrayList<>();
    Runnable look = () -> recorded.add(Rows.in(memory).get(0).status());
    open().onWake(batch -> look.run());
    CompletableFuture<Void> notice = rig.call("work", "seconds", 300).result().thenRun(look);
    rig.advance(300);

    assertThat(notice).isCompleted();
    assertThat(recorded).containsExactly(JobStatus.RUNNING, JobStatus.EXITED);
  }

  @Test
  void outageDelaysAnEndingButDoesNotLoseIt() {
    open();
    Call call = rig.call("work", "seconds", 300);
    down = true;
    rig.advance(310);
    assertThat(Rig.result(call).text()).contains("The job store is down");
    assertThat(rig.wakes).isEmpty();

    down = false;
    rig.advance(100);
    assertThat(rig.events()).extracting(Event::id).containsExactly("work_1:ended");
  }

  @Test
  void eventIsNotRepeatedWhileItsAcknowledgementIsUnwritten() {
    open()
        .onWake(
            batch -> {
              rig.wakes.add(batch);
              down = true;
            });
    rig.call("work", "seconds", 1, "background", true);
    rig.advance(5);
    down = false;
    assertThat(rig.session().takeEvents()).isEmpty();
    rig.advance(100);

    assertThat(rig.events()).hasSize(1);
    assertThat(Rows.pending(memory)).isEmpty();
  }

  @Test
  void reopenedSessionHearsWhatClosingKilledAndReusesNoId() {
    open();
    rig.call("work", "seconds", 100, "before", "half", "background", true);
    rig.session().close();
    open();

    assertThat(Iterables.getOnlyElement(rig.events()).text())
        .isEqualTo(Golden.text("event: killed by closing"));
    assertThat(rig.session().extensionContext().job("work_1").readAll(null).text())
        .startsWith("half\n");
    assertThat(Rig.result(rig.call("work", "seconds", 0)).details())
        .containsEntry("id", "work_101");
  }

  @Test
  void releasedSessionsJobsWakeItsNextHolder() {
    open();
    assertThatThrownBy(() -> rig.host().newSession().id("s").open()).hasMessageContaining("held");
    rig.call("work", "seconds", 100, "background", true);
    rig.session().release();
    open();

    assertThat(rig.session().extensionContext().job("work_1").isAlive()).isTrue();
    rig.advance(100);
    assertThat(Iterables.getOnlyElement(rig.events()).payload()).containsEntry("status", "exited");
  }

  @Test
  void jobOnAnotherHostSaysWhereItRunsAndIsOwed() {
    MemoryStore other = memory.anotherHost("build-2");
    other.write(Rows.running("work_7", "make", "build-2", Instant.now().minusSeconds(630)), null);
    CompletableFuture<Void> settled = open().parts().waker.whenNothingOwed();

    assertThat(rig.jobs("list").text()).isEqualTo(Golden.text("list: on another host"));
    assertThat(settled).isNotDone();

    other.write(Rows.ended("work_7", null, JobStatus.KILLED, OptionalInt.empty(), "", ""), null);
    rig.advance(0);
    assertThat(settled).isDone();
  }

  @Test
  void jobThatDiedWithItsHostIsReportedOnceAsLost() {
    try (MemoryStore dead = memory.anotherHost("dead")) {
      dead.write(Rows.running("work_7", "make", "dead", Instant.EPOCH), null);
    }
    open().close();
    open();

    assertThat(Iterables.getOnlyElement(rig.events()).payload())
        .containsEntry("status", "lost")
        .containsEntry("success", false);
  }

  @Test
  void storeThatHangsHoldsUpNeitherANoticeNorAWaitNorAStop() {
    rig.open(rig.host().newSession().id("s").callLimit(Duration.ofSeconds(50)));
    Call call = rig.call("work", "seconds", 60, "after", "built");
    rig.call("work", "seconds", 500);
    hanging = true;
    try {
      rig.advance(53);
      assertThat(Rig.result(call).text()).contains("The job store is down");
      Call wait = rig.jobsCall("wait");
      rig.advance(10);
      assertThat(Rig.result(wait).text()).startsWith("built\n");
      assertThat(rig.jobs("stop", "ids", "work_2").text()).contains("was killed");
    } finally {
      answering.complete(null);
    }
    rig.advance(0);

    assertThat(Rows.in(memory))
        .extracting(JobRecord::status)
        .containsExactly(JobStatus.EXITED, JobStatus.KILLED);
    assertThat(rig.wakes).isEmpty();
  }

  @Test
  void briefCallThatHangsStillAnswersAClientWithACallLimit() {
    rig.plugin(
        registry ->
            registry.addTool(
                ToolSpec.builder("peek", "Hangs.", Rig.NoArguments.class)
                    .timing(none -> Timing.brief())
                    .build(),
                (none, job) -> {
                  answering.join();
                  return ToolResult.of("");
                }));
    rig.open(rig.host().newSession().id("s").callLimit(Duration.ofSeconds(50)));
    Call list = rig.call("peek");
    rig.advance(55);
    boolean answered = list.result().isDone();
    answering.complete(null);

    assertThat(answered).isTrue();
    assertThat(Rig.result(list).details()).containsEntry("status", "timed_out");
  }

  @Test
  void jobsHereAreListedAndAwaitedInAnOutage() {
    open();
    rig.call("work", "seconds", 10, "background", true);
    down = true;

    assertThat(rig.jobs("list").text()).contains("work_1 (work) is still running", "store is down");
    assertThat(rig.secondsUntilResult(rig.jobsCall("wait"))).isEqualTo(10);
  }

  @Test
  void closingFromTheNoticesCallbackRecordsTheEndingFirst() throws Exception {
    Session session = open();
    CompletableFuture<JobStatus> recorded =
        rig.call("work", "seconds", 300)
            .result()
            .thenRun(session::close)
            .thenApply(closed -> Rows.in(memory).get(0).status());
    rig.advance(270);

    assertThat(recorded.get()).isEqualTo(JobStatus.KILLED);
  }

  @Test
  void closingFromAWakeAcknowledgesIt() throws Exception {
    Session session = open();
    CompletableFuture<Void> closed = new CompletableFuture<>();
    session.onWake(
        batch -> {
          session.close();
          closed.complete(null);
        });
    rig.call("work", "seconds", 1, "background", true);
    rig.call("work", "seconds", 100, "background", true);
    rig.advance(1);
    closed.get();
    rig.advance(0);
    open();

    assertThat(rig.events()).extracting(Event::jobId).containsExactly("work_2");
  }

  @Test
  void restoredJobWhoseLogIsGoneGivesItsRecordedOutput() {
    memory.write(
        Rows.ended(
            "work_7",
            Path.of("target", "no-such-log"),
            JobStatus.EXITED,
            OptionalInt.of(2),
            "",
            "broken"),
        null);
    open();

    assertThat(rig.jobs("wait", "ids", "work_7").text())
        .isEqualTo(Golden.text("wait: restored job without its log"));
  }

  @Test
  void failureIsStillAFailureAfterReopening() {
    rig.tool(
        "upload",
        (none, job) -> {
          job.handOff();
          throw new ToolException("No route.");
        });
    open();
    rig.call("upload");
    rig.session().close();

    assertThat(open().extensionContext().job("upload_1").readAll(null).text())
        .isEqualTo(Golden.text("read: restored failure"));
  }

  @Test
  void restoredJobGivesItsLogAndWhatItsToolReturned(@TempDir Path logs) {
    JobLog log =
        LogDirectory.durable(logs, 1 << 20, 1 << 20).create("s", "x", Secrets.of(List.of()));
    new LogStream(log, Stream.OUT).print("counting\n");
    JobRecord record =
        Rows.ended(
            "count_7",
            log.persist().orElseThrow(),
            JobStatus.EXITED,
            OptionalInt.empty(),
            "42",
            "cut");
    log.finish();
    memory.write(record, null);
    open();

    assertThat(rig.jobs("wait", "ids", "count_7").text())
        .isEqualTo(Golden.text("wait: restored job with its log"));
    assertThat(rig.host().jobs().get(record.ref()).orElseThrow().output())
        .isEqualTo("counting\n42");
  }

  @Test
  void matchesOfARestoredJobNeverShareAnId(@TempDir Path logs) {
    JobLog log =
        LogDirectory.durable(logs, 1 << 20, 1 << 20).create("s", "x", Secrets.of(List.of()));
    new LogStream(log, Stream.OUT).print("ready\n");
    memory.write(
        Rows.ended(
            "work_7", log.persist().orElseThrow(), JobStatus.EXITED, OptionalInt.of(0), "", ""),
        null);
    log.finish();
    open();
    rig.call("work", "seconds", 100, "background", true);

    rig.jobs("watch", "ids", List.of("work_1", "work_7"), "pattern", "ready");
    rig.jobs("watch", "ids", List.of("work_1", "work_7"), "pattern", "ready");

    assertThat(rig.events()).extracting(Event::id).hasSize(2).doesNotHaveDuplicates();
  }
}
