package dev.simmer.boot.internal;

import static dev.simmer.boot.internal.StoredJson.JSON;

import dev.simmer.boot.ChatLedger;
import dev.simmer.host.Session;
import dev.simmer.store.ConversationWriter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds what a held session counts to the stored ledger, the budgets and the meters. */
final class Accounts {
  private static final Logger LOG = LoggerFactory.getLogger(Accounts.class);

  private final Service service;
  private final ChatKey key;
  private final Session session;
  private final ConversationWriter writer;
  private final ChatTraces traces;
  private final ChatState inherited;
  private final Trigger saver = new Trigger("store a ledger", this::save);
  private volatile ChatLedger saved;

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

  boolean allowsRefresh(long tokens) {
    if (!service.budget().isSet()) {
      return true;
    }
    save();
    return service.budget().allowsRefresh(key, tokens);
  }

  /** Catches what is counted outside a turn, as a refresh is. */
  void saveSoonIfChanged() {
    if (!ledger().equals(saved)) {
      saver.fire();
    }
  }

  /** What cannot be stored now goes with the next save, so it is no reason to fail a turn. */
  void saveIfPossible() {
    try {
      save();
    } catch (RuntimeException e) {
      LOG.warn("Could not store the ledger of session {}: {}", session.id(), e.toString());
    }
  }

  private synchronized void save() {
    ChatLedger now = ledger();
    if (!now.equals(saved)) {
      String state = JSON.writeValueAsString(new ChatState(now, traces.toSave()));
      writer.save(state, now.tokens() - saved.tokens(), service.budget().period());
      service.meters().count(saved, now);
      saved = now;
    }
  }
}
