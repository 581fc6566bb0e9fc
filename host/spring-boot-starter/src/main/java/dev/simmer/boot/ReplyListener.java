package dev.simmer.boot;

import java.util.Optional;

/**
 * A bean that is given all that the agent says, also after a wake, so that a bot needs no open
 * stream. One instance gets each reply, and a conversation's replies come in order. A reply comes
 * again, under the same id, if a listener throws or its instance dies before it returns.
 *
 * @since 0.3.0
 */
@FunctionalInterface
public interface ReplyListener {
  /** Takes a reply. It may block, which holds up only that conversation's later replies. */
  void onReply(Reply reply) throws Exception;

  /** Takes the words that tell the user why a turn has ended without an answer. */
  default void onFailure(Reply failure) throws Exception {}

  /**
   * Something that the agent said.
   *
   * @param id is unique, and tells a reply that comes again
   * @param key that of the {@linkplain Chat#send(String, String) message} which it answers, or
   *     nothing after a wake. A message that was sent without a key has a random one
   */
  record Reply(String id, Chat chat, String text, Optional<String> key) {}
}
