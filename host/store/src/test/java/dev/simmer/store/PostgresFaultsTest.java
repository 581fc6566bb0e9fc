package dev.simmer.store;

import static dev.simmer.store.Place.pendingIds;
import static dev.simmer.store.Refusals.SECRET;
import static dev.simmer.store.Refusals.assertRefused;
import static dev.simmer.store.contract.Samples.SESSION;
import static dev.simmer.store.contract.Samples.await;
import static dev.simmer.store.contract.Samples.event;
import static dev.simmer.store.contract.Samples.exited;
import static dev.simmer.store.contract.Samples.ref;
import static dev.simmer.store.contract.Samples.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore.Hold;
import dev.simmer.host.inbox.StoreException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Refusals and outages, on the tests' own server. */
class PostgresFaultsTest {
  private static final Duration NEVER = Duration.ofHours(1);

  @TempDir Path directory;
  private PostgresServer server;
  private Place place;

  /** A second login, so that one host can be cut off while the others go on. */
  private String role;

  @BeforeEach
  void create() throws Exception {
    server = PostgresServer.require();
    place = Place.postgres(server.url(), directory);
    role = place.schema;
    place.execute("CREATE ROLE %s LOGIN PASSWORD '%s &+' IN ROLE admin".formatted(role, SECRET));
  }

  @AfterEach
  void close() throws Exception {
    if (place != null) {
      server.start();
      place.close();
    }
  }

  @Test
  void aWrongPasswordDatabaseOrSchemaIsNamed() {
    assertRefused(() -> open(server.url("admin", SECRET + "-wrong")), "refused the login", "admin");
    assertRefused(() -> open(place.url.replace("/postgres?", "/nowhere?")), "does not exist");
    assertRefused(() -> open(server.url() + "&currentSchema=nowhere"), "does not exist");
    assertRefused(() -> open(server.url() + "&currentSchema=nowhere," + place.schema), "nowhere");
  }

  @Test
  void aReadOnlyServerOrUserIsNamed() throws SQLException {
    String readOnly = place.url + "&options=-c%20default_transaction_read_only=on";
    assertRefused(() -> open(readOnly), "is read-only");
    place.open().close();
    assertRefused(() -> open(readOnly), "is read-only");

    place.execute("REVOKE admin FROM %1$s; GRANT pg_read_all_data TO %1$s".formatted(role));
    assertRefused(this::openAsRole, "is read-only", "permission denied");
  }

  @Test
  void aReadOnlyOrAbsentServerIsSparedAndUsedAgainAfterwards() throws Exception {
    JdbcStore store = open(roleUrl() + "&socketFactory=" + CountingSockets.class.getName());

    place.execute("ALTER ROLE " + role + " SET default_transaction_read_only = on");
    terminate("usename");
    assertThat(connectionsMadeWhileFailing(store)).isLessThan(20);
    assertRefused(() -> store.write(running("bash_1"), null), "is read-only");

    place.execute("ALTER ROLE " + role + " RESET default_transaction_read_only");
    server.crash();
    assertThat(connectionsMadeWhileFailing(store)).isLessThan(20);

    server.start();
    await().ignoreException(StoreException.class).until(() -> store.write(running("bash_1"), null));
  }

  @Test
  void aLockedTableIsNamedAndWorksAgainAfterwards() throws SQLException {
    JdbcStore store = place.open(place.url + "&socketTimeout=60", it -> it.timeouts(hasty()));
    try (Connection other = place.connect();
        Statement statement = other.createStatement()) {
      statement.execute("BEGIN; LOCK simmer_events");
      assertRefused(() -> store.write(running("bash_1"), event("e", "bash_1")), "is locked");
    }

    store.write(running("bash_1"), event("e", "bash_1"));
    assertThat(pendingIds(store)).containsExactly("e");
  }

  @Test
  void aWriteThatTheServerUndoesToEndADeadlockIsMadeAgain() throws SQLException {
    JdbcStore store = place.open(place.url + "&options=-c%20deadlock_timeout=3s", it -> it);
    store.write(running("bash_1"), null);
    try (Connection other = place.connect();
        Statement statement = other.createStatement()) {
      // Whoever looks for the deadlock first is undone, so this one must not look.
      statement.execute("BEGIN; SET LOCAL deadlock_timeout = '1h'");
      statement.execute("SELECT FROM simmer_sessions FOR UPDATE");
      var write = whenBlocked(() -> store.write(exited(running("bash_1")), event("e", "bash_1")));
      statement.execute("SELECT FROM simmer_jobs FOR UPDATE");
      statement.execute("COMMIT");

      assertThat(write.join()).isTrue();
    }
    assertThat(pendingIds(store)).containsExactly("e");
  }

