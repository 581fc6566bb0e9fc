package dev.simmer.store;

import static dev.simmer.store.Refusals.assertRefused;
import static dev.simmer.store.contract.Samples.SESSION;
import static dev.simmer.store.contract.Samples.await;
import static dev.simmer.store.contract.Samples.event;
import static dev.simmer.store.contract.Samples.running;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.io.Resources;
import dev.simmer.guard.GuardPlugin;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore.Hold;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRecord.Continuation;
import dev.simmer.host.inbox.JobRecord.Ending;
import dev.simmer.host.inbox.JobRecord.Watch;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Progress;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.store.ConversationStore.Conversation;
import dev.simmer.terminal.TerminalPlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Stores that released versions wrote must open for ever, so a fixture is never changed. Those
 * named {@code release-*} were left by the real releases, whose hosts were killed with jobs under
 * way. A {@code .sql} file is what {@code pg_dump --schema simmer_fixture --inserts --no-owner}
 * printed.
 */
class MigrationTest extends OnEitherDatabase {
  private static final String NIGHTLY = "nightly";
  private static final String ZOES_CHAT = "chat-73b575659253e4b97ac9fbeecc94f608";
  private static final String BOBS_CHAT = "chat-ba627abf2f9bdb7136fae2e45e4b2565";

  @ParameterizedTest
  @ValueSource(strings = {"release-0.1.0", "release-0.2.0"})
  void endingsEventsAndNumbersArriveWhole(String fixture) throws Exception {
    load(fixture);
    String id = place.strings("SELECT id FROM simmer_store").get(0);

    JdbcStore store = open("default");

    assertThat(store.id()).as("the name of the directory of logs").hasToString(id);
    assertThat(store.sessions()).containsExactly("größe \"\\", NIGHTLY);
    JobRecord failed = job(store, "bash_2");
    assertThat(failed.ending())
        .isEqualTo(new Ending(JobStatus.EXITED, OptionalInt.of(2), false, "", "größe 🍲 C:\\new"));
    assertThat(failed.claim().host()).isEqualTo("builder-1");
    assertThat(failed.display().log()).hasParentRaw(Path.of("/tmp/simmer-fixture/logs", id));
    assertThat(job(store, "bash_3").needsHostAt(Instant.EPOCH)).isTrue();
    Hold hold = store.hold(NIGHTLY, rival -> {});
    hold.append(event("bash_1:ended", new JobRef(NIGHTLY, "bash_1")));
    assertThat(store.pending(NIGHTLY, 10))
        .extracting(each -> each.event().jobId())
        .startsWith("bash_2")
        .doesNotContain("bash_1");
    assertThat(store.pending(NIGHTLY, 1).get(0).event().payload()).containsEntry("exitCode", 2);
    assertThat(store.reserveJobNumbers(NIGHTLY, 1, 1)).isGreaterThan(6);
  }

  @Test
  void nulsAndLoneSurrogatesArriveWhole() throws Exception {
    load("version-1");

    JdbcStore store = open("default");

    assertThat(store.pending(SESSION, 10))
        .singleElement()
        .extracting(each -> each.event().payload().get("stdout"))
        .isEqualTo("größe 🍲 \0 \ud800 'it'\n");
    assertThat(store.reserveJobNumbers(SESSION, 1, 1)).isEqualTo(65);
  }

  @Test
  void checkpointsApprovalsWatchesAndAttachmentsArriveWhole() throws Exception {
    load("release-0.2.0");

    JdbcStore store = open("default");

    assertThat(store.find(JobQuery.latest(10).inSession(NIGHTLY)))
        .extracting(job -> job.ref().jobId())
        .containsExactly("bash_6", "shot_5", "build_4", "bash_3", "bash_2", "bash_1");
    Continuation command = job(store, "bash_3").continuation();
    assertThat(command.checkpoint()).containsKeys("keeper", "leader", "machine");
    assertThat(command.timeout()).hasSeconds(1_000_000_000);
    assertThat(command.killAt()).isAfter(Instant.parse("2050-01-01T00:00:00Z"));
    JobRecord build = job(store, "build_4");
    assertThat(build.continuation().checkpoint()).isEqualTo(Map.of("name", "größe \0 \ud800"));
    assertThat(build.continuation().watches()).extracting(Watch::pattern).containsExactly("linked");
    assertThat(build.display().progress()).isEqualTo(Progress.of(1, 4).withMessage("compiling"));
    assertThat(job(store, "bash_6").state()).isEqualTo(JobState.AWAITING_APPROVAL);
    assertThat(job(store, "bash_6").question().arguments()).contains("echo deployed");
    assertThat(store.pending(NIGHTLY, 10).get(1).event().attachments())
        .containsExactly(Attachment.of("größe.png", "image/png", new byte[] {0, -1, 10}));
  }

