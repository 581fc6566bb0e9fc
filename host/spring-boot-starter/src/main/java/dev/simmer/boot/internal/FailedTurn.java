package dev.simmer.boot.internal;

import com.google.common.base.Throwables;
import dev.simmer.dialogue.RequestRefusedException;
import dev.simmer.host.TryLaterException;
import dev.simmer.store.ConversationWriter.Ending;
import dev.simmer.store.StoredTurn.State;
import java.util.Optional;

/** Words a failed turn for its user, who is not shown the cause. */
final class FailedTurn {
  /** A turn failed after it had made calls, so sending its message again could repeat them. */
  static final class AfterCallsException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    AfterCallsException(RuntimeException cause) {
      super("the turn failed after its calls had been made: " + cause, cause);
    }
  }

  private FailedTurn() {}

  static Ending endingOf(Throwable failure) {
    if (cause(failure, AfterCallsException.class).isPresent()) {
      return failed(
          "The agent could not finish. The calls above have been made, so ask it to carry on.");
    }
    if (cause(failure, RequestRefusedException.class)
        .filter(RequestRefusedException::isTooLarge)
        .isPresent()) {
      return new Ending(
          State.DROPPED, "", "The message is too large for the model. Send a shorter one.");
    }
    return failed(
        cause(failure, TryLaterException.class).isPresent()
            ? "The model is not available. Try again later."
            : "The message was not answered. Try again.");
  }

  static Ending failed(String text) {
    return new Ending(State.FAILED, "", text);
  }

  static <E extends Throwable> Optional<E> cause(Throwable failure, Class<E> kind) {
    return Throwables.getCausalChain(failure).stream()
        .filter(kind::isInstance)
        .map(kind::cast)
        .findFirst();
  }
}
