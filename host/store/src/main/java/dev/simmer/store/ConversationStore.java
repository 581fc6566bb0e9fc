package dev.simmer.store;

import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.Holds.FencedHold;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An application's conversations and their messages, each under the id of its session. The Spring
 * Boot starter is built on it. Thread-safe. Every method may throw {@link StoreException}.
 *
 * @since 0.3.0
 */
public final class ConversationStore {
  /** Stands for a session in the row that counts all of an owner's tokens. */
  static final String ALL_SESSIONS = "";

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
    default List<String> read() {
      return read(0, Long.MAX_VALUE);
    }

    /** Returns those from the index {@code from} up to, but without, the index {@code to}. */
    List<String> read(long from, long to);

    /** Returns how many there are. */
    long count();

    /** Adds all of these at the end, or none. */
    void append(List<String> bodies);

    /** Deletes them all. */
    void clear();
  }

  /** The tokens that have been used in one period. */
  public record TokensUsed(long byOwner, long byConversation) {}

  ConversationStore(Tables tables) {
    this.tables = tables;
    database = tables.database;
    application = tables.self.application();
  }

  /** Returns the conversation of a session, even while it is being deleted. */
  public Optional<Conversation> find(String sessionId) {
    return where("session_id = ?", sessionId).stream().findAny();
  }

  /** Returns a user's conversations, the most recently active first. */
  public List<Conversation> list(String owner) {
    return where("owner = ? AND NOT deleting ORDER BY active_at DESC, name", owner);
  }

  /** Returns those of a user's conversations that are being deleted. */
  public List<Conversation> beingDeleted(String owner) {
    return where("owner = ? AND deleting", owner);
  }

  /**
   * Returns some of the conversations that were last active before a moment, the oldest first.
   *
   * @param after the last of the page before, or null for the first page
   */
  public List<Conversation> inactiveSince(Instant moment, @Nullable Conversation after) {
    return where(
        """
        active_at < ? AND (active_at, session_id) > (?, ?) AND NOT deleting
        ORDER BY active_at, session_id LIMIT 100
        """,
        moment,
        after == null ? Long.MIN_VALUE : after.activeAt().toEpochMilli(),
        after == null ? "" : after.sessionId());
  }

  /** Returns a session's messages. Writes to these need no hold. */
  public Messages messages(String sessionId) {
    return new MessageRows(database, application, sessionId, change -> write(sessionId, change));
  }

  /** Returns a conversation's turns. */
  public Turns turns(String sessionId) {
    return new Turns(new ConversationRows(tables, sessionId));
  }

  /** Returns the tokens that were used in the period that starts then. */
  public TokensUsed tokensUsed(String owner, String sessionId, Instant period) {
    String query =
        """
        SELECT sum(CASE WHEN session_id = '' THEN tokens END) AS by_owner,
          sum(CASE WHEN session_id <> '' THEN tokens END) AS by_conversation
        FROM simmer_usage
        WHERE application = ? AND owner = ? AND session_id IN ('', ?) AND period_start >= ?
        """;
    Row.Reader<TokensUsed> reader =
        row -> new TokensUsed(row.number("by_owner"), row.number("by_conversation"));
    return database
        .run(sql -> sql.query(query, reader, application, owner, sessionId, period))
        .get(0);
  }

  /**
   * Starts to write to a conversation, under this host's present hold of its session. If the
   * session is open in another store, the writer takes a hold in this one, until it is closed.
   *
   * @throws StoreException if another host holds the session
   */
  public ConversationWriter open(String sessionId) {
    Optional<FencedHold> hostsHold = tables.holds.current(sessionId);
    FencedHold hold = hostsHold.orElseGet(() -> tables.holds.take(sessionId, rival -> {}));
    return new ConversationWriter(
        new ConversationRows(tables, sessionId), hold, hostsHold.isEmpty());
  }

  /** Marks a conversation for its holder to {@linkplain ConversationWriter#delete delete}. */
  public void askForDeletion(String sessionId) {
    markDeleting(sessionId, "TRUE");
  }

  /** Marks a conversation as {@link #askForDeletion} does, unless it has been active since. */
  public void askForDeletionIfUnchanged(Conversation found) {
    markDeleting(found.sessionId(), "active_at = ?", found.activeAt());
  }

  /**
   * Deletes a user's count of tokens, and leaves nothing that was ever deleted in a SQLite store's
   * files. That rewrites them, and holds up other requests meanwhile.
   *
   * @param jobs the store that had the user's jobs, whose files are rewritten too if it is another
   */
  public void forget(String owner, InboxStore jobs) {
    database.write(
        sql ->
            sql.execute(
                "DELETE FROM simmer_usage WHERE application = ? AND owner = ?",
                application,
                owner));
    tables.database.scrub();
    if (jobs instanceof JdbcStore other) {
      other.scrubUnless(tables);
    }
  }

  /**
   * Calls {@code listener} when another host may have changed the session: its conversation, its
   * turns, its messages, or its jobs. The listener must return at once.
   *
   * @return what stops the calls
   */
  public Runnable watch(String sessionId, Runnable listener) {
    return tables.watches.add(sessionId, listener);
  }

  /**
   * Calls {@code listener} about once a second with each session that no living host holds, and
   * whose conversation has a turn to run, has a reply to pass on or is to be deleted. The listener
   * must return at once.
   *
   * @return what stops the calls
   */
  public Runnable watchBacklog(Consumer<String> listener) {
    return tables.backlog.watch(listener);
  }

  static void create(Sql sql, String application, Conversation conversation) throws SQLException {
    sql.execute(
        """
        INSERT INTO simmer_conversations
          (application, session_id, owner, name, title, active_at, state)
        VALUES (?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (application, session_id) DO UPDATE SET active_at = excluded.active_at
        """,
        application,
        conversation.sessionId(),
        conversation.owner(),
        conversation.name(),
        conversation.title(),
        conversation.activeAt(),
        conversation.state());
  }

  private void markDeleting(String sessionId, String condition, Object... values) {
    ConversationRows rows = new ConversationRows(tables, sessionId);
    write(
        sessionId,
        sql -> rows.update(sql, "simmer_conversations", "deleting = TRUE", condition, values));
    tables.watches.tell(sessionId);
  }

  private void write(String sessionId, Database.Change change) {
    var unused =
        new ConversationRows(tables, sessionId)
            .transact(
                sql -> {
                  change.run(sql);
                  return true;
                });
  }

  private List<Conversation> where(String clauses, Object... values) {
    String query = "SELECT * FROM simmer_conversations WHERE application = ? AND " + clauses;
    return database.run(sql -> sql.query(query, Conversation::read, application, List.of(values)));
  }
}
