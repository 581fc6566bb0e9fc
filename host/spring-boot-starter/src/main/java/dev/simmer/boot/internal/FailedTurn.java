package dev.simmer.boot.internal;

import com.google.common.base.Throwables;
import dev.simmer.dialogue.RequestRefusedException;
import dev.simmer.host.TryLaterException;
import java.util.List;

/** Words a failed turn for its user, who is not shown the cause. */
final class FailedTurn {
  /** A turn failed after it had made calls, so sending its message again could repeat them. */
  static final class AfterCallsException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    AfterCallsException(RuntimeException cause) {
      super("the turn failed after its calls had been made: " + cause, cause);
    }
  }

  /** Another instance took the conversation during a turn, so the rest of that was not stored. */
  static final class DisplacedException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    DisplacedException(RuntimeException cause) {
      super("another instance took the conversation while this one was frozen or cut off", cause);
    }
  }

  private FailedTurn() {}

  static String textFor(Throwable failure) {
    List<Throwable> causes = Throwables.getCausalChain(failure);
    if (failure instanceof DisplacedException) {
      return "Another instance took the conversation during this turn. Send what is still unanswered again.";
    }
    if (causes.stream().anyMatch(AfterCallsException.class::isInstance)) {
      return "The agent could not finish. The calls above have been made, so ask it to carry on.";
    }
    if (causes.stream()
        .anyMatch(
            each -> each instanceof RequestRefusedException refused && refused.isTooLarge())) {
      return "The message is too large for the model. Send a shorter one.";
    }
    return causes.stream().anyMatch(TryLaterException.class::isInstance)
        ? "The model is not available. Send the message again later."
        : "The message was not answered. Send it again.";
  }
}
