package dev.simmer.store;

import java.sql.SQLException;
import java.util.Locale;

/**
 * A message from the moment that it is accepted, or a wake, and what has become of it.
 *
 * @param id unique in its conversation
 * @param message empty for a wake, also once that is tried again as a message would be
 * @param entered whether the message is among the conversation's messages
 * @param starts how often the turn has begun
 * @param tries how often it has begun since it was accepted or last {@linkplain Turns#retry
 *     retried}. That is more than once if hosts went while they ran it
 * @param draftWanted whether a host other than its holder shows the reply as it is written
 * @param draft the reply so far, if that is wanted
 * @param reply the last reply of a turn that was answered
 * @param failure what the user is told of a turn that has ended badly, or an empty string
 * @since 0.3.0
 */
public record StoredTurn(
    String id,
    boolean wake,
    String message,
    State state,
    boolean entered,
    long starts,
    long tries,
    boolean stopWanted,
    boolean draftWanted,
    String draft,
    String reply,
    String failure) {
  /** How far a turn has come. */
  public enum State {
    /** It has not begun. */
    WAITING,
    /** It has begun, on a host that may since have gone. */
    RUNNING,
    /** It has come to its end. */
    ANSWERED,
    /** It has failed, and can be retried. */
    FAILED,
    /** It was stopped on request, and can be retried. */
    STOPPED,
    /** It has failed, and is not to be retried on request. */
    DROPPED;

    /** Returns whether the turn is over. */
    public boolean hasEnded() {
      return this != WAITING && this != RUNNING;
    }

    /** Returns whether {@link Turns#retry} applies. */
    public boolean canRetry() {
      return this == FAILED || this == STOPPED;
    }

    String inColumn() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static StoredTurn read(Row row) throws SQLException {
    return new StoredTurn(
        row.text("id"),
        row.flag("wake"),
        row.text("message"),
        State.valueOf(row.text("state").toUpperCase(Locale.ROOT)),
        row.flag("entered"),
        row.number("starts"),
        row.number("tries"),
        row.flag("stop_wanted"),
        row.flag("draft_wanted"),
        row.text("draft"),
        row.text("reply"),
        row.text("failure"));
  }

  /** Keeps the conversation out of any log that prints a turn. */
  @Override
  public String toString() {
    return "turn " + id + ", " + state.inColumn();
  }
}
