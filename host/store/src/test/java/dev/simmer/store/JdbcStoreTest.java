package dev.simmer.store;

import static dev.simmer.store.Place.pendingIds;
import static dev.simmer.store.Refusals.assertRefused;
import static dev.simmer.store.contract.Samples.SESSION;
import static dev.simmer.store.contract.Samples.await;
import static dev.simmer.store.contract.Samples.event;
import static dev.simmer.store.contract.Samples.exited;
import static dev.simmer.store.contract.Samples.letGo;
import static dev.simmer.store.contract.Samples.parked;
import static dev.simmer.store.contract.Samples.race;
import static dev.simmer.store.contract.Samples.ref;
import static dev.simmer.store.contract.Samples.running;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore.Hold;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRecord.Park;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.inbox.PendingEvent;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.ConversationStore.Conversation;
import dev.simmer.store.ConversationStore.TokensUsed;
import dev.simmer.store.ConversationWriter.Tally;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a store on either database does beyond the contract. */
class JdbcStoreTest extends OnEitherDatabase {

  @Test
  void afterAFailoverNoApprovalIsClaimedUntilEveryHostIsBack() throws SQLException {
    JdbcStore store = place.open();
    store.write(letGo(running("bash_1")), null);
    place.execute("UPDATE simmer_jobs SET state = 'awaiting_approval'");
    JobRecord waiting = store.job(ref("bash_1")).orElseThrow();
    place.execute(
        """
        INSERT INTO simmer_hosts
        SELECT 7, application, 'on the old primary', 1, connected_at - 1, 1 FROM simmer_hosts
        """);

    assertThatThrownBy(() -> store.claim(waiting)).hasMessageContaining("changed servers");
    place.execute("DELETE FROM simmer_hosts WHERE id = 7");

    assertThat(store.claim(waiting)).isPresent();
  }

  @Test
  void eachApplicationHasItsOwnSessionsJobsMailAndConversations() {
    JdbcStore billing = place.open(options -> options.application("billing"));
    JdbcStore support = place.open(options -> options.application("support"));
    Set<String> mail = ConcurrentHashMap.newKeySet();
    var unused = support.watchMail(mail::add);
    billing.write(parked(running("ci_1"), new Park(Set.of("hash"), null, null, 0)), null);
    billing.write(exited(running("bash_1")), event("e", "bash_1"));
    billing.addToCounters(Map.of("count", 1L));
    billing.conversations().turns(SESSION).accept(conversation(), "one", "for billing", 1);
    try (var writer = billing.conversations().open(SESSION)) {
      writer.append("one", true, List.of("for billing"), List.of());
    }

    JobRef own = new JobRef("own", "bash_1");
    support.write(exited(running(own, null)), event("e", own));
    await().until(() -> mail.contains("own"));

    assertThat(mail).containsOnly("own");
    assertThat(support.sessions()).containsExactly("own");
    assertThat(support.find(JobQuery.latest(10))).extracting(JobRecord::ref).containsExactly(own);
    assertThat(support.jobWithToken("hash")).isEmpty();
    JobRequest callback = new JobRequest("key", "id", JobRequest.Kind.COMPLETE, "", "done");
    assertThat(support.requestFirst("hash", callback, Instant.now())).isFalse();
    assertThat(billing.requestFirst("hash", callback, Instant.now())).isTrue();
    assertThat(support.counters(10)).isEmpty();
    assertThat(pendingIds(support)).isEmpty();
    assertThat(support.conversations().list("ada")).isEmpty();
    assertThat(support.conversations().messages(SESSION).read()).isEmpty();
    billing.hold(SESSION, rival -> {});
    support.hold(SESSION, rival -> {});
    assertThat(place.open().sessions()).as("a host with no name").isEmpty();
    assertThat(billing.applications()).containsExactly("billing", "support");
  }

  @Test
  void anOperatorCanQueryTheColumns() throws SQLException {
    place.open().write(exited(running(ref("bash_1"), "zoë C:\\new")), event("e", "bash_1"));

    assertThat(
            place.strings(
                """
                SELECT concat_ws('|', application, id, state, status, exit_code, output)
                FROM simmer_jobs WHERE user_name = 'zoë C:\\new' AND failed
                """))
        .containsExactly("default|bash_1|ended|exited|2|link failed");
  }

