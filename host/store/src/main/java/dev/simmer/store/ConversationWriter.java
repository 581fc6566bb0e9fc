package dev.simmer.store;

import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.Holds.FencedHold;
import dev.simmer.store.StoredTurn.State;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Writes to one conversation as its holder. Each write is one transaction, and throws {@link
 * StoreException} once the session has had a later hold. Thread-safe.
 *
 * @since 0.3.0
 */
public final class ConversationWriter implements AutoCloseable {
  private static final String CONVERSATIONS = "simmer_conversations";
  private static final String REPLIES = "simmer_replies";

  private final ConversationRows rows;
  private final Tables tables;
  private final Turns turns;
  private final FencedHold hold;
  private final boolean ownsHold;

  /**
   * What the application's listeners have yet to be given.
   *
   * @param turnId that of the message which it answers, or nothing after a wake
   * @param failed whether the text says why there is no reply
   */
  public record Reply(String id, Optional<String> turnId, boolean failed, String text) {
    private static Reply read(Row row) throws SQLException {
      return new Reply(
          row.text("id"), row.optionalText("turn_id"), row.flag("failed"), row.text("text"));
    }
  }

  /**
   * How a turn has ended.
   *
   * @see StoredTurn
   */
  public record Ending(State state, String reply, String failure) {}

  /**
   * What a conversation has counted.
   *
   * @param state replaces the conversation's
   * @param tokens are added to those that it and its owner have used
   * @param period the start of the period in which they count. A later period starts at 0
   */
  public record Tally(String state, long tokens, Instant period) {}

  ConversationWriter(ConversationRows rows, FencedHold hold, boolean ownsHold) {
    this.rows = rows;
    this.hold = hold;
    this.ownsHold = ownsHold;
    tables = rows.tables();
    turns = new Turns(rows);
  }

  /** Returns false once this host has let go of the session, or has learnt that it is displaced. */
  public boolean isHeld() {
    return tables.holds.current(hold.sessionId()).filter(hold::equals).isPresent();
  }

  /** Begins the turn of a message, or carries it on. Returns nothing if it has ended or gone. */
  public Optional<StoredTurn> begin(String turnId) {
    return transact(sql -> begin(sql, turnId));
  }

  /** Begins a wake. Returns nothing if the conversation has gone, or is being deleted. */
  public Optional<StoredTurn> beginWake(String turnId) {
    return transact(
        sql -> {
          if (rows.select(sql, CONVERSATIONS, row -> true, "NOT deleting").isEmpty()) {
            return Optional.empty();
          }
          return begin(sql, turns.add(sql, turnId, true, "").id());
        });
  }

  /** Forgets a wake that an earlier holder did not finish. Its events will bring another. */
  public void dropUnendedWake() {
    write(sql -> rows.delete(sql, Turns.TABLE, "wake AND NOT ended"));
  }

  /**
   * Appends messages and the replies among them, which take the place of the turn's draft.
   *
   * @param entered whether the turn's own message is stored by now
   */
  public void append(String turnId, boolean entered, List<String> bodies, List<Reply> replies) {
    write(
        sql -> {
          new MessageRows(tables.database, rows.application(), rows.sessionId(), this::write)
              .append(sql, bodies);
          addReplies(sql, replies);
          rows.update(
              sql, Turns.TABLE, "draft = '', entered = (entered OR ?)", "id = ?", entered, turnId);
        });
  }

  /** Stores the reply so far, for the other hosts. */
  public void saveDraft(String turnId, String draft) {
    write(sql -> rows.update(sql, Turns.TABLE, "draft = ?", "id = ? AND NOT ended", draft, turnId));
  }

  /** Ends a turn. */
  public void end(String turnId, Ending ending, List<Reply> replies, Tally tally, Instant now) {
    write(
        sql -> {
          rows.update(
              sql,
              Turns.TABLE,
              """
              state = ?, reply = ?, failure = ?,
              ended = TRUE, stop_wanted = FALSE, draft_wanted = FALSE, draft = ''
              """,
              "id = ?",
              ending.state().inColumn(),
              ending.reply(),
              ending.failure(),
              turnId);
          addReplies(sql, replies);
          rows.update(sql, CONVERSATIONS, "active_at = ?", "TRUE", now);
          save(sql, tally);
        });
  }

