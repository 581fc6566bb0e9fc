package dev.simmer.boot;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Every user's conversations with the agent. Thread-safe.
 *
 * <pre>{@code
 * Chat chat = conversations.get(principal.getName(), "release-notes");
 * chat.events().subscribe(page::show);
 * chat.send("Build the project.");
 * }</pre>
 *
 * <p>Each user has ids of their own, so the same id names two unrelated conversations for two
 * users. An id that comes from a request can therefore reach only the conversations of that
 * request's user.
 *
 * @since 0.2.0
 */
public interface Conversations {
  /**
   * Returns a handle on one of the user's conversations. Nothing is read or stored yet: a
   * conversation begins with its first message.
   *
   * @throws IllegalArgumentException unless both are 1 to 200 printable characters
   */
  Chat get(String user, String id);

  /** Returns the user's conversations, the most recently active first. */
  List<Summary> list(String user);

  /**
   * Returns the conversation to which a session belongs, for an operator who looks at a job.
   *
   * @since 0.3.0
   */
  Optional<Chat> ofSession(String sessionId);

  /**
   * Returns the tokens that all of a user's conversations have used in the budget's present period.
   *
   * @since 0.3.0
   */
  long tokensUsed(String user);

  /**
   * {@linkplain Chat#delete Deletes} all of a user's conversations, other jobs and {@linkplain
   * ChatCustomizer#erase files}, and waits for that. Sign the user out first. If it throws, call it
   * again.
   *
   * @since 0.3.0
   */
  void erase(String user);

  /**
   * A conversation as a list shows it.
   *
   * @param id the id to {@linkplain #get get} it by
   * @param title the start of its first message
   * @param activeAt when it last got a message or ended a turn
   */
  record Summary(String id, String title, Instant activeAt) {}
}
