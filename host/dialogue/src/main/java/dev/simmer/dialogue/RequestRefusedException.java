package dev.simmer.dialogue;

/**
 * The provider refused a request, and no mending of the history helped. A message that was the
 * reason is left out of later requests, so the conversation can go on.
 *
 * @since 0.3.0
 */
public final class RequestRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean tooLarge;

  /** Creates the exception. */
  public RequestRefusedException(String message, boolean tooLarge, Throwable cause) {
    super(message, cause);
    this.tooLarge = tooLarge;
  }

  /** Returns whether the newest message is too large for the model, even with no history. */
  public boolean isTooLarge() {
    return tooLarge;
  }
}