  @Test
  void aHostCarriesOnWithWhatRelease020Left() throws Exception {
    load("release-0.2.0");
    List<Event> events = new CopyOnWriteArrayList<>();
    ToolPlugin builds =
        registry -> {
          registry.addTool(
              ToolSpec.of("build", "Builds.", RemoteBuilds.Build.class),
              (build, job) -> ToolResult.of(""));
          registry.addResumer(
              "build",
              (saved, job) -> {
                job.println("linked");
                job.sleep(Duration.ofMillis(500));
                return ToolResult.of("resumed " + saved.get("name").length());
              });
        };
    try (Host host =
            Host.builder()
                .plugin(new TerminalPlugin())
                .plugin(new GuardPlugin())
                .plugin(builds)
                .configuration(
                    Configuration.builder().set("guard.ask", List.of("echo deploy*")).build())
                .store(open("default"))
                .build();
        Session session =
            host.newSession()
                .id(NIGHTLY)
                .directory(directory)
                .onApproval(approval -> approval.approve("ada"))
                .open()) {
      session.onWake(
          batch -> {
            events.addAll(batch.events());
            batch.acknowledge();
          });
      session.awaitNothingOwed();
    }

    assertThat(events)
        .filteredOn(event -> !event.type().equals(Event.JOB_MATCHED))
        .extracting(Event::jobId, event -> event.payload().get("status"))
        .containsExactlyInAnyOrder(
            tuple("bash_2", "exited"),
            tuple("bash_3", "lost"),
            tuple("build_4", "exited"),
            tuple("shot_5", "exited"),
            tuple("bash_6", "exited"));
    assertThat(events.stream().map(Event::text).collect(joining()))
        .contains("resumed 9", "deployed\n");
  }

  @Test
  void conversationsAndTheirJobsGoToTheFirstApplicationThatKeepsAny() throws Exception {
    load("release-0.2.0");
    List<String> bodies =
        place.strings(
            "SELECT body FROM simmer_messages WHERE conversation_id = '%s' ORDER BY position"
                .formatted(ZOES_CHAT));
    assertThat(open("default").sessions()).doesNotContain(ZOES_CHAT, BOBS_CHAT);

    JdbcStore service = open("service");
    ConversationStore conversations = service.conversations();

    assertThat(conversations.list("zoë"))
        .extracting(Conversation::sessionId, Conversation::name)
        .containsExactly(tuple(ZOES_CHAT, "main"));
    assertThat(conversations.find(ZOES_CHAT).orElseThrow().state()).contains("\"wakes\":1");
    assertThat(conversations.messages(ZOES_CHAT).read()).isNotEmpty().isEqualTo(bodies);
    assertThat(service.sessions()).containsExactly(ZOES_CHAT, BOBS_CHAT);
    assertThat(service.find(JobQuery.latest(10).ofUser("bob").unended())).hasSize(1);
    assertThat(open("later").conversations().list("zoë")).isEmpty();
  }

  @Test
  void aSessionGoesToTheApplicationThatUpgradesOrElseToTheFirstThatOpensIt() throws Exception {
    load("release-0.1.0");
    open("default");
    JdbcStore named = open("named");

    named.hold(NIGHTLY, rival -> {});

    assertThat(named.pending(NIGHTLY, 10)).hasSize(1);
    assertThat(named.find(JobQuery.latest(10))).hasSize(3);
    JdbcStore later = open("later");
    later.hold(NIGHTLY, rival -> {});
    assertThat(later.pending(NIGHTLY, 10)).isEmpty();
    assertThat(open("default").sessions()).doesNotContain(NIGHTLY);
  }

