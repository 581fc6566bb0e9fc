package dev.simmer.store;

import java.util.function.Consumer;

/**
 * Finds the conversations that no living host holds, though they have a turn to run, a reply to
 * pass on or are to be deleted. A scan reads only rows of such work, so it costs nothing while
 * there is none.
 */
final class Backlog {
  /** A scan takes these at random, so that work which nobody can do does not hide the rest. */
  private static final int BATCH = 200;

  private final Database database;
  private final String application;
  private final Listeners listeners = new Listeners();

  Backlog(Database database, String application) {
    this.database = database;
    this.application = application;
  }

  Runnable watch(Consumer<String> listener) {
    return listeners.add(listener);
  }

  boolean isWatched() {
    return !listeners.isEmpty();
  }

  void scan(Census census) {
    if (!isWatched()) {
      return;
    }
    String query =
        """
        SELECT session_id FROM (
          SELECT session_id FROM simmer_turns WHERE application = ? AND NOT ended
          UNION SELECT session_id FROM simmer_replies WHERE application = ?
          UNION SELECT session_id FROM simmer_conversations WHERE application = ? AND deleting) work
        WHERE coalesce((SELECT holder_id FROM simmer_sessions
          WHERE application = ? AND id = work.session_id), 0) IN %s
        ORDER BY random() LIMIT ?
        """
            .formatted(Sql.listOf(census.vacancies()));
    listeners.tell(
        database.run(
            sql -> sql.strings(query, application, application, application, application, BATCH)));
  }
}