  @Test
  void aDisplacedHostWritesNothingIntoTheConversation() throws SQLException {
    JdbcStore a = place.open(options -> options.hostName("a"));
    a.hold(SESSION, rival -> {});
    a.conversations().turns(SESSION).accept(conversation(), "one", "question", 1);
    ConversationWriter stale = a.conversations().open(SESSION);
    stale.append("one", true, List.of("question \0"), List.of());
    place.execute("UPDATE simmer_hosts SET seen_at = 0 WHERE name = 'a'");
    ConversationStore b = place.open().conversations();
    b.open(SESSION).append("one", true, List.of("answer"), List.of());

    assertRefused(
        () -> stale.append("one", true, List.of("stale answer"), List.of()), "opened again");
    assertRefused(stale::delete, "opened again");
    assertRefused(() -> stale.save(new Tally("stale", 1, Instant.EPOCH)), "opened again");

    assertThat(stale.isHeld()).isFalse();
    assertThat(b.messages(SESSION).read()).containsExactly("question \0", "answer");
    assertThat(b.find(SESSION)).contains(conversation());
  }

  @Test
  void aMessageIsAcceptedOnceAndOfferedWhileNobodyHoldsItsConversation() throws Exception {
    ConversationStore one = place.open().conversations();
    ConversationStore other = place.open().conversations();
    Set<String> backlog = ConcurrentHashMap.newKeySet();
    var unused = other.watchBacklog(backlog::add);
    List<Callable<StoredTurn>> sends =
        List.of(
            () -> one.turns(SESSION).accept(conversation(), "z", "first", 2),
            () -> other.turns(SESSION).accept(conversation(), "z", "first", 2));

    race(sends);
    other.turns(SESSION).accept(conversation(), "a", "second", 2);

    assertThat(one.turns(SESSION).status().unended())
        .extracting(StoredTurn::message)
        .containsExactly("first", "second");
    await().until(() -> backlog.contains(SESSION));
  }

  @Test
  void anotherMachineDeletesItsLogsOfWhatWasErasedAndKeepsThoseOfLaterJobs(@TempDir Path machine)
      throws IOException {
    JdbcStore eraser = place.open();
    JdbcStore other = place.open(options -> options.logDirectory(machine));
    Path logs = other.logDirectory().orElseThrow();
    other.reserveJobNumbers(SESSION, 1, 10);
    Path old = Files.createDirectories(logs.resolve(SESSION + ".bash_1.1"));

    assertThat(eraser.erase(SESSION, 0)).isTrue();
    long later = other.reserveJobNumbers(SESSION, 1, 10);
    Path kept = Files.createDirectories(logs.resolve(SESSION + ".bash_" + later + ".2"));
    Path anothers = Files.createDirectories(logs.resolve("another.bash_1.3"));
    var unused = other.watchMail(id -> {});

    await().until(() -> Files.notExists(old));
    other.close();
    assertThat(List.of(kept, anothers)).allMatch(Files::exists);
  }

  @Test
  void tokensCountForTheirPeriodAndTheOwnersOutliveTheConversation() {
    ConversationStore store = place.open().conversations();
    store.turns(SESSION).accept(conversation(), "one", "question", 1);
    ConversationWriter writer = store.open(SESSION);
    Instant nextDay = Instant.ofEpochSecond(86_400);

    writer.save(new Tally("{}", 100, Instant.EPOCH));
    assertThat(store.tokensUsed("ada", SESSION, nextDay)).isEqualTo(new TokensUsed(0, 0));
    writer.save(new Tally("{}", 20, nextDay));
    writer.save(new Tally("{}", 3, Instant.EPOCH));
    assertThat(store.tokensUsed("ada", SESSION, nextDay)).isEqualTo(new TokensUsed(23, 23));

    writer.delete();
    writer.save(new Tally("{}", 5, nextDay));
    assertThat(store.tokensUsed("ada", SESSION, nextDay)).isEqualTo(new TokensUsed(23, 0));
    assertThat(store.find(SESSION)).isEmpty();
  }

  @Test
  void messagesWithoutASessionKeepTheirOrderAndMakeNone() throws Exception {
    JdbcStore store = place.open();
    ConversationStore.Messages notes = store.conversations().messages("notes");
    Callable<Boolean> append =
        () -> {
          notes.append(List.of("call", "result"));
          return true;
        };

    race(Collections.nCopies(3, append));

    assertThat(notes.read()).containsExactly("call", "result", "call", "result", "call", "result");
    assertThat(store.sessions()).isEmpty();
  }

  @Test
  void aListenerThatThrowsHarmsNoOtherAndIsCalledAgain() {
    JdbcStore store = place.open();
    AtomicInteger failures = new AtomicInteger();
    Set<String> mail = ConcurrentHashMap.newKeySet();
    Runnable broken =
        () -> {
          failures.incrementAndGet();
          throw new AssertionError("a listener's own fault, as this test intends");
        };
    var unused = List.of(store.watchMail(id -> broken.run()), store.watch(SESSION, broken));
    var unusedToo = store.watchMail(mail::add);

    store.write(exited(running("bash_1")), event("e", "bash_1"));

    await().until(() -> mail.contains(SESSION) && failures.get() >= 3);
  }

