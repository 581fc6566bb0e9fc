package dev.simmer.store;

/**
 * Says that a session has changed, sooner than a look at its row would. Nothing is wrong if a hint
 * is lost.
 */
record Hint(String sessionId, Kind kind) {
  enum Kind {
    /** The change has left no mail. */
    CHANGE,
    /** Nobody holds the session, so the change may have left mail. */
    MAYBE_MAIL,
    /** The change has left mail in a session that nobody holds. */
    MAIL
  }
}
