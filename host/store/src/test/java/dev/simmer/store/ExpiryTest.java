package dev.simmer.store;

import static dev.simmer.store.contract.Samples.SESSION;
import static dev.simmer.store.contract.Samples.await;
import static dev.simmer.store.contract.Samples.event;
import static dev.simmer.store.contract.Samples.exited;
import static dev.simmer.store.contract.Samples.parked;
import static dev.simmer.store.contract.Samples.ref;
import static dev.simmer.store.contract.Samples.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRecord.Display;
import dev.simmer.host.inbox.JobRecord.Park;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.inbox.JobRequest.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExpiryTest extends OnEitherDatabase {
  private volatile Instant now = Instant.now();
  private JdbcStore store;

  @BeforeEach
  void open() {
    store = place.open(options -> options.clock(() -> now));
  }

  @Test
  void onlyWhatIsOldFinishedAndAcknowledgedGoes() throws Exception {
    store.reserveJobNumbers(SESSION, 1, 10);
    JobRecord old = parked(withLog("old"), new Park(Set.of("hash"), null, null, 0));
    store.write(old, null);
    store.request(old.ref(), new JobRequest("key", "id", Kind.STOP, "", ""));
    store.write(exited(old), event("used", "old"));
    store.write(exited(withLog("owed")), event("owed", "owed"));
    store.write(withLog("running"), null);
    store.hold(SESSION, rival -> {}).acknowledge(List.of("used"));
    now = now.plus(Duration.ofDays(2));
    store.write(exited(withLog("recent")), null);

    now = now.plus(Duration.ofDays(6));

    await()
        .untilAsserted(
            () -> assertThat(logs().toFile().list()).containsOnly("owed", "running", "recent"));
    assertThat(jobIds()).containsExactly("recent", "running", "owed");
    assertThat(place.strings("SELECT id FROM simmer_events")).containsExactly("owed");
    assertThat(place.strings("SELECT hash FROM simmer_tokens UNION SELECT id FROM simmer_requests"))
        .isEmpty();
    assertThat(store.reserveJobNumbers(SESSION, 1, 1)).isEqualTo(11);
  }

  @Test
  void eachApplicationHasItsRetentionAndLookingDeletesNothing() throws SQLException {
    store.write(exited(running("bash_1")), null);
    place.copyJob(1200);
    JdbcStore other = place.open(options -> options.application("other").clock(() -> now));
    other.write(exited(running("bash_1")), null);
    now = now.plus(Duration.ofDays(2));
    place
        .open(options -> options.clock(() -> now).retention(ChronoUnit.FOREVER.getDuration()))
        .hold("first", rival -> {});
    JdbcStore brief = place.open(options -> options.clock(() -> now).retention(Duration.ofDays(1)));
    assertThat(brief.job(ref("bash_1"))).isPresent();

    brief.hold("second", rival -> {});

    await().until(() -> jobIds().isEmpty());
    assertThat(other.job(ref("bash_1"))).isPresent();
  }

  @Test
  void deadHostsAndTheirUnrecordedLogsGoButNothingOutsideTheDirectory() throws Exception {
    place.execute("INSERT INTO simmer_hosts VALUES (1, 'default', 'killed', 1, 1, 0)");
    Path mine = Files.writeString(Files.createDirectories(place.logs).resolve("notes"), "mine");
    store.write(exited(withLog("bash_1", mine)), null);
    withLog("abandoned");
    Files.createSymbolicLink(logs().resolve("abandoned/link"), place.logs);
    withLog("busy");
    now = now.plus(Duration.ofDays(8));
    Files.setLastModifiedTime(logs().resolve("busy/out"), FileTime.from(now));

    store.hold(SESSION, rival -> {});

    await().untilAsserted(() -> assertThat(logs().toFile().list()).containsExactly("busy"));
    assertThat(mine).hasContent("mine");
    assertThat(place.strings("SELECT name FROM simmer_hosts")).containsExactly(store.hostName());
  }

  private JobRecord withLog(String id) throws IOException {
    Path log = Files.createDirectories(logs().resolve(id));
    Files.writeString(log.resolve("out"), "output");
    return withLog(id, log);
  }

  private static JobRecord withLog(String id, Path log) {
    JobRecord job = running(id);
    return new JobRecord(
        job.ref(),
        job.state(),
        job.origin(),
        job.claim(),
        new Display("", true, false, null, log, "", 0, 0),
        job.continuation(),
        job.park(),
        null,
        null,
        List.of());
  }

  private Path logs() {
    return store.logDirectory().orElseThrow();
  }

  private List<String> jobIds() {
    return store.find(JobQuery.latest(10)).stream().map(job -> job.ref().jobId()).toList();
  }
}
