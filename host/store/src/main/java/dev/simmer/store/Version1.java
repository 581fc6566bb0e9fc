package dev.simmer.store;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.store.ConversationStore.Conversation;
import java.io.IOException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Moves what releases 0.1.0 and 0.2.0 stored into the tables of version 2. They had two sets of
 * tables, the store's and the Spring Boot starter's, and a database may have either, both or none.
 */
final class Version1 {
  static final String CHAT_SCHEMA = "simmer_chat_schema";

  private static final List<String> STORE_TABLES =
      List.of("store", "hosts", "sessions", "jobs", "events");
  private static final List<String> CHAT_TABLES = List.of("chat_schema", "chats", "messages");

  /** An event may have attachments of many megabytes. */
  private static final int ROWS_PER_READ = 20;

  private final Backend backend;
  private final Sql sql;
  private final boolean hasStore;
  private final boolean hasChats;

  /** The owner of each conversation, by its session's id. */
  private final Map<String, String> owners = new HashMap<>();

  private Version1(Backend backend, Sql sql, Set<String> tables) {
    this.backend = backend;
    this.sql = sql;
    hasStore = tables.contains("simmer_store");
    hasChats = tables.contains(CHAT_SCHEMA);
  }

  /** Renames the old tables to {@code simmer_old_*}, unless a host is still using them. */
  static Version1 setAside(Backend backend, Sql sql) throws IOException, SQLException {
    Version1 old = new Version1(backend, sql, backend.tables(sql));
    if (old.hasStore) {
      // With this table locked, no further host can enter.
      backend.lockTable(sql, "simmer_hosts");
      old.refuseIfInUse();
    }
    for (String table : old.tables()) {
      sql.execute("ALTER TABLE simmer_%1$s RENAME TO simmer_old_%1$s".formatted(table));
    }
    return old;
  }

  /** Returns the id that names the directory of the store's logs. */
  Optional<String> storeId() throws SQLException {
    return hasStore
        ? sql.first("SELECT id FROM simmer_old_store", row -> row.text("id"))
        : Optional.empty();
  }

  /**
   * Copies every row, and drops the old tables.
   *
   * @param migrator the application of this host. Beside conversations, which show that it is or
   *     shares the store with a starter, its name says nothing of whose the other sessions are
   */
  void moveInto(Set<String> newTables, String migrator) throws SQLException {
    if (hasChats) {
      copyConversations();
    }
    if (hasStore) {
      String application = hasChats ? JdbcStore.DEFAULT_APPLICATION : migrator;
      copySessions(application);
      forEachRow("jobs", row -> copyJob(row, application));
      forEachRow("events", row -> copyEvent(row, application));
    }
    if (hasStore || hasChats) {
      backend.copyRights(sql, hasStore ? "simmer_old_jobs" : "simmer_old_messages", newTables);
    }
    for (String table : tables()) {
      sql.execute("DROP TABLE simmer_old_" + table);
    }
  }

  private Set<String> tables() {
    Set<String> tables = new TreeSet<>(hasStore ? STORE_TABLES : List.of());
    tables.addAll(hasChats ? CHAT_TABLES : List.of());
    return tables;
  }

  private void refuseIfInUse() throws IOException, SQLException {
    List<Long> ids = sql.numbers("SELECT id FROM simmer_hosts");
    Set<Long> living = ids.isEmpty() ? Set.of() : backend.locked(sql, ids);
    if (!living.isEmpty()) {
      List<String> names =
          sql.query(
              "SELECT name FROM simmer_hosts WHERE id IN %s ORDER BY name"
                  .formatted(Sql.listOf(living)),
              row -> Version1Rows.name(row, "name"));
      throw backend.failure(
          "must be upgraded, but an earlier Simmer is using it: %s. Stop that, and start again"
              .formatted(String.join(", ", names)));
    }
  }

  private void copyConversations() throws SQLException {
    forEach(
        "SELECT * FROM simmer_old_chats",
        row -> {
          Conversation conversation = Version1Rows.conversation(row);
          owners.put(conversation.sessionId(), conversation.owner());
          ConversationStore.create(sql, Inheritance.UNCLAIMED, conversation);
        });
    sql.execute(
        """
        INSERT INTO simmer_messages (application, session_id, position, body)
        SELECT ?, conversation_id, position, body FROM simmer_old_messages
        """,
        Inheritance.UNCLAIMED);
  }

  private void copySessions(String application) throws SQLException {
    forEach(
        """
        SELECT id, last_job_number FROM simmer_old_sessions
        UNION SELECT session_id, 0 FROM (
          SELECT session_id FROM simmer_old_jobs UNION SELECT session_id FROM simmer_old_events) used
        WHERE NOT EXISTS (SELECT 1 FROM simmer_old_sessions WHERE id = used.session_id)
        """,
        row -> {
          String id = Version1Rows.name(row, "id");
          String assigned = applicationOf(id, application);
          sql.execute(
              """
              INSERT INTO simmer_sessions (application, id, last_job_number, unassigned)
              VALUES (?, ?, ?, ?)
              """,
              assigned,
              id,
              row.number("last_job_number"),
              assigned.equals(JdbcStore.DEFAULT_APPLICATION));
        });
  }

  private void copyJob(Row row, String application) throws SQLException {
    String sessionId = Version1Rows.name(row, "session_id");
    JobRecord job = Version1Rows.job(row, owners.get(sessionId));
    var unused =
        new JobWrites(backend, applicationOf(sessionId, application), Identity.NO_HOST)
            .write(sql, job, row.time("ended_at"));
  }

  private void copyEvent(Row row, String application) throws SQLException {
    Event event = Version1Rows.event(row);
    Instant acknowledgedAt = row.time("acknowledged_at");
    Events events =
        new Events(
            applicationOf(event.sessionId(), application), InstantSource.fixed(acknowledgedAt));
    events.append(sql, event);
    if (row.optionalTime("acknowledged_at").isPresent()) {
      events.acknowledge(sql, event.sessionId(), List.of(event.id()));
    }
  }

  private String applicationOf(String sessionId, String ofOtherSessions) {
    return owners.containsKey(sessionId) ? Inheritance.UNCLAIMED : ofOtherSessions;
  }

  private interface Copy {
    void of(Row row) throws SQLException;
  }

  /** Goes through a table in the order of its rows, and names one that cannot be read. */
  private void forEachRow(String table, Copy copy) throws SQLException {
    List<Long> read = List.of(Long.MIN_VALUE);
    while (!read.isEmpty()) {
      read =
          sql.query(
              "SELECT * FROM simmer_old_%s WHERE seq > ? ORDER BY seq LIMIT ?".formatted(table),
              row -> {
                try {
                  copy.of(row);
                  return row.number("seq");
                } catch (SQLDataException e) {
                  throw backend.failure(
                      "cannot be upgraded: the row of simmer_%s with seq %d is corrupt. Mend or delete it"
                          .formatted(table, row.number("seq")),
                      e);
                }
              },
              read.get(read.size() - 1),
              ROWS_PER_READ);
    }
  }

  private void forEach(String query, Copy copy) throws SQLException {
    var unused =
        sql.query(
            query,
            row -> {
              copy.of(row);
              return true;
            });
  }
}
