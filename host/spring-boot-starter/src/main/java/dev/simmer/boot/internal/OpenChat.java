package dev.simmer.boot.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.Conversation;
import dev.simmer.host.EventBatch;
import dev.simmer.host.TryLaterException;
import dev.simmer.host.Turn;
import dev.simmer.store.StoredTurn;
import dev.simmer.store.Turns;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A conversation from the time that this instance opens its session until it releases it. It
 * decides when a turn runs: the stored messages in their order, and wakes while there is none.
 */
final class OpenChat {
  private static final Logger LOG = LoggerFactory.getLogger(OpenChat.class);
  private static final Duration UNTIL_A_HALTED_TURN_ENDS = Duration.ofSeconds(30);

  private final Service service;
  private final HeldSession held;
  private final Turns turns;
  private final Accounts accounts;
  private final ReplyDelivery delivery;
  private final TurnRunner runner;
  private final Conversation conversation;
  private final Trigger worker;

  /** Keeps wakes back at first, since a turn that an earlier holder left comes before them. */
  private final AtomicReference<@Nullable Turn> gate = new AtomicReference<>();

  @GuardedBy("this")
  private Duration lastActive;

  @GuardedBy("this")
  private int running;

  @GuardedBy("this")
  private boolean retired;

  OpenChat(
      Service service, HeldSession held, ChatState state, Audience audience, Turns.Status status) {
    this.service = service;
    this.held = held;
    String sessionId = held.session().id();
    turns = service.store().turns(sessionId);
    lastActive = service.clock().now();
    if (status.unended().stream().anyMatch(StoredTurn::wake)) {
      held.writer().dropUnendedWake();
    }
    accounts = new Accounts(service, held, state);
    delivery =
        new ReplyDelivery(service.parts().listeners().get(), held.chat(), sessionId, held.writer());
    runner = new TurnRunner(service, held, accounts, delivery, audience, status);
    worker = new Trigger("answer the messages of session " + sessionId, this::answerAll);
    gate.set(held.session().beginTurn());
    conversation = Conversation.start(held.session(), runner.memory(), this::wake);
  }

  /** Takes up what was waiting in the store. */
  void start() {
    worker.fire();
    delivery.trigger().fire();
  }

  HeldSession held() {
    return held;
  }

  Accounts accounts() {
    return accounts;
  }

  /** Does what has been asked for in the store. */
  void heed(Turns.Status status) {
    status.running().ifPresent(runner::heed);
    if (next(status).isPresent()) {
      worker.fire();
    }
  }

  void tick() {
    worker.retryIfDue();
    delivery.trigger().retryIfDue();
    accounts.saveSoonIfChanged(!isAtRest());
  }

  /**
   * Admits no more turns if this instance is displaced, or if nothing has happened for a while. The
   * caller must then release the conversation.
   */
  boolean retireIfUnwanted() {
    boolean waitsForNothing =
        held.session().isIdle() && worker.isDone() && delivery.trigger().isDone();
    synchronized (this) {
      Duration quiet = service.clock().now().minus(lastActive);
      boolean idle = waitsForNothing && quiet.compareTo(service.options().idleTimeout()) >= 0;
      // A drain lets go of the session by itself, while its last replies may still be passed on.
      retired |= !service.draining().get() && (held.isLost() || (running == 0 && idle));
      return retired;
    }
  }

  synchronized boolean isUsable() {
    return !retired && !held.isLost();
  }

  /** Halts the turn and waits for it, so that nothing more is written. The session stays held. */
  void silence() {
    halt();
    var unused = Service.await(this::isAtRest, UNTIL_A_HALTED_TURN_ENDS);
    accounts.saveIfPossible();
  }

  void release() {
    halt();
    accounts.saveIfPossible();
    held.release();
    openGate();
  }

  private void halt() {
    synchronized (this) {
      retired = true;
    }
    runner.leave();
    delivery.close();
  }

  private void answerAll() {
    boolean more = true;
    while (more && enter()) {
      // The turn begins before the check, so a drain either is seen here or waits for the turn.
      try (Turn turn = held.session().beginTurn()) {
        openGate();
        Optional<StoredTurn> next = next(turns.status()).filter(row -> !service.draining().get());
        more = next.isPresent();
        next.ifPresent(this::answer);
      } catch (RuntimeException e) {
        if (isUsable() && !service.draining().get()) {
          throw e;
        }
        LOG.debug("A turn of session {} is left to its next holder", held.session().id(), e);
        return;
      } finally {
        leave();
      }
    }
  }

  private void answer(StoredTurn waiting) {
    // News would come after a message that is already stored, and be answered in its place.
    Optional<EventBatch> keptBack =
        waiting.entered() ? held.session().takeEvents() : Optional.empty();
    try {
      var unused =
          conversation.turn(
              () -> {
                runner.answer(waiting);
                return true;
              });
    } catch (TurnRunner.NewsUnreadException ignored) {
      // The turn has its ending, and the session has taken the news back.
    } finally {
      keptBack.ifPresent(EventBatch::close);
    }
  }

  private void wake(String prompt) {
    if (!enter()) {
      throw new TryLaterException("this instance has given up the conversation");
    }
    try {
      runner.wake(prompt);
    } finally {
      leave();
    }
  }

  private void openGate() {
    Optional.ofNullable(gate.getAndSet(null)).ifPresent(Turn::close);
  }

  private static Optional<StoredTurn> next(Turns.Status status) {
    return status.unended().stream().filter(turn -> !turn.wake() && !status.deleting()).findFirst();
  }

  private synchronized boolean isAtRest() {
    return running == 0;
  }

  private synchronized boolean enter() {
    if (!retired) {
      running++;
    }
    return !retired;
  }

  private synchronized void leave() {
    running--;
    lastActive = service.clock().now();
  }
}
