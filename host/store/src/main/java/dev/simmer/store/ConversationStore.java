package dev.simmer.store;

import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.Holds.FencedHold;
import dev.simmer.store.Sessions.Session;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * An application's conversations and their messages, each under the id of its session. The Spring
 * Boot starter is built on it. Thread-safe. Every method may throw {@link StoreException}.
 *
 * @since 0.3.0
 */
public final class ConversationStore {
  private final Tables tables;
  private final Database database;
  private final String application;

  /**
   * A conversation's row.
   *
   * @param owner the user whose it is
   * @param name what its owner calls it
   * @param state what one holder leaves to the next. The store does not read it
   */
  public record Conversation(
      String sessionId, String owner, String name, String title, Instant activeAt, String state) {
    private static Conversation read(Row row) throws SQLException {
      return new Conversation(
          row.text("session_id"),
          row.text("owner"),
          row.text("name"),
          row.text("title"),
          row.time("active_at"),
          row.text("state"));
    }
  }

  /** The messages of one session, which are texts that the store does not read. */
  public interface Messages {
    /** Returns them all, oldest first. */
    List<String> read();

    /** Returns how many there are. */
    long count();

    /** Adds all of these at the end, or none. */
    void append(List<String> bodies);

    /** Deletes them all. */
    void clear();
  }

  ConversationStore(Tables tables) {
    this.tables = tables;
    database = tables.database;
    application = tables.self.application();
  }

  /** Returns the conversation of a session. */
  public Optional<Conversation> find(String sessionId) {
    return database.run(sql -> where(sql, "session_id = ?", sessionId)).stream().findAny();
  }

  /** Returns a user's conversations, the most recently active first. */
  public List<Conversation> list(String owner) {
    return database.run(sql -> where(sql, "owner = ? ORDER BY active_at DESC, name", owner));
  }

  /** Returns a session's messages. Unlike a {@link Writer}'s, writes to these need no hold. */
  public Messages messages(String sessionId) {
    return new MessageRows(database, application, sessionId, change -> write(sessionId, change));
  }

  /**
   * Starts to write to a conversation, under this host's present hold of its session. If the
   * session is open in another store, the writer takes a hold in this one, until it is closed.
   *
   * @param conversation the row to create if there is none. Otherwise only its time is stored
   * @throws StoreException if another host holds the session
   */
  public Writer open(Conversation conversation) {
    String sessionId = conversation.sessionId();
    Optional<FencedHold> hostsHold = tables.holds.current(sessionId);
    FencedHold hold = hostsHold.orElseGet(() -> tables.holds.take(sessionId, rival -> {}));
    Writer writer = new Writer(hold, hostsHold.isEmpty());
    try {
      writer.write(sql -> upsert(sql, application, conversation));
      return writer;
    } catch (RuntimeException e) {
      writer.close();
      throw e;
    }
  }

  /** Asks the conversation's holder to let go of it. The request stands until it is next opened. */
  public void askForRelease(String sessionId) {
    write(sessionId, sql -> update(sql, sessionId, "wanted = TRUE"));
  }

  /** Returns whether a host has {@linkplain #askForRelease asked} for the conversation. */
  public boolean isWanted(String sessionId) {
    return !database.run(sql -> where(sql, "session_id = ? AND wanted", sessionId)).isEmpty();
  }

  /**
   * Calls {@code listener} when another host may have changed the session: its conversation, its
   * messages, or its jobs. The listener must return at once.
   *
   * @return what stops the calls
   */
  public Runnable watch(String sessionId, Runnable listener) {
    return tables.watches.add(sessionId, listener);
  }

  private void write(String sessionId, Database.Change change) {
    tables.changes.announceToOthers(
        database.transact(
            sql -> {
              Session session = tables.sessions.change(sql, sessionId);
              change.run(sql);
              if (session.epoch() == 0) {
                tables.sessions.deleteIfUnused(sql, sessionId);
              }
              return session;
            }));
  }

  private List<Conversation> where(Sql sql, String clauses, String value) throws SQLException {
    return sql.query(
        "SELECT * FROM simmer_conversations WHERE application = ? AND " + clauses,
        Conversation::read,
        application,
        value);
  }

  static void upsert(Sql sql, String application, Conversation conversation) throws SQLException {
    sql.execute(
        """
        INSERT INTO simmer_conversations
          (application, session_id, owner, name, title, active_at, state)
        VALUES (?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (application, session_id)
        DO UPDATE SET active_at = excluded.active_at, wanted = FALSE
        """,
        application,
        conversation.sessionId(),
        conversation.owner(),
        conversation.name(),
        conversation.title(),
        conversation.activeAt(),
        conversation.state());
  }

  private void update(Sql sql, String sessionId, String assignments, Object... values)
      throws SQLException {
    sql.execute(
        "UPDATE simmer_conversations SET %s WHERE application = ? AND session_id = ?"
            .formatted(assignments),
        List.of(values),
        application,
        sessionId);
  }

  /** Writes to one conversation. Once its session has had a later hold, every write throws. */
  public final class Writer implements AutoCloseable {
    private final FencedHold hold;
    private final boolean ownsHold;

    private Writer(FencedHold hold, boolean ownsHold) {
      this.hold = hold;
      this.ownsHold = ownsHold;
    }

    /**
     * Returns false once this host has let go of the session, or has learnt that it is displaced.
     */
    public boolean isHeld() {
      return tables.holds.current(hold.sessionId()).filter(hold::equals).isPresent();
    }

    /** Returns the conversation's messages. */
    public Messages messages() {
      return new MessageRows(database, application, hold.sessionId(), this::write);
    }

    /** Replaces the conversation's state, and the time at which it was last active. */
    public void save(String state, Instant activeAt) {
      write(sql -> update(sql, hold.sessionId(), "state = ?, active_at = ?", state, activeAt));
    }

    @Override
    public void close() {
      if (ownsHold) {
        hold.close();
      }
    }

    private void write(Database.Change change) {
      tables.changes.announceToOthers(
          hold.write(change)
              .orElseThrow(
                  () ->
                      new StoreException(
                          "Session %s has been opened again elsewhere, so this was not stored."
                              .formatted(hold.sessionId()))));
    }
  }
}
