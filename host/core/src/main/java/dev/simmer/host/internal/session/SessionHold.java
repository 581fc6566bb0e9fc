package dev.simmer.host.internal.session;

import dev.simmer.host.inbox.InboxStore;
import java.util.concurrent.CompletableFuture;

/** A hold on a session in a store, which can be taken before the session that uses it exists. */
public final class SessionHold {
  private final CompletableFuture<String> displacedBy = new CompletableFuture<>();
  private final InboxStore.Hold hold;

  /** Takes the hold, or throws the store's refusal. */
  SessionHold(InboxStore store, String sessionId) {
    hold = store.hold(sessionId, displacedBy::complete);
  }

  InboxStore.Hold inStore() {
    return hold;
  }

  /** Completes with the name of the host that has taken the session from this one. */
  CompletableFuture<String> whenDisplaced() {
    return displacedBy;
  }

  /** Lets another host take the session. Safe to repeat. */
  void letGo() {
    hold.close();
  }
}
