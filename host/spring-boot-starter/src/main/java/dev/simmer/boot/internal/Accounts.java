package dev.simmer.boot.internal;

import static dev.simmer.boot.internal.StoredJson.JSON;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.boot.ChatLedger;
import dev.simmer.host.Session;
import dev.simmer.store.ConversationWriter;
import dev.simmer.store.ConversationWriter.Tally;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds what a held session counts to the stored ledger, the budgets and the meters. */
final class Accounts {
  private static final Logger LOG = LoggerFactory.getLogger(Accounts.class);
  private static final int CHARS_PER_TOKEN = 4;

  private final Service service;
  private final ChatKey key;
  private final Session session;
  private final ConversationWriter writer;
  private final ChatTraces traces;
  private final ChatState inherited;
  private final Trigger saver = new Trigger("store a ledger", this::save);
  private volatile ChatLedger saved;

  @GuardedBy("this")
  private long unreported;

  Accounts(Service service, HeldSession held, ChatState inherited) {
    this.service = service;
    this.inherited = inherited;
    key = held.key();
    session = held.session();
    writer = held.writer();
    traces = held.traces();
    saved = inherited.ledger();
    traces.restore(inherited.traces());
  }

  ChatLedger ledger() {
    return inherited.ledgerWith(session.ledger());
  }

  void requireBudget() {
    if (service.budget().isSet()) {
      save();
      service.budget().require(key);
    }
  }

  /**
   * Charges the budgets for a request that was stopped. The provider bills it and reports nothing,
   * so a user could otherwise stop each reply just before its end, and never reach a limit.
   */
  synchronized void chargeStopped(long characters) {
    unreported += characters / CHARS_PER_TOKEN;
  }

  boolean allowsRefresh(long tokens) {
    if (!service.budget().isSet()) {
      return true;
    }
    save();
    return service.budget().allowsRefresh(key, tokens);
  }

  /** Catches what the end of a turn would store late or never, as it would a refresh. */
  void saveSoonIfChanged(boolean inATurn) {
    ChatLedger now = ledger();
    if (inATurn ? now.refreshes() != saved.refreshes() : !now.equals(saved)) {
      saver.fire();
    }
  }

  void saveIfPossible() {
    try {
      save();
    } catch (RuntimeException e) {
      LOG.warn("Could not store the ledger of session {}: {}", session.id(), e.toString());
    }
  }

  /** Has {@code write} store what is new, in a transaction that it needs anyway. */
  synchronized void saveWith(Consumer<Tally> write) {
    ChatLedger now = ledger();
    String state = JSON.writeValueAsString(new ChatState(now, traces.toSave()));
    write.accept(
        new Tally(state, now.tokens() - saved.tokens() + unreported, service.budget().period()));
    service.meters().count(saved, now);
    saved = now;
    unreported = 0;
  }

  private synchronized void save() {
    if (!ledger().equals(saved) || unreported > 0) {
      saveWith(writer::save);
    }
  }
}
