package dev.simmer.dialogue;

/**
 * Something that a user should know about a reply, or about the request that led to it.
 *
 * @param text a whole sentence that quotes nothing of the conversation, so it can be shown or
 *     logged
 * @since 0.3.0
 */
public record Notice(Kind kind, String text) {
  /** What a notice is about. A later release may add kinds. */
  public enum Kind {
    /** The model declined to answer. */
    REFUSED,
    /** The reply has no content. */
    EMPTY,
    /** The reply is not whole, and none of its calls was made. */
    CUT,
    /** What is sent to the model differs from what is stored, because the provider refuses that. */
    MENDED,
    /** The model is now sent a summary in place of the older messages. */
    COMPACTED,
    /** The provider did not answer, and the request will be sent again. This is not stored. */
    RETRYING
  }
}
