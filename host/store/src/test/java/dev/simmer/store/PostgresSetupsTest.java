package dev.simmer.store;

import static dev.simmer.store.Place.pendingIds;
import static dev.simmer.store.Refusals.assertRefused;
import static dev.simmer.store.contract.Samples.SESSION;
import static dev.simmer.store.contract.Samples.await;
import static dev.simmer.store.contract.Samples.event;
import static dev.simmer.store.contract.Samples.letGo;
import static dev.simmer.store.contract.Samples.ref;
import static dev.simmer.store.contract.Samples.running;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.StoreException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which people set PostgreSQL up, on the tests' own server. */
class PostgresSetupsTest {
  @TempDir Path directory;
  private PostgresServer server;
  private Place place;

  @BeforeEach
  void create() throws Exception {
    server = PostgresServer.require();
    place = Place.postgres(server.url(), directory);
  }

  @AfterEach
  void close() throws Exception {
    if (place != null) {
      place.close();
    }
  }

  @Test
  void eachSchemaHasItsOwnStoreWhateverFollowsItInTheSearchPath() throws Exception {
    JdbcStore behind = place.open();
    behind.hold(SESSION, rival -> {}).append(event("e", "bash_1"));

    try (Place front = Place.postgres(server.url(), directory)) {
      JdbcStore store = front.open(front.url + "," + place.schema, options -> options);

      store.hold(SESSION, rival -> {});
      assertThat(pendingIds(store)).isEmpty();
      assertThat(store.id()).isNotEqualTo(behind.id());
    }
  }

  @Test
  void aUsersPoolGetsItsConnectionsBackAsTheyWere() throws Exception {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(place.url);
      pool.setMaximumPoolSize(2);
      pool.setAutoCommit(false);
      pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
      try (JdbcStore store = JdbcStore.builder(pool).hostName("pooled").open()) {
        store.hold(SESSION, rival -> {}).append(event("e", "bash_1"));
        assertThat(pendingIds(place.open())).containsExactly("e");
        assertRefused(() -> place.open().hold(SESSION, rival -> {}), "held by pooled");
      }

      try (Connection first = pool.getConnection();
          Connection second = pool.getConnection()) {
        assertThat(List.of(leftOn(first), leftOn(second))).containsOnly("0 0 0 0 0");
        assertThat(first.getAutoCommit() || second.getAutoCommit()).isFalse();
      }
    }
  }

  @Test
  void behindPgBouncerInTransactionModeADeadHostLosesItsSessionAndNothingLeaks() throws Exception {
    try (PgBouncer bouncer = new PgBouncer(server, place.schema, directory);
        AgentProcess doomed = new AgentProcess(bouncer.url(), directory.resolve("doomed"))) {
      JdbcStore store = place.open(bouncer.url(), options -> options);
      assertThat(doomed.ask("open")).isEqualTo("ok");
      assertRefused(() -> store.hold(SESSION, rival -> {}), "is held by");
      AtomicInteger changes = new AtomicInteger();
      var unused = store.watch("watched", changes::incrementAndGet);
      for (int i = 0; i < 10; i++) {
        store.write(running("bash_" + i), null);
      }
      place.open().write(running(new JobRef("watched", "bash_1"), null), null);
      await().until(() -> changes.get() > 0);

      doomed.kill();

      // These hosts would wait five minutes for a heartbeat, so only the lock can tell them.
      await()
          .ignoreException(StoreException.class)
          .until(() -> store.hold(SESSION, rival -> {}) != null);
      store.close();
      try (Connection client = DriverManager.getConnection(bouncer.url() + "&prepareThreshold=0")) {
        for (int i = 0; i < 5; i++) {
          assertThat(leftOn(client)).isEqualTo("0 0 0 0 0");
        }
      }
    }
  }

  @Test
  void everyCharacterSurvivesInADatabaseThatIsNotUnicode() throws Exception {
    place.execute("CREATE DATABASE " + place.schema + " ENCODING LATIN1 TEMPLATE template0");
    JobRecord job = running(ref("bash_1"), "zoë 🍲 \0 \ud800");
    try (JdbcStore store =
        JdbcStore.open(server.url().replace("/postgres?", "/" + place.schema + "?"))) {
      store.write(job, null);

      assertThat(store.find(JobQuery.latest(1).ofUser(job.origin().user()))).containsExactly(job);
    }
  }

  @Test
  void anIdleHostReadsNoRowsOfRunningOrEndedJobs() throws Exception {
    JdbcStore runner = place.open();
    runner.write(running("bash_1"), null);
    place.copyJob(Boolean.getBoolean("simmer.soak") ? 100_000 : 5_000);
    place.execute(
        "UPDATE simmer_jobs SET state = 'ended', ended_at = 1e13 WHERE seq % 2 = 0; ANALYZE simmer_jobs");
    long before = rowsRead();
    JdbcStore idle = place.open(place.url + "&ApplicationName=idle", options -> options);
    AtomicInteger scans = new AtomicInteger();
    idle.write(letGo(running(new JobRef("mail", "bash_1"), null)), null);
    idle.hold(SESSION, rival -> {});
    var unused =
        List.of(idle.watch(SESSION, () -> {}), idle.watchMail(id -> scans.incrementAndGet()));

    await().until(() -> scans.get() >= 3);
    idle.close();

    // A connection reports its counts as it ends.
    await()
        .until(
            () ->
                place
                    .strings("SELECT 1 FROM pg_stat_activity WHERE application_name = 'idle'")
                    .isEmpty());
    await().until(() -> rowsRead() > before);
    assertThat(rowsRead() - before).isLessThan(100);
  }

  private long rowsRead() throws SQLException {
    return Long.parseLong(
        place
            .strings(
                """
                SELECT seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relid = t.relid)
                FROM pg_stat_user_tables t WHERE relid = 'simmer_jobs'::regclass
                """)
            .get(0));
  }

  /** Returns a connection's timeouts, and how many channels and locks it has. */
  private static String leftOn(Connection connection) throws SQLException {
    return Sql.plain(connection)
        .strings(
            """
            SELECT concat_ws(' ', current_setting('statement_timeout'), current_setting('lock_timeout'),
              current_setting('idle_in_transaction_session_timeout'),
              (SELECT count(*) FROM pg_listening_channels()),
              (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()))
            """)
        .get(0);
  }
}