  @Test
  void aHostOfAnEarlierReleaseThatIsAliveIsNamedAndNothingChanges() throws Exception {
    load("release-0.1.0");
    long host = Long.parseLong(place.strings("SELECT id FROM simmer_hosts").get(0));
    Path lockFile = Path.of(directory.toRealPath() + "/store.db-lock");
    try (Connection connection = place.connect();
        Statement statement = connection.createStatement()) {
      if (database.equals("sqlite")) {
        LockFile.lock(lockFile, host);
      } else {
        statement.execute("SELECT pg_advisory_lock_shared(" + host + ")");
      }

      assertRefused(place::open, "an earlier Simmer is using it: builder-1.");

      assertThat(place.strings("SELECT version FROM simmer_store")).containsExactly("1");
    } finally {
      LockFile.unlock(lockFile, host);
    }
    await().ignoreException(StoreException.class).until(() -> open("named").sessions().size() == 2);
  }

  @Test
  void aRowThatCannotBeReadIsNamedAndNothingChanges() throws Exception {
    load("release-0.1.0");
    place.execute("UPDATE simmer_jobs SET body = '{}' WHERE id = 'bash_3'");

    assertRefused(place::open, "cannot be upgraded", "simmer_jobs with seq");

    assertThat(place.strings("SELECT body FROM simmer_jobs")).hasSize(4);
  }

  @Test
  void aHostThatIsKilledHalfWayLosesNothing() throws Exception {
    load("release-0.2.0");
    place.copyJob(20_000);
    try (AgentProcess agent = new AgentProcess(place.url, directory.resolve("agent"))) {
      await().until(this::isCopyingJobs);
    }

    assertThat(place.strings("SELECT version FROM simmer_store")).containsExactly("1");
    assertThat(place.strings("SELECT count(*) FROM simmer_jobs")).containsExactly("20009");
    place.execute("DELETE FROM simmer_jobs WHERE session_id LIKE 'copy %'");
    assertThat(open("default").find(JobQuery.latest(100))).hasSize(7);
  }

  @Test
  void whoeverCouldUseTheOldTablesCanUseTheNewOnes() throws Exception {
    assumeTrue(database.equals("postgres"), "SQLite has no users");
    load("release-0.1.0");
    place.execute(
        """
        CREATE ROLE %1$s; GRANT USAGE ON SCHEMA %1$s TO %1$s;
        GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA %1$s TO %1$s
        """
            .formatted(place.schema));
    open("default");

    JdbcStore worker = place.open(place.url + "&options=-c%20role=" + place.schema, it -> it);

    worker.hold(SESSION, rival -> {}).append(event("e", "bash_1"));
    assertThat(worker.write(running("bash_1"), null)).isTrue();
  }

  private JdbcStore open(String application) {
    return place.open(
        options -> options.application(application).retention(ChronoUnit.FOREVER.getDuration()));
  }

  private static JobRecord job(JdbcStore store, String id) {
    return store.job(new JobRef(NIGHTLY, id)).orElseThrow();
  }

  /** SQLite moves a large transaction's pages to its log long before it commits. */
  private boolean isCopyingJobs() throws SQLException {
    return database.equals("sqlite")
        ? directory.resolve("store.db-wal").toFile().length() > 100_000
        : !place
            .strings(
                "SELECT 1 FROM pg_stat_activity WHERE query LIKE 'INSERT INTO simmer_jobs AS%' AND xact_start IS NOT NULL")
            .isEmpty();
  }

  private void load(String fixture) throws IOException, SQLException {
    if (database.equals("sqlite")) {
      Files.write(
          directory.resolve("store.db"),
          Resources.toByteArray(Resources.getResource("fixtures/" + fixture + ".db")));
    } else {
      String dump =
          Resources.toString(Resources.getResource("fixtures/" + fixture + ".sql"), UTF_8);
      // Lines that start with a backslash are for psql.
      place.execute(
          dump.replaceAll("(?m)^(\\\\|CREATE SCHEMA).*$", "")
              .replace("simmer_fixture", place.schema));
    }
  }
}
