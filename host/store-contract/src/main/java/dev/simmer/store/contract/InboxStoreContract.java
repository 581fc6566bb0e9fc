package dev.simmer.store.contract;

import static dev.simmer.store.contract.Samples.SESSION;
import static dev.simmer.store.contract.Samples.at;
import static dev.simmer.store.contract.Samples.await;
import static dev.simmer.store.contract.Samples.event;
import static dev.simmer.store.contract.Samples.exited;
import static dev.simmer.store.contract.Samples.letGo;
import static dev.simmer.store.contract.Samples.parked;
import static dev.simmer.store.contract.Samples.race;
import static dev.simmer.store.contract.Samples.ref;
import static dev.simmer.store.contract.Samples.running;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.InboxStore.Hold;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRecord.Claim;
import dev.simmer.host.inbox.JobRecord.Continuation;
import dev.simmer.host.inbox.JobRecord.Display;
import dev.simmer.host.inbox.JobRecord.Ending;
import dev.simmer.host.inbox.JobRecord.Origin;
import dev.simmer.host.inbox.JobRecord.Park;
import dev.simmer.host.inbox.JobRecord.Question;
import dev.simmer.host.inbox.JobRecord.Watch;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.inbox.JobRequest.Kind;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.inbox.PendingEvent;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Progress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * The tests that every {@link InboxStore} must pass. Extend this class with JUnit 5, and say how to
 * open a host on your storage. Each test needs that storage to be empty when it starts.
 *
 * @since 0.3.0
 */
public abstract class InboxStoreContract {
  private static final Instant PAST = Instant.ofEpochMilli(1_000);
  private static final Instant FUTURE = Instant.parse("2999-01-01T00:00:00Z");

  private final List<InboxStore> opened = new ArrayList<>();

  /** Creates the tests. */
  protected InboxStoreContract() {}

  /** Returns a new instance with this host name. All instances of one test share their storage. */
  protected abstract InboxStore openHost(String name) throws Exception;

  /**
   * Makes the other hosts take this one for gone, as if it had frozen, or else for alive again. The
   * instance must stay usable.
   */
  protected abstract void setGone(InboxStore host, boolean gone) throws Exception;

  @AfterEach
  void closeHosts() {
    opened.forEach(InboxStore::close);
  }

  @Test
  void aSessionStartsEmpty() throws Exception {
    InboxStore store = host("a");

    assertThat(store.pending(SESSION, 10)).isEmpty();
    assertThat(store.job(ref("bash_1"))).isEmpty();
    assertThat(store.find(JobQuery.latest(10))).isEmpty();
    assertThat(store.jobWithToken("hash")).isEmpty();
    assertThat(store.hostName()).isEqualTo("a");
  }

  @Test
  void aSessionHasOneHolderAtATimeAndEachHoldALaterEpoch() throws Exception {
    InboxStore a = host("host a");
    InboxStore b = host("host b");
    Hold first = a.hold(SESSION, rival -> {});
    assertHeldBy("host a", a);
    assertHeldBy("host a", b);

    first.close();
    Hold second = b.hold(SESSION, rival -> {});
    first.close();

    assertThat(second.epoch()).isGreaterThan(first.epoch());
    assertHeldBy("host b", a);
  }

  @Test
  void noHostBringsBackWhatWasErasedAndLaterJobsAreKept() throws Exception {
    InboxStore a = host("a");
    InboxStore b = host("b");
    Hold hold = a.hold(SESSION, rival -> {});
    b.reserveJobNumbers(SESSION, 1, 10);
    JobRecord waiting = parked(running("ci_1"), new Park(Set.of("hash"), null, null, 0));
    b.write(waiting, event("news", "ci_1"));
    b.write(runningIn("another"), null);

    assertThat(a.erase(SESSION, hold.epoch() - 1)).isFalse();
    assertThat(a.job(ref("ci_1"))).isPresent();
    assertThat(a.erase(SESSION, hold.epoch())).isTrue();

    assertThat(b.write(exited(waiting), event("ending", "ci_1"))).isFalse();
    assertThat(b.write(running("bash_10"), null)).as("a job that had no row").isFalse();
    assertThat(b.write(running("bash_9000000"), null)).as("an unreserved number").isFalse();
    hold.append(event("watch", "ci_1"));
    assertThat(a.pending(SESSION, 10)).isEmpty();
    assertThat(a.jobWithToken("hash")).isEmpty();
    assertThat(a.find(JobQuery.latest(10)))
        .extracting(job -> job.ref().sessionId())
        .containsExactly("another");
    assertThat(b.write(running("bash_" + b.reserveJobNumbers(SESSION, 1, 1)), null)).isTrue();
  }

