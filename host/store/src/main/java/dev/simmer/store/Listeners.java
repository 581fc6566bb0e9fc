package dev.simmer.store;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls the code that listens to a store. */
final class Listeners {
  private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

  private Listeners() {}

  /** Logs whatever the listener throws, so that it harms neither the store's threads nor others. */
  static void call(Runnable listener) {
    try {
      listener.run();
    } catch (RuntimeException | Error e) {
      LOG.warn("A listener of the store failed", e);
    }
  }
}
