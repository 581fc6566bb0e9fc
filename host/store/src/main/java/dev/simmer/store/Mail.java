package dev.simmer.store;

import com.google.common.collect.Iterables;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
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

  private final Database database;
  private final String application;
  private final InstantSource clock;
  private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();

  /** The last session whose events were read. No session has the empty id. */
  private String afterSession = "";

  private Work afterJob = Work.START;

  /** An event, whose {@code seq} is 0, or a job that needs a host. */
  private record Work(String sessionId, long dueAt, long seq, long holderId) {
    static final Work START = new Work("", Long.MIN_VALUE, 0, 0);

    static Work read(Row row) throws SQLException {
      return new Work(
          row.text("session_id"), row.number("due"), row.number("seq"), row.number("holder_id"));
    }
  }

  Mail(Database database, String application, InstantSource clock) {
    this.database = database;
    this.application = application;
    this.clock = clock;
  }

  Runnable watch(Consumer<String> listener) {
    Consumer<String> guarded = sessionId -> Listeners.call(() -> listener.accept(sessionId));
    listeners.add(guarded);
    return () -> listeners.remove(guarded);
  }

  boolean isWatched() {
    return !listeners.isEmpty();
  }

  /** Announces the next batch of mail. */
  void scan(Census census) {
    Set<Long> vacancies = census.vacancies();
    List<Work> batch = database.run(sql -> nextBatch(sql, vacancies));
    List<Work> events = batch.stream().filter(work -> work.seq() == 0).toList();
    List<Work> jobs = batch.stream().filter(work -> work.seq() != 0).toList();
    afterSession = events.size() < BATCH ? "" : events.get(BATCH - 1).sessionId();
    afterJob = jobs.size() < BATCH ? Work.START : jobs.get(BATCH - 1);
    announce(
        batch.stream()
            .filter(work -> vacancies.contains(work.holderId()))
            .map(Work::sessionId)
            .toList());
  }

  /** Announces those of the sessions that have mail. */
  void check(Collection<String> sessionIds, Census census) {
    String vacancies = Sql.listOf(census.vacancies());
    for (List<String> some : Iterables.partition(sessionIds, IDS_PER_QUERY)) {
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

  private List<Work> nextBatch(Sql sql, Set<Long> vacancies) throws SQLException {
    return sql.query(
        """
        SELECT work.*, (SELECT holder_id FROM simmer_sessions
          WHERE application = ? AND id = work.session_id) AS holder_id
        FROM (
          SELECT * FROM (SELECT session_id, 0 AS due, 0 AS seq FROM simmer_events
            WHERE application = ? AND wakes AND session_id > ?
            ORDER BY session_id LIMIT %1$s) events
          UNION ALL
          SELECT * FROM (SELECT session_id, needs_host_at, seq FROM simmer_jobs
            WHERE application = ? AND ended_at IS NULL AND host_id IN %2$s
              AND needs_host_at <= ? AND (needs_host_at, seq) > (?, ?)
            ORDER BY needs_host_at, seq LIMIT %1$s) jobs) work
        ORDER BY due, seq, session_id
        """
            .formatted(BATCH, Sql.listOf(vacancies)),
        Work::read,
        application,
        application,
        afterSession,
        application,
        clock.instant(),
        afterJob.dueAt(),
        afterJob.seq());
  }

  private void announce(List<String> sessionIds) {
    for (String sessionId : new LinkedHashSet<>(sessionIds)) {
      listeners.forEach(listener -> listener.accept(sessionId));
    }
  }
}
