package dev.simmer.store;

import dev.simmer.store.Sessions.Session;
import java.sql.SQLException;
import java.util.List;

/** Runs the statements about one conversation, whose tables all have its session's id. */
record ConversationRows(Tables tables, String sessionId) {
  String application() {
    return tables.self.application();
  }

  /** Runs work that needs no hold, in a transaction that has locked the session's row. */
  <T> T transact(Database.Work<T> work) {
    record Outcome<T>(Session session, T value) {}
    Outcome<T> outcome =
        tables.database.transact(
            sql -> {
              Session session = tables.sessions.change(sql, sessionId);
              T value = work.run(sql);
              if (session.epoch() == 0) {
                tables.sessions.deleteIfUnused(sql, sessionId);
              }
              return new Outcome<>(session, value);
            });
    tables.changes.announceToOthers(outcome.session());
    return outcome.value();
  }

  /** Reads the rows that also fit {@code clauses}, which may end in an order. */
  <T> List<T> select(Sql sql, String table, Row.Reader<T> reader, String clauses, Object... values)
      throws SQLException {
    return sql.query(
        "SELECT * FROM %s WHERE application = ? AND session_id = ? AND %s"
            .formatted(table, clauses),
        reader,
        application(),
        sessionId,
        List.of(values));
  }

  /** Changes the rows that also fit {@code condition}, and returns whether there were any. */
  boolean update(Sql sql, String table, String assignments, String condition, Object... values)
      throws SQLException {
    return sql.execute(
            "UPDATE %s SET %s WHERE %s AND application = ? AND session_id = ?"
                .formatted(table, assignments, condition),
            List.of(values),
            application(),
            sessionId)
        > 0;
  }

  void delete(Sql sql, String table, String condition, Object... values) throws SQLException {
    sql.execute(
        "DELETE FROM %s WHERE %s AND application = ? AND session_id = ?"
            .formatted(table, condition),
        List.of(values),
        application(),
        sessionId);
  }
}