  @Test
  void ofHostsThatRaceForASessionOneGetsIt() throws Exception {
    List<Boolean> held =
        onThreeHosts(
            store -> {
              try {
                return store.hold(SESSION, rival -> {}).epoch() > 0;
              } catch (StoreException refused) {
                return false;
              }
            });

    assertThat(held).containsOnlyOnce(true);
  }

  @Test
  void aDisplacedHolderIsToldOnceWritesNothingAndCanHoldAgain() throws Exception {
    InboxStore a = host("a");
    List<String> rivals = new CopyOnWriteArrayList<>();
    Hold stale = a.hold(SESSION, rivals::add);
    stale.append(event("kept", "bash_1"));
    setGone(a, true);
    Hold next = host("b").hold(SESSION, rival -> {});
    setGone(a, false);

    stale.append(event("stale", "bash_2"));
    stale.recordFailures("kept", 3);
    stale.acknowledge(List.of("kept"));
    await().until(() -> !rivals.isEmpty());
    stale.close();

    assertThat(rivals).containsExactly("b");
    assertThat(a.pending(SESSION, 10))
        .containsExactly(new PendingEvent(event("kept", "bash_1"), 0));
    assertHeldBy("b", a);
    next.close();
    assertThat(a.hold(SESSION, rival -> {}).epoch()).isGreaterThan(next.epoch());
  }

  @Test
  void aHolderThatOnlyWaitsLearnsThatItIsDisplaced() throws Exception {
    InboxStore a = host("a");
    List<String> rivals = new CopyOnWriteArrayList<>();
    a.hold(SESSION, rivals::add);
    setGone(a, true);
    host("b").hold(SESSION, rival -> {});
    setGone(a, false);

    await().untilAsserted(() -> assertThat(rivals).containsExactly("b"));
  }

  @Test
  void aHostThatReturnsKeepsWhatNobodyTookAndHearsOfItsRecovery() throws Exception {
    InboxStore a = host("a");
    InboxStore b = host("b");
    AtomicInteger recoveries = new AtomicInteger();
    var unused = a.watchRecovery(recoveries::incrementAndGet);
    a.hold(SESSION, rival -> {});
    a.write(running("bash_1"), null);

    setGone(a, true);
    assertThat(row(b, "bash_1").claim().vacant()).isTrue();
    setGone(a, false);

    await().until(() -> recoveries.get() > 0);
    assertThat(row(b, "bash_1").claim().vacant()).isFalse();
    assertHeldBy("a", b);
  }

  @Test
  void aClosedHoldWritesUntilThereIsALaterOne() throws Exception {
    InboxStore store = host("a");
    Hold closed = store.hold(SESSION, rival -> {});
    closed.close();

    closed.append(event("in time", "bash_1"));
    store.hold(SESSION, rival -> {});
    closed.append(event("too late", "bash_1"));

    assertThat(pendingIds(store)).containsExactly("in time");
  }

  @Test
  void eventsWaitInOrderUntilAcknowledgedAndNeverComeBack() throws Exception {
    InboxStore store = host("a");
    Hold hold = store.hold(SESSION, rival -> {});
    List.of("c", "a", "b", "a").forEach(id -> hold.append(event(id, "bash_1")));
    assertThat(pendingIds(store)).containsExactly("c", "a", "b");
    assertThat(store.pending(SESSION, 1)).hasSize(1);

    hold.acknowledge(List.of("a", "unknown"));
    hold.acknowledge(List.of());
    hold.append(event("a", "bash_1"));
    store.hold("Chat", rival -> {}).acknowledge(List.of("b"));

    assertThat(pendingIds(store)).containsExactly("c", "b");
    assertThat(store.pending("Chat", 10)).isEmpty();
  }

