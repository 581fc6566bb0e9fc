package dev.simmer.store;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/**
 * One session's rows in the table of messages. Their positions count from 1, without gaps.
 *
 * @param writer runs a change in a transaction that has locked the session's row
 */
record MessageRows(
    Database database, String application, String sessionId, Consumer<Database.Change> writer)
    implements ConversationStore.Messages {
  private static final String OF_SESSION =
      " FROM simmer_messages WHERE application = ? AND session_id = ?";

  @Override
  public List<String> read(long from, long to) {
    String query =
        "SELECT body" + OF_SESSION + " AND position > ? AND position <= ? ORDER BY position";
    return database.run(sql -> sql.strings(query, application, sessionId, from, to));
  }

  @Override
  public long count() {
    return database.run(this::lastPosition);
  }

  @Override
  public void append(List<String> bodies) {
    writer.accept(sql -> append(sql, bodies));
  }

  void append(Sql sql, List<String> bodies) throws SQLException {
    long position = lastPosition(sql);
    for (String body : bodies) {
      sql.execute(
          "INSERT INTO simmer_messages (application, session_id, position, body) VALUES (?, ?, ?, ?)",
          application,
          sessionId,
          ++position,
          body);
    }
  }

  @Override
  public void clear() {
    writer.accept(sql -> sql.execute("DELETE" + OF_SESSION, application, sessionId));
  }

  private long lastPosition(Sql sql) throws SQLException {
    return sql.numbers("SELECT max(position)" + OF_SESSION, application, sessionId).get(0);
  }
}