  @Test
  void anErasureLetsAWriteThatIsUnderWayFinish() throws SQLException {
    JdbcStore store = place.open();
    store.write(running("bash_1"), null);
    try (Connection writer = place.connect();
        Statement statement = writer.createStatement()) {
      statement.execute("BEGIN; SELECT FROM simmer_jobs FOR UPDATE");
      var erasure = whenBlocked(() -> store.erase(SESSION, 0));
      statement.execute("SELECT FROM simmer_sessions FOR UPDATE NOWAIT");
      statement.execute("COMMIT");

      assertThat(erasure.join()).isTrue();
    }
    assertThat(store.job(ref("bash_1"))).isEmpty();
  }

  /** Starts the work, and returns once it waits for a lock. */
  private CompletableFuture<Boolean> whenBlocked(Supplier<Boolean> work) {
    CompletableFuture<Boolean> result = CompletableFuture.supplyAsync(work);
    await().until(() -> !place.strings("SELECT pid FROM pg_locks WHERE NOT granted").isEmpty());
    return result;
  }

  @Test
  void aHostThatFreezesInATransactionDoesNotKeepItsLocks() throws Exception {
    JdbcStore frozen = place.open(it -> it.timeouts(hasty()));
    Freezer freezer = new Freezer();
    Event slow = Event.of("e", SESSION, "bash_1", "t", "", Map.of("value", freezer));
    CompletableFuture<Boolean> write =
        CompletableFuture.supplyAsync(() -> frozen.write(running("bash_1"), slow));
    freezer.frozen.await();

    Hold hold = place.open().hold(SESSION, rival -> {});

    assertThat(hold.epoch()).isPositive();
    freezer.thawed.countDown();
    assertThat(write.join()).as("the write is made again once the host goes on").isTrue();
    assertThat(pendingIds(frozen)).containsExactly("e");
  }

  @Test
  void otherTablesAreWelcomeButMissingOnesAreCorruption() throws SQLException {
    place.execute("CREATE TABLE recipes (name TEXT)");
    place.open().close();
    place.execute("DROP TABLE simmer_hosts");

    assertRefused(place::open, "is corrupt", "simmer_hosts");
  }

  @Test
  void aRestartKeepsHoldsAndJobsEvenOfAHostThatIsSlowToReturn() throws Exception {
    JdbcStore holder = place.open();
    AtomicInteger recoveries = recoveriesOf(holder);
    List<String> rivals = new CopyOnWriteArrayList<>();
    holder.hold(SESSION, rivals::add);
    JdbcStore slow = openAsRole();
    slow.hold("its own", rival -> {});
    slow.write(running("bash_1"), null);
    place.execute("ALTER ROLE " + role + " NOLOGIN");

    server.crash();
    assertRefused(() -> holder.pending(SESSION, 1), "is unreachable");
    server.start();

    await().until(() -> recoveries.get() > 0);
    JdbcStore newcomer = place.open();
    assertThat(isVacant(holder)).isFalse();
    assertThat(isVacant(newcomer)).isFalse();
    assertRefused(() -> newcomer.hold("its own", rival -> {}), "is held");

    // The hosts get no time to reconnect here, so the holder keeps the session only if it has
    // really taken its lock again.
    JdbcStore impatient = open(Duration.ZERO, Duration.ZERO);
    assertRefused(() -> impatient.hold(SESSION, rival -> {}), "is held");
    assertThat(isVacant(impatient)).isTrue();

    place.execute("ALTER ROLE " + role + " LOGIN");
    await().until(() -> !isVacant(impatient));
    assertThat(rivals).isEmpty();
  }

  @Test
  void anOutageWithNoRestartGivesTheSameGrace() throws SQLException {
    JdbcStore holder = place.open(place.url + "&ApplicationName=" + role, it -> it);
    AtomicInteger recoveries = recoveriesOf(holder);
    openAsRole().write(running("bash_1"), null);

    cutOffRole();
    terminate("application_name");

    await().until(() -> recoveries.get() > 0);
    assertThat(isVacant(holder)).isFalse();
  }

  @Test
  void aHostThatLosesItsLockKeepsItsJobsThroughABlip() throws SQLException {
    openAsRole().write(running("bash_1"), null);

    cutOffRole();

    JdbcStore strict = open(NEVER, Duration.ofMillis(200));
    await().until(() -> isVacant(strict));
    assertThat(isVacant(open(NEVER, NEVER))).isFalse();
  }

