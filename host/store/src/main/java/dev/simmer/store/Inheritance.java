package dev.simmer.store;

import java.sql.SQLException;
import java.util.List;

/**
 * Gives an application the rows that come from version 1, which did not record whose they were.
 * Conversations wait under {@link #UNCLAIMED} for the first application that keeps any. A session
 * that is marked {@code unassigned} is the default application's until one opens it.
 */
final class Inheritance {
  /** No application can have this name. */
  static final String UNCLAIMED = "";

  private Inheritance() {}

  static void takeSession(Sql sql, String application, String sessionId) throws SQLException {
    if (application.equals(JdbcStore.DEFAULT_APPLICATION)) {
      return;
    }
    int moved =
        sql.execute(
            """
            UPDATE simmer_sessions SET application = ?, unassigned = FALSE
            WHERE id = ? AND unassigned
              AND NOT EXISTS (SELECT 1 FROM simmer_sessions WHERE application = ? AND id = ?)
            """,
            application,
            sessionId,
            application,
            sessionId);
    if (moved > 0) {
      for (String table : List.of("simmer_jobs", "simmer_events")) {
        sql.execute(
            "UPDATE %s SET application = ? WHERE application = ? AND session_id = ?"
                .formatted(table),
            application,
            JdbcStore.DEFAULT_APPLICATION,
            sessionId);
      }
    }
  }

  static void takeConversations(Database database, Backend backend, String application) {
    if (database.run(Inheritance::hasUnclaimedConversations)) {
      database.write(
          sql -> {
            backend.beginMigration(sql);
            for (String kind : List.of("jobs", "sessions", "events", "conversations", "messages")) {
              sql.execute(
                  "UPDATE simmer_%s SET application = ? WHERE application = ?".formatted(kind),
                  application,
                  UNCLAIMED);
            }
          });
    }
  }

  private static boolean hasUnclaimedConversations(Sql sql) throws SQLException {
    return sql.exists(
        """
        SELECT 1 WHERE EXISTS (SELECT 1 FROM simmer_conversations WHERE application = ?)
          OR EXISTS (SELECT 1 FROM simmer_messages WHERE application = ?)
        """,
        UNCLAIMED,
        UNCLAIMED);
  }
}
