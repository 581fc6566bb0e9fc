package dev.simmer.boot;

import dev.simmer.host.Session;
import org.springframework.ai.chat.client.ChatClient;

/**
 * A bean that adjusts each conversation. It is called whenever one is opened, which a wake may do
 * with no request in progress, so take the user from the chat and not from a thread-local.
 *
 * @since 0.2.0
 */
public interface ChatCustomizer {
  /**
   * Adjusts the session: its directory, variables, tools or model, but not its id. An instance that
   * does not hold the conversation calls this for a message too, to learn which secrets to mask.
   */
  default void session(Chat chat, Session.Builder session) {}

  /** Adjusts the chat client: its system prompt, options, advisors or tool context. */
  default void client(Chat chat, ChatClient.Builder client) {}

  /**
   * Deletes what the application keeps for a user who is {@linkplain Conversations#erase erased},
   * such as the directory that it chose. The user's jobs have been stopped by then.
   *
   * @since 0.3.0
   */
  default void erase(String user) {}
}
