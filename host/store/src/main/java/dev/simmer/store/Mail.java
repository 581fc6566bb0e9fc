package dev.simmer.store;

import com.google.common.collect.Iterables;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Finds the sessions that have mail while no living host holds them.
 *
 * <p>A scan reads partial indexes that hold only mail, so it costs nothing while there is none. It
 * reads a bounded batch, and the next scan goes on from there, so that mail which nobody takes
 * cannot hide the rest. Only the {@link Watcher} scans.
 */
final class Mail {
  private static final int BATCH = 1000;
  private static final int IDS_PER_QUERY = 500;

  private static final String HOLDER =
      """
      (SELECT holder_id FROM simmer_sessions
        WHERE application = work.application AND id = work.session_id) AS holder_id\
      """;

  private final Database database;
  private final String application;
  private final InstantSource clock;
  private final Listeners listeners = new Listeners();

  /** The last session whose events were read. No session has the empty id. */
  private String afterSession = "";

  /** For each host that has left more than a batch of jobs, the last one that was read. */
  private final Map<Long, Work> afterJob = new HashMap<>();

  /** An event, or a job that needs a host. */
  private record Work(String sessionId, long holderId, long dueAt, long seq) {
    static final Work START = new Work("", 0, Long.MIN_VALUE, 0);

    static Work read(Row row) throws SQLException {
      return new Work(
          row.text("session_id"), row.number("holder_id"), row.number("due"), row.number("seq"));
    }
  }

  Mail(Database database, String application, InstantSource clock) {
    this.database = database;
    this.application = application;
    this.clock = clock;
  }

  Runnable watch(Consumer<String> listener) {
    return listeners.add(listener);
  }

  boolean isWatched() {
    return !listeners.isEmpty();
  }

  /** Announces the next batch of events, and of the jobs of each host that has gone. */
  void scan(Census census) {
    Set<Long> vacancies = census.vacancies();
    List<Optional<Long>> sources = database.run(sql -> sourcesOfWork(sql, census));
    List<Long> hosts = sources.stream().flatMap(Optional::stream).toList();
    boolean eventsWait = sources.size() > hosts.size();
    List<Work> events = eventsWait ? database.run(this::nextEvents) : List.of();
    afterSession = events.size() < BATCH ? "" : events.get(BATCH - 1).sessionId();
    announceUnheld(events, vacancies);
    afterJob.keySet().retainAll(hosts);
    for (long host : hosts) {
      List<Work> jobs = database.run(sql -> nextJobs(sql, host));
      afterJob.put(host, jobs.size() < BATCH ? Work.START : jobs.get(BATCH - 1));
      announceUnheld(jobs, vacancies);
    }
  }

  /** Announces those of the sessions that have mail. */
  void check(Collection<String> sessionIds, Census census) {
    String vacancies = Sql.listOf(census.vacancies());
    for (List<String> some : Iterables.partition(sessionIds, IDS_PER_QUERY)) {
      // Adding 0 steers the planner to the session's index, since a host may have left many rows.
      String query =
          """
          SELECT id FROM simmer_sessions session
          WHERE application = ? AND id IN (%1$s) AND holder_id IN %2$s AND (
            EXISTS (SELECT 1 FROM simmer_events
              WHERE application = session.application AND session_id = session.id AND wakes)
            OR EXISTS (SELECT 1 FROM simmer_jobs
              WHERE application = session.application AND session_id = session.id
                AND ended_at IS NULL AND host_id + 0 IN %2$s AND needs_host_at <= ?))
          """
              .formatted(Sql.parameters(some), vacancies);
      announce(database.run(sql -> sql.strings(query, application, some, clock.instant())));
    }
  }

  private List<Work> nextEvents(Sql sql) throws SQLException {
    return sql.query(
        """
        SELECT session_id, %s, 0 AS due, 0 AS seq FROM simmer_events work
        WHERE application = ? AND wakes AND session_id > ? ORDER BY session_id LIMIT ?
        """
            .formatted(HOLDER),
        Work::read,
        application,
        afterSession,
        BATCH);
  }

  /**
   * Returns the hosts that have left work, and one row without a host if any event waits, so that
   * an idle scan is one query. It asks for minimums, for which every planner reads one entry of an
   * index.
   */
  private List<Optional<Long>> sourcesOfWork(Sql sql, Census census) throws SQLException {
    return sql.query(
        """
        SELECT id FROM (SELECT 0 AS id UNION SELECT id FROM simmer_hosts WHERE id IN %s) vacancy
        WHERE (SELECT min(needs_host_at) FROM simmer_jobs
          WHERE application = ? AND host_id = vacancy.id AND ended_at IS NULL) <= ?
        UNION ALL SELECT NULL
        WHERE (SELECT min(session_id) FROM simmer_events WHERE application = ? AND wakes) IS NOT NULL
        """
            .formatted(Sql.listOf(census.vacancies())),
        row -> row.optionalNumber("id"),
        application,
        clock.instant(),
        application);
  }

  private List<Work> nextJobs(Sql sql, long host) throws SQLException {
    Work after = afterJob.getOrDefault(host, Work.START);
    return sql.query(
        """
        SELECT session_id, %s, needs_host_at AS due, seq FROM simmer_jobs work
        WHERE application = ? AND host_id = ? AND ended_at IS NULL
          AND needs_host_at <= ? AND (needs_host_at, seq) > (?, ?)
        ORDER BY needs_host_at, seq LIMIT ?
        """
            .formatted(HOLDER),
        Work::read,
        application,
        host,
        clock.instant(),
        after.dueAt(),
        after.seq(),
        BATCH);
  }

  private void announceUnheld(List<Work> batch, Set<Long> vacancies) {
    announce(
        batch.stream()
            .filter(work -> vacancies.contains(work.holderId()))
            .map(Work::sessionId)
            .toList());
  }

  void announce(List<String> sessionIds) {
    listeners.tell(sessionIds);
  }
}
