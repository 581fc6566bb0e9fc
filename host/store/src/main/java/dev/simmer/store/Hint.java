package dev.simmer.store;

/**
 * Says that a session has changed, sooner than a look at its row would. Nothing is wrong if a hint
 * is lost.
 *
 * @param mail whether the change may have left mail in a session that nobody holds
 */
record Hint(String sessionId, boolean mail) {}