  @Test
  void theCountOfFailedWakesOnlyRisesAndOutlivesItsHost() throws Exception {
    InboxStore a = host("a");
    InboxStore b = host("b");
    Hold hold = a.hold(SESSION, rival -> {});
    hold.append(event("e", "bash_1"));

    hold.recordFailures("e", 3);
    hold.recordFailures("e", 2);
    hold.recordFailures("unknown", 1);
    a.close();

    assertThat(b.pending(SESSION, 10)).containsExactly(new PendingEvent(event("e", "bash_1"), 3));
  }

  @Test
  void jobNumbersComeInBlocksThatNeverOverlap() throws Exception {
    assertThat(onThreeHosts(store -> store.reserveJobNumbers(SESSION, 1, 10)))
        .containsExactlyInAnyOrder(1L, 11L, 21L);

    InboxStore store = host("d");
    assertThat(store.reserveJobNumbers(SESSION, 100, 5)).isEqualTo(100);
    assertThat(store.reserveJobNumbers(SESSION, 1, 1)).isEqualTo(105);
    assertThat(store.reserveJobNumbers("other", 1, 1)).isEqualTo(1);
  }

  @Test
  void everyFieldAndEveryCharacterComesBackAsItWent() throws Exception {
    InboxStore store = host("a");
    String noise =
        new Random(7)
            .ints(5_000, 0, 0x10000)
            .collect(StringBuilder::new, (text, c) -> text.append((char) c), StringBuilder::append)
            .toString();
    for (String name :
        List.of(
            "a\0b",
            "a\0c",
            "a\u001a0000b",
            "\ud800",
            "\udc00",
            "?",
            "größe 🍲",
            "it's \"x\"; -- \\n\n%s")) {
      String text = name + noise;
      JobRecord job = withEveryField(name, text);
      Map<String, ?> payload =
          Map.of(name, Map.of("list", Arrays.asList(1, 1L << 40, 0.5, true, null, text)));
      Event event =
          Event.of(name, name, name, name, text, payload)
              .withAttachments(
                  List.of(
                      Attachment.of("größe.png", "image/png", new byte[] {0, -1, 10}),
                      Attachment.of("empty", "text/plain", new byte[0])));
      JobRequest request = new JobRequest(name, name, Kind.INPUT, name, text);

      store.write(job, event);

      assertThat(store.job(job.ref())).contains(job);
      assertThat(store.pending(name, 10)).containsExactly(new PendingEvent(event, 0));
      assertThat(store.request(job.ref(), request)).contains(request);
    }
  }

  @Test
  void aLateWriteReplacesNoLaterOneButStillAppendsItsEvent() throws Exception {
    InboxStore store = host("a");
    JobRecord later = at(1, 2, parked(running("bash_1"), Park.NONE));
    store.write(later, null);

    assertThat(store.write(at(1, 1, running("bash_1")), event("e", "bash_1"))).isTrue();

    assertThat(row(store, "bash_1")).isEqualTo(later);
    assertThat(pendingIds(store)).containsExactly("e");
  }

  @Test
  void theFirstEndingStandsWhateverIsRepeated() throws Exception {
    InboxStore store = host("a");
    JobRecord ended = exited(running("bash_1"));
    store.write(ended, event("ended", "bash_1"));
    store.hold(SESSION, rival -> {}).acknowledge(List.of("ended"));

    assertThat(store.write(ended, event("ended", "bash_1"))).isTrue();
    assertThat(store.write(at(1, 9, running("bash_1")), null)).isTrue();
    assertThat(host("b").write(at(2, 0, ended), event("again", "bash_1"))).isFalse();

    assertThat(row(store, "bash_1")).isEqualTo(ended);
    assertThat(pendingIds(store)).isEmpty();
    assertThat(store.claim(ended)).isEmpty();
  }

  @Test
  void anotherHostWritesNothingAtTheSameEpochButDoesAtALaterOne() throws Exception {
    InboxStore a = host("a");
    InboxStore b = host("b");
    a.write(running("bash_1"), null);

    assertThat(b.write(at(1, 5, exited(running("bash_1"))), event("e", "bash_1"))).isFalse();
    assertThat(row(a, "bash_1")).isEqualTo(running("bash_1"));
    assertThat(pendingIds(a)).isEmpty();

    assertThat(b.write(at(2, 0, running("bash_1")), null)).isTrue();
    assertThat(a.write(at(1, 1, running("bash_1")), null)).isFalse();
  }

