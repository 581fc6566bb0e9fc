package dev.simmer.boot;

import java.util.concurrent.RejectedExecutionException;

/**
 * A user or a conversation has used its budget of tokens. The message says so, in words for the
 * user.
 *
 * @since 0.3.0
 */
public final class OverBudgetException extends RejectedExecutionException {
  private static final long serialVersionUID = 1L;

  /** Creates the refusal. */
  public OverBudgetException(String message) {
    super(message);
  }
}