  @Test
  void aHostThatWasCutOffLearnsWhatItLostAndMissed() throws SQLException {
    JdbcStore other = place.open(it -> it.hostName("the other"));
    JdbcStore absent = openAsRole();
    List<String> rivals = new CopyOnWriteArrayList<>();
    AtomicInteger changes = new AtomicInteger();
    Hold lapsed = absent.hold("taken", rivals::add);
    Hold released = absent.hold("released", rival -> {});
    absent.hold(SESSION, rivals::add);

    cutOffRole();
    var unused = absent.watch(SESSION, changes::incrementAndGet);
    released.close();
    other.hold("taken", rival -> {});
    other.write(exited(running("bash_1")), event("e", "bash_1"));
    place.execute("ALTER ROLE " + role + " LOGIN");

    await().until(() -> changes.get() > 0 && !rivals.isEmpty());
    assertThat(pendingIds(absent)).containsExactly("e");
    assertThat(rivals).containsExactly("the other");
    lapsed.close();
    assertRefused(() -> absent.hold("taken", rival -> {}), "is held");
    await()
        .ignoreException(StoreException.class)
        .untilAsserted(() -> other.hold("released", rival -> {}));
  }

  @Test
  void afterAFailoverThatLosesWritesHoldsAreTakenAgainAndNoIdOrEpochIsReused() throws Exception {
    JdbcStore holder = place.open(it -> it.hostName("the holder"));
    holder.reserveJobNumbers("known", 1, 64);
    Path standby = server.copy();
    List<String> rivals = new CopyOnWriteArrayList<>();
    AtomicInteger recoveries = recoveriesOf(holder);
    Hold kept = holder.hold(SESSION, rivals::add);
    Hold released = holder.hold("released", rival -> {});
    released.close();
    holder.reserveJobNumbers(SESSION, 1, 64);
    holder.reserveJobNumbers("known", 1, 64);

    server.failOverTo(standby);

    await().until(() -> recoveries.get() > 0);
    JdbcStore newcomer = place.open();
    assertRefused(() -> newcomer.hold(SESSION, rival -> {}), "held by the holder");
    kept.append(event("e", "bash_1"));
    assertThat(pendingIds(newcomer)).containsExactly("e");
    assertThat(rivals).isEmpty();
    assertThat(newcomer.reserveJobNumbers(SESSION, 1, 1)).isGreaterThan(64);
    assertThat(newcomer.reserveJobNumbers("known", 1, 1)).isGreaterThan(128);
    assertThat(newcomer.hold("released", rival -> {}).epoch()).isGreaterThan(released.epoch());
  }

  /** Writes 200 times in two seconds, as the retries of 20 hand-offs would. */
  private static int connectionsMadeWhileFailing(JdbcStore store) throws InterruptedException {
    int before = CountingSockets.MADE.get();
    long start = System.nanoTime();
    for (int i = 0; i < 200; i++) {
      assertRefused(() -> store.write(running("bash_1"), null), "The store");
      Thread.sleep(10);
    }
    // On a busy machine the loop takes longer, and one try a second is allowed for that.
    long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
    return CountingSockets.MADE.get() - before - (int) seconds;
  }

  private static Timeouts hasty() {
    return new Timeouts(Duration.ofSeconds(2), NEVER, NEVER, NEVER, Place.HEARTBEAT);
  }

  private static boolean isVacant(JdbcStore observer) {
    return observer.job(ref("bash_1")).orElseThrow().claim().vacant();
  }

  private static AtomicInteger recoveriesOf(JdbcStore store) {
    AtomicInteger count = new AtomicInteger();
    var unused = store.watchRecovery(count::incrementAndGet);
    return count;
  }

  private JdbcStore open(String url) {
    return place.open(url, options -> options);
  }

  private JdbcStore open(Duration outageGrace, Duration blipGrace) {
    return place.open(
        it ->
            it.timeouts(
                new Timeouts(
                    Duration.ofMinutes(1), outageGrace, blipGrace, NEVER, Place.HEARTBEAT)));
  }

  private String roleUrl() {
    return server.url(role, SECRET + "%20%26%2B") + "&currentSchema=" + place.schema;
  }

  private JdbcStore openAsRole() {
    return open(roleUrl());
  }

  private void cutOffRole() throws SQLException {
    place.execute("ALTER ROLE " + role + " NOLOGIN");
    terminate("usename");
  }

  /** Ends the connections that have the role's name in a column, and waits until they have gone. */
  private void terminate(String column) throws SQLException {
    place.execute(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE %s = '%s'"
            .formatted(column, role));
  }

  /** A value that holds up the thread that writes it as JSON, which is in a transaction then. */
  static final class Freezer {
    final CountDownLatch frozen = new CountDownLatch(1);
    final CountDownLatch thawed = new CountDownLatch(1);

    public int getValue() throws InterruptedException {
      frozen.countDown();
      thawed.await();
      return 1;
    }
  }
}