  @Test
  void aJobCanBeClaimedOnlyOnceItIsVacantAndItsOldHostIsThenFencedOff() throws Exception {
    InboxStore a = host("a");
    InboxStore b = host("b");
    JobRecord job = at(1, 7, running("bash_1"));
    a.write(job, null);
    assertThat(b.claim(job)).isEmpty();
    assertThat(a.claim(job)).isEmpty();

    setGone(a, true);
    JobRecord claimed = b.claim(job).orElseThrow();
    setGone(a, false);

    assertThat(claimed.claim()).isEqualTo(new Claim(2, 0, "b", false));
    assertThat(b.claim(job)).as("the same claim again").contains(claimed);
    assertThat(a.write(exited(job), event("stale", "bash_1"))).isFalse();
    assertThat(row(a, "bash_1")).isEqualTo(claimed);
    assertThat(pendingIds(a)).isEmpty();
  }

  @Test
  void ofHostsThatRaceForAJobThatWasLetGoOneGetsIt() throws Exception {
    InboxStore first = host("first");
    JobRecord job = letGo(running("bash_1"));
    first.write(job, null);
    assertThat(row(first, "bash_1").claim().vacant()).isTrue();

    assertThat(onThreeHosts(store -> store.claim(job).isPresent())).containsOnlyOnce(true);
  }

  @Test
  void aClosedHostLeavesItsSessionsAndJobsButNoEndedJobIsVacant() throws Exception {
    InboxStore a = host("a");
    InboxStore b = host("b");
    a.hold(SESSION, rival -> {});
    a.write(running("bash_1"), null);
    a.write(exited(running("bash_2")), null);

    a.close();
    a.close();

    assertThat(b.hold(SESSION, rival -> {}).epoch()).isPositive();
    assertThat(row(b, "bash_1")).isEqualTo(letGo(running("bash_1")));
    assertThat(row(b, "bash_2").claim().vacant()).isFalse();
  }

  @Test
  void ofRivalRequestsTheFirstStandsEvenAfterTheEnding() throws Exception {
    InboxStore owner = host("owner");
    owner.write(running("bash_1"), null);

    List<Optional<JobRequest>> standing =
        onThreeHosts(store -> store.request(ref("bash_1"), request("answer", store.hostName())));

    JobRequest first = standing.get(0).orElseThrow();
    assertThat(standing).containsOnly(Optional.of(first));
    owner.request(ref("bash_1"), request("another", "x"));
    owner.write(at(1, 1, running("bash_1")), null);
    assertThat(row(owner, "bash_1").requests()).containsExactly(first, request("another", "x"));

    owner.write(at(1, 2, exited(running("bash_1"))), null);
    assertThat(owner.request(ref("bash_1"), request("answer", "late"))).contains(first);
    assertThat(owner.request(ref("bash_1"), request("new", "late"))).isEmpty();
    assertThat(owner.request(ref("unknown"), request("new", "late"))).isEmpty();
    assertThat(row(owner, "bash_1").requests()).isEmpty();
  }

  @Test
  void aFirstRequestByTokenIsAddedOnceIfAtAll() throws Exception {
    InboxStore owner = host("owner");
    owner.write(withToken("ci_1", null), null);

    List<Optional<JobRequest>> added =
        onThreeHosts(
            store ->
                Optional.of(request(store.hostName(), "x"))
                    .filter(request -> store.requestFirst("ci_1", request, Instant.now())));

    assertThat(row(owner, "ci_1").requests())
        .hasSizeLessThan(2)
        .isEqualTo(added.stream().flatMap(Optional::stream).toList());
  }

  @Test
  void noFirstRequestIsAddedToAJobThatHasOneOrIsOver() throws Exception {
    InboxStore store = host("a");
    Instant now = Instant.ofEpochSecond(1_800_000_000);
    store.write(withToken("asked", null), null);
    store.request(ref("asked"), request("stop", "x"));
    store.write(withToken("overdue", now.minusMillis(1)), null);
    store.write(exited(withToken("ended", null)), null);

    for (String token : List.of("asked", "overdue", "ended", "unknown")) {
      assertThat(store.requestFirst(token, request("late", "x"), now)).as(token).isFalse();
    }

    assertThat(row(store, "asked").requests()).containsExactly(request("stop", "x"));
    assertThat(row(store, "overdue").requests()).isEmpty();
    assertThat(store.request(ref("ended"), request("late", "x"))).isEmpty();
  }

