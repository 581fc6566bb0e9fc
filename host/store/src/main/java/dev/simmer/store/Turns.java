package dev.simmer.store;

import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.ConversationStore.Conversation;
import dev.simmer.store.StoredTurn.State;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;

/**
 * One conversation's turns, as any host reads them and asks for them. Its holder runs them, through
 * a {@link ConversationWriter}. Thread-safe. Every method may throw {@link StoreException}.
 *
 * @since 0.3.0
 */
public final class Turns {
  static final String TABLE = "simmer_turns";

  private final ConversationRows rows;

  /**
   * Where a conversation stands.
   *
   * @param unended the turns that wait or run, in the order of their acceptance
   * @param last the turn that began last
   * @param deleting whether the conversation is to be deleted
   */
  public record Status(List<StoredTurn> unended, Optional<StoredTurn> last, boolean deleting) {
    /** That of a conversation that does not exist. */
    public static final Status NONE = new Status(List.of(), Optional.empty(), false);

    /** Returns the turn that is running. */
    public Optional<StoredTurn> running() {
      return last.filter(turn -> turn.state() == State.RUNNING);
    }
  }

  Turns(ConversationRows rows) {
    this.rows = rows;
  }

  /**
   * Stores a message behind the others, unless the conversation has a turn with this id.
   *
   * @param conversation the row to create if there is none. Otherwise only its time is stored
   * @return the turn with this id, be it new or not
   * @throws RejectedExecutionException if {@code mostUnanswered} messages are unanswered, or the
   *     conversation is being deleted
   */
  public StoredTurn accept(
      Conversation conversation, String id, String message, int mostUnanswered) {
    return rows.transact(
        sql -> {
          Status status = status(sql);
          if (status.deleting()) {
            throw new RejectedExecutionException("The conversation is being deleted.");
          }
          Optional<StoredTurn> earlier = find(sql, id);
          if (earlier.isPresent()) {
            return earlier.get();
          }
          if (status.unended().stream().filter(turn -> !turn.wake()).count() >= mostUnanswered) {
            throw new RejectedExecutionException(
                "The conversation already has %d unanswered messages. Wait for a reply."
                    .formatted(mostUnanswered));
          }
          ConversationStore.create(sql, rows.application(), conversation);
          return add(sql, id, false, message);
        });
  }

  /** Returns one turn. */
  public Optional<StoredTurn> find(String id) {
    return rows.tables().database.run(sql -> find(sql, id));
  }

  /** Returns where the conversation stands. */
  public Status status() {
    return rows.tables().database.run(this::status);
  }

  /** Asks for a turn to be stopped, now or as it begins. Returns false if it has ended. */
  public boolean stop(String id) {
    return rows.transact(
        sql -> rows.update(sql, TABLE, "stop_wanted = TRUE", "id = ? AND NOT ended", id));
  }

  /** Makes the turn that began last wait again. Returns false unless it failed or was stopped. */
  public boolean retry() {
    return rows.transact(
        sql -> {
          Optional<StoredTurn> last = status(sql).last().filter(turn -> turn.state().canRetry());
          return last.isPresent()
              && rows.update(
                  sql,
                  TABLE,
                  "state = ?, ended = FALSE, wake = FALSE, tries = 0, failure = ''",
                  "id = ?",
                  State.WAITING.inColumn(),
                  last.get().id());
        });
  }

  /** Asks the holder to store this turn's replies as they are written. */
  public void askForDraft(String id) {
    var unused =
        rows.transact(
            sql -> rows.update(sql, TABLE, "draft_wanted = TRUE", "id = ? AND NOT ended", id));
  }

  Optional<StoredTurn> find(Sql sql, String id) throws SQLException {
    return rows.select(sql, TABLE, StoredTurn::read, "id = ?", id).stream().findAny();
  }

  StoredTurn add(Sql sql, String id, boolean wake, String message) throws SQLException {
    return sql.query(
            """
            INSERT INTO simmer_turns
              (application, session_id, id, wake, entered, message, state, position)
            VALUES (?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(position), 0) + 1 FROM simmer_turns
              WHERE application = ? AND session_id = ?))
            RETURNING *
            """,
            StoredTurn::read,
            rows.application(),
            rows.sessionId(),
            id,
            wake,
            wake,
            message,
            State.WAITING.inColumn(),
            rows.application(),
            rows.sessionId())
        .get(0);
  }

  /** Reads all in one statement, so that it shows one moment even outside a transaction. */
  Status status(Sql sql) throws SQLException {
    record Found(Optional<StoredTurn> turn, boolean isLast, boolean deleting) {}
    String part =
        """
        SELECT turn.*, chat.last_turn, chat.deleting FROM simmer_conversations chat
        %s simmer_turns turn
          ON turn.application = chat.application AND turn.session_id = chat.session_id AND %s
        WHERE chat.application = ? AND chat.session_id = ?
        """;
    List<String> ids = List.of(rows.application(), rows.sessionId());
    List<Found> found =
        sql.query(
            part.formatted("JOIN", "NOT ended")
                + " UNION ALL "
                + part.formatted("LEFT JOIN", "turn.id = chat.last_turn AND ended")
                + " ORDER BY position",
            row ->
                new Found(
                    row.text("id").isEmpty() ? Optional.empty() : Optional.of(StoredTurn.read(row)),
                    row.text("id").equals(row.text("last_turn")),
                    row.flag("deleting")),
            ids,
            ids);
    return new Status(
        found.stream()
            .flatMap(each -> each.turn().stream())
            .filter(turn -> !turn.state().hasEnded())
            .toList(),
        found.stream().filter(Found::isLast).flatMap(each -> each.turn().stream()).findAny(),
        found.stream().anyMatch(Found::deleting));
  }
}
