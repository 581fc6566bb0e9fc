package dev.simmer.fakeprovider;

/**
 * One block of a scripted reply.
 *
 * @param tool the tool's name in a call, and otherwise empty
 * @param content the text, the thought, or a call's arguments
 */
record Part(Kind kind, String tool, String content) {
  enum Kind {
    TEXT,
    CALL,
    THINKING,
    REDACTED_THINKING
  }

  boolean isThought() {
    return kind == Kind.THINKING || kind == Kind.REDACTED_THINKING;
  }
}