  /** Returns a parked job whose id is also the hash of its token. */
  private static JobRecord withToken(String id, @Nullable Instant killAt) {
    JobRecord job = parked(running(id), new Park(Set.of(id), null, null, 0));
    return new JobRecord(
        job.ref(),
        job.state(),
        job.origin(),
        job.claim(),
        job.display(),
        new Continuation(null, killAt, null, null, List.of()),
        job.park(),
        null,
        null,
        List.of());
  }

  @Test
  void aJobIsFoundByEachOfItsTokensAlsoAfterItsEnding() throws Exception {
    InboxStore store = host("a");
    JobRecord job = parked(running("ci_1"), new Park(Set.of("one", "two"), null, null, 0));
    store.write(job, null);
    assertThat(store.jobWithToken("one")).contains(job);

    store.write(exited(job), null);

    assertThat(store.jobWithToken("two")).contains(exited(job));
    assertThat(store.jobWithToken("three")).isEmpty();
  }

  @Test
  void jobsAreFoundLatestFirstBySessionUserAndStateAPageAtATime() throws Exception {
    InboxStore store = host("a");
    JobRecord first = running(ref("bash_9"), "ada");
    JobRecord second = parked(running(new JobRef("other", "bash_1"), "ada"), Park.NONE);
    JobRecord third = running(ref("bash_10"), null);
    List.of(first, second, third, exited(first)).forEach(job -> store.write(job, null));
    JobQuery all = JobQuery.latest(10);

    assertThat(store.find(all)).containsExactly(third, second, exited(first));
    assertThat(store.find(all.inSession(SESSION))).containsExactly(third, exited(first));
    assertThat(store.find(all.ofUser("ada"))).containsExactly(second, exited(first));
    assertThat(store.find(all.unended())).containsExactly(third, second);
    assertThat(store.find(all.ofUser("ada").inState(JobState.PARKED))).containsExactly(second);
    assertThat(store.find(all.inState())).isEmpty();
    assertThat(store.find(JobQuery.latest(1).olderThan(third.ref()))).containsExactly(second);
    assertThat(store.find(all.olderThan(ref("unknown")))).isEmpty();
  }

  @Test
  void aWatcherHearsOfAnotherHostsWritesRequestsAndDeath() throws Exception {
    InboxStore a = host("a");
    InboxStore b = host("b");
    AtomicInteger calls = new AtomicInteger();
    var unused = a.watch(SESSION, calls::incrementAndGet);

    for (Runnable change :
        List.<Runnable>of(
            () -> b.write(running("bash_1"), null),
            () -> b.request(ref("bash_1"), request("stop", "b")),
            () -> a.write(exited(running("bash_2")), null),
            b::close)) {
      calls.set(0);
      change.run();
      await().until(() -> calls.get() > 0);
    }
  }

  @Test
  void aWatchThatWasStoppedHearsNothing() throws Exception {
    InboxStore store = host("a");
    AtomicInteger stopped = new AtomicInteger();
    AtomicInteger open = new AtomicInteger();
    store.watch(SESSION, stopped::incrementAndGet).run();
    stopped.set(0);
    var unused = store.watch(SESSION, open::incrementAndGet);

    store.write(exited(running("bash_1")), null);

    await().until(() -> open.get() > 0);
    assertThat(stopped).hasValue(0);
  }