  @Test
  void mailThatNobodyTakesDoesNotHideTheRest() throws SQLException {
    JdbcStore store = place.open();
    store.write(letGo(running("bash_1")), null);
    place.copyJob(1500);
    store.write(letGo(running(new JobRef("last", "bash_1"), null)), null);
    Set<String> mail = ConcurrentHashMap.newKeySet();

    var unused = place.open().watchMail(mail::add);

    await().until(() -> mail.contains("last"));
  }

  @Test
  void aHostWhoseHeartbeatIsOldIsGoneThoughItHasItsLock() throws Exception {
    Timeouts hasty =
        Boolean.getBoolean("simmer.soak")
            ? Timeouts.STANDARD
            : Place.withSilence(Duration.ofSeconds(4));
    try (AgentProcess frozen = new AgentProcess(place.url, directory.resolve("frozen"), hasty)) {
      assertThat(frozen.ask("open")).isEqualTo("ok");
      JdbcStore other = place.open(options -> options.timeouts(hasty));
      assertRefused(() -> other.hold(SESSION, rival -> {}), "is held by");

      frozen.signal("STOP");

      await()
          .ignoreException(StoreException.class)
          .until(() -> other.hold(SESSION, rival -> {}) != null);
      frozen.signal("CONT");
      assertThat(frozen.awaitSaid("displaced", 1)).containsExactly(other.hostName());
    }
  }

  @Test
  void anEndingWhoseEventFailsIsNotRecorded() {
    JdbcStore store = place.open();
    store.write(running("bash_1"), null);
    Event unwritable = Event.of("e", SESSION, "bash_1", "t", "", Map.of("x", new Object()));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.write(exited(running("bash_1")), unwritable));
    assertThat(store.job(ref("bash_1"))).contains(running("bash_1"));
  }

  @Test
  void noNameMakesASessionUnreadable() {
    JdbcStore store = place.open();
    String longest = new String(new Random(7).ints(200, 0x20000, 0x2a000).toArray(), 0, 200);
    assertRefused(() -> store.hold(longest + "x", rival -> {}), "200 characters");
    Event event = Event.of("e", longest, "j", "t", "", Map.of("x".repeat(60_000), 1));

    store.hold(longest, rival -> {}).append(event);

    assertThat(store.pending(longest, 1)).containsExactly(new PendingEvent(event, 0));
  }

  @Test
  void hostsThatStartTogetherCreateOneStore() throws Exception {
    Callable<UUID> start = () -> place.open().id();

    assertThat(Set.copyOf(race(Collections.nCopies(4, start)))).hasSize(1);
  }

  @Test
  void aStoreNeedNotBeCreated() {
    assertRefused(() -> place.open(JdbcStore.Builder::existingOnly), "does not exist yet");
    assertThat(directory).isEmptyDirectory();

    place.open().close();
    assertThat(place.open(JdbcStore.Builder::existingOnly).sessions()).isEmpty();
  }

  @Test
  void aNewerSchemaIsRefusedUntouched() throws Exception {
    place.open().close();
    place.execute("UPDATE simmer_store SET version = 3");

    assertRefused(place::open, "schema version 3", "Upgrade Simmer");
    assertThat(place.strings("SELECT version FROM simmer_store")).containsExactly("3");
    assertThat(place.strings("SELECT id FROM simmer_hosts")).isEmpty();
  }

  @Test
  void aDamagedRowIsCalledCorrupt() throws Exception {
    JdbcStore store = place.open();
    store.write(exited(running("bash_1")), event("e", "bash_1"));
    for (String damage : List.of("{\"tool", "null", "\u001a00")) {
      place.execute("UPDATE simmer_jobs SET checkpoint = '" + damage + "'");
      place.execute("UPDATE simmer_events SET payload = '" + damage + "'");

      assertRefused(() -> store.job(ref("bash_1")), "is corrupt");
      assertRefused(() -> store.pending(SESSION, 1), "is corrupt");
    }
  }

  @Test
  void aClosedStoreSaysSoAndLeavesNoThread() {
    JdbcStore store = place.open();
    Hold hold = store.hold(SESSION, rival -> {});
    store.close();
    hold.close();

    assertRefused(() -> store.pending(SESSION, 1), "is closed");
    await()
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread -> thread.getName().startsWith("simmer-store")));
  }

  private static Conversation conversation() {
    return new Conversation(SESSION, "ada", "main", "Hello", Instant.ofEpochMilli(5), "{}");
  }
}