  /** Stores what has been counted before a turn ends, or outside one. */
  public void save(Tally tally) {
    write(sql -> save(sql, tally));
  }

  /** Returns the oldest of the replies that have not been {@linkplain #passedOn passed on}. */
  public List<Reply> replies() {
    return tables.database.run(
        sql -> rows.select(sql, REPLIES, Reply::read, "TRUE ORDER BY seq LIMIT 100"));
  }

  /** Forgets a reply. */
  public void passedOn(Reply reply) {
    write(sql -> rows.delete(sql, REPLIES, "id = ?", reply.id()));
  }

  /** Deletes the conversation with its messages. Its owner's count of tokens stays. */
  public void delete() {
    write(
        sql -> {
          // The owner leads the key of the tokens, which are otherwise found only by a scan.
          for (String owner : rows.select(sql, CONVERSATIONS, row -> row.text("owner"), "TRUE")) {
            rows.delete(sql, "simmer_usage", "owner = ?", owner);
          }
          for (String table : List.of(Turns.TABLE, REPLIES, "simmer_messages", CONVERSATIONS)) {
            rows.delete(sql, table, "TRUE");
          }
        });
  }

  @Override
  public void close() {
    if (ownsHold) {
      hold.close();
    }
  }

  private Optional<StoredTurn> begin(Sql sql, String turnId) throws SQLException {
    String start = "state = ?, starts = starts + 1, tries = tries + 1, draft = ''";
    String running = State.RUNNING.inColumn();
    if (!rows.update(sql, Turns.TABLE, start, "id = ? AND NOT ended", running, turnId)) {
      return Optional.empty();
    }
    // Nobody asks for a wake's row once another turn has begun.
    for (String last : rows.select(sql, CONVERSATIONS, row -> row.text("last_turn"), "TRUE")) {
      rows.delete(sql, Turns.TABLE, "id = ? AND wake", last);
    }
    rows.update(sql, CONVERSATIONS, "last_turn = ?", "TRUE", turnId);
    return turns.find(sql, turnId);
  }

  private void addReplies(Sql sql, List<Reply> replies) throws SQLException {
    for (Reply reply : replies) {
      sql.execute(
          """
          INSERT INTO simmer_replies (application, session_id, id, turn_id, failed, text)
          VALUES (?, ?, ?, ?, ?, ?)
          """,
          rows.application(),
          rows.sessionId(),
          reply.id(),
          reply.turnId(),
          reply.failed(),
          reply.text());
    }
  }

  private void save(Sql sql, Tally tally) throws SQLException {
    rows.update(sql, CONVERSATIONS, "state = ?", "TRUE", tally.state());
    if (tally.tokens() > 0) {
      addTokens(sql, rows.sessionId(), tally);
      addTokens(sql, ConversationStore.ALL_SESSIONS, tally);
    }
  }

  private void addTokens(Sql sql, String scope, Tally tally) throws SQLException {
    // A host whose clock is behind adds to the period that another has begun.
    sql.execute(
        """
        INSERT INTO simmer_usage AS used (application, owner, session_id, period_start, tokens)
        SELECT application, owner, ?, ?, ? FROM simmer_conversations
        WHERE application = ? AND session_id = ?
        ON CONFLICT (application, owner, session_id) DO UPDATE SET
          tokens = excluded.tokens
            + CASE WHEN used.period_start < excluded.period_start THEN 0 ELSE used.tokens END,
          period_start = CASE WHEN used.period_start < excluded.period_start
            THEN excluded.period_start ELSE used.period_start END
        """,
        scope,
        tally.period(),
        tally.tokens(),
        rows.application(),
        rows.sessionId());
  }

  private Optional<StoredTurn> transact(Database.Work<Optional<StoredTurn>> work) {
    AtomicReference<StoredTurn> result = new AtomicReference<>();
    write(sql -> result.set(work.run(sql).orElse(null)));
    return Optional.ofNullable(result.get());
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