  @Test
  void mailIsWhatNeedsAHostInASessionThatNobodyHolds() throws Exception {
    InboxStore writer = host("writer");
    Hold held = writer.hold("held", rival -> {});
    held.append(event("e", new JobRef("held", "bash_1")));
    try (Hold failing = writer.hold("set aside", rival -> {})) {
      failing.append(event("e", new JobRef("set aside", "bash_1")));
      failing.recordFailures("e", PendingEvent.FAILURES_BEFORE_SETTING_ASIDE);
    }
    writer.write(runningIn("running on"), null);
    writer.write(waitingIn("not due", FUTURE), null);
    writer.write(waitingIn("asked", null), null);
    writer.write(waitingIn("due", PAST), null);
    writer.write(letGo(runningIn("let go")), null);
    writer.write(exited(runningIn("ended")), event("e", new JobRef("ended", "bash_1")));
    Set<String> announced = ConcurrentHashMap.newKeySet();

    var unused = host("reader").watchMail(announced::add);
    await().until(() -> announced.size() >= 3);
    assertThat(announced).containsOnly("due", "let go", "ended");

    held.close();
    writer.request(new JobRef("asked", "bash_1"), request("stop", "x"));
    await().until(() -> announced.containsAll(Set.of("held", "asked")));
    writer.close();
    await().until(() -> announced.contains("running on"));
    assertThat(announced).doesNotContain("not due", "set aside");
  }

  @Test
  void aParkedJobBecomesMailWhenItFallsDue() throws Exception {
    InboxStore store = host("a");
    Set<String> announced = ConcurrentHashMap.newKeySet();
    var unused = store.watchMail(announced::add);

    store.write(waitingIn("soon", Instant.now().plusMillis(300)), null);

    await().until(() -> announced.contains("soon"));
  }

  @Test
  void countersAreSharedAndGoWhenTheyFallToZero() throws Exception {
    InboxStore a = host("a");
    a.addToCounters(Map.of("kept", 2L, "spent", 1L, "never", -1L));
    host("b").addToCounters(Map.of("kept", 3L, "spent", -1L, "new", 1L));

    assertThat(a.counters(10)).isEqualTo(Map.of("kept", 5L, "new", 1L));
    assertThat(a.counters(1)).hasSize(1);
  }

  @Test
  void anInterruptedThreadIsServedAndStaysInterrupted() throws Exception {
    InboxStore store = host("a");
    Thread.currentThread().interrupt();
    try {
      store.hold(SESSION, rival -> {});
      store.write(exited(running("bash_1")), event("e", "bash_1"));
      assertThat(pendingIds(store)).containsExactly("e");
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private InboxStore host(String name) throws Exception {
    InboxStore store = openHost(name);
    opened.add(store);
    return store;
  }

  private <T> List<T> onThreeHosts(Function<InboxStore, T> task) throws Exception {
    return race(
        Stream.of(host("a"), host("b"), host("c"))
            .<Callable<T>>map(store -> () -> task.apply(store))
            .toList());
  }

  private static void assertHeldBy(String holder, InboxStore asker) {
    assertThatThrownBy(() -> asker.hold(SESSION, rival -> {}))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("held by " + holder);
  }

  private static JobRecord row(InboxStore store, String jobId) {
    return store.job(ref(jobId)).orElseThrow();
  }

  private static List<String> pendingIds(InboxStore store) {
    return store.pending(SESSION, 100).stream().map(each -> each.event().id()).toList();
  }

  private static JobRequest request(String key, String by) {
    return new JobRequest(key, key + " of " + by, Kind.STOP, by, "");
  }

  private static JobRecord runningIn(String sessionId) {
    return running(new JobRef(sessionId, "bash_1"), null);
  }

  private static JobRecord waitingIn(String sessionId, @Nullable Instant dueAt) {
    return letGo(parked(runningIn(sessionId), new Park(Set.of(), dueAt, dueAt, 0)));
  }

  /** No real job has all of these at once, but a store need not know that. */
  private static JobRecord withEveryField(String name, String text) {
    return new JobRecord(
        new JobRef(name, name),
        JobState.AWAITING_APPROVAL,
        new Origin(name, name, PAST, name, name),
        new Claim(3, Long.MAX_VALUE, name, false),
        new Display(
            text,
            true,
            true,
            Progress.of(0.1, 4).withMessage("größe"),
            Path.of("a", "log"),
            text,
            1L << 40,
            1234.5),
        new Continuation(
            Map.of(name, text),
            FUTURE,
            Duration.ofMillis(1500),
            Duration.ofDays(400),
            List.of(new Watch(name, text, true), new Watch("w", "", false))),
        new Park(Set.of(name), PAST, FUTURE, 2),
        new Question(text, "", text, FUTURE, text),
        new Ending(JobStatus.TIMED_OUT, OptionalInt.of(-1), false, text, text),
        List.of());
  }
}
