package dev.simmer.host;

import com.google.common.base.Throwables;

/**
 * A wake failed for a reason that has nothing to do with its events, such as a provider's outage.
 * If a {@link WakeHandler} throws this, or anything that it caused, the host offers the events
 * again for as long as it takes, and {@linkplain Session#eventsSetAside() sets none aside}.
 *
 * @since 0.3.0
 */
public class TryLaterException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates a failure that has no underlying cause. */
  public TryLaterException(String message) {
    super(message);
  }

  /** Creates a failure with its cause. */
  public TryLaterException(String message, Throwable cause) {
    super(message, cause);
  }

  static boolean isCauseOf(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(TryLaterException.class::isInstance);
  }
}
