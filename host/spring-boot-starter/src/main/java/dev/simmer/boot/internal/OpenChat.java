package dev.simmer.boot.internal;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterables;
import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatEvent;
import dev.simmer.boot.ChatLedger;
import dev.simmer.host.Conversation;
import dev.simmer.host.Session;
import dev.simmer.host.Turn;
import dev.simmer.springai.SimmerMemory;
import dev.simmer.store.ConversationStore;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.messages.UserMessage;

/** A conversation from the time that this instance opens its session until it releases it. */
final class OpenChat {
  private static final Logger LOG = LoggerFactory.getLogger(OpenChat.class);

  private final Service service;
  private final ConversationStore.Writer writer;
  private final AtomicBoolean displaced;
  private final Session session;
  private final Feed feed;
  private final ChatTraces traces;
  private final Agent agent;
  private final ChatState inherited;
  private @Nullable Conversation conversation;
  private ChatLedger counted;
  private volatile boolean wantedElsewhere;
  private Duration lastActive;
  private int turns;
  private boolean retired;

  OpenChat(
      Service service,
      Chat chat,
      Session session,
      ConversationStore.Writer writer,
      AtomicBoolean displaced,
      Feed feed,
      ChatTraces traces) {
    this.service = service;
    this.session = session;
    this.feed = feed;
    this.traces = traces;
    this.writer = writer;
    this.displaced = displaced;
    inherited = service.directory().find(session.id()).orElseThrow().state();
    counted = inherited.ledger();
    lastActive = service.clock().now();
    traces.restore(inherited.traces());
    ChatMemory memory = service.parts().memory();
    if (memory instanceof JdbcChatMemory stored) {
      memory = stored.fenced(session.id(), writer);
    }
    agent = new Agent(service.parts(), chat, session, memory, feed);
  }

  /** Lets wakes in, first for whatever was waiting in the store. */
  synchronized Conversation conversation() {
    if (conversation == null) {
      conversation = Conversation.start(session, agent.memory(), this::wake);
    }
    return conversation;
  }

  /** Returns the agent's answer, or nothing if the session has been given up and did not run it. */
  Optional<String> answer(String message, @Nullable Observation sender) {
    if (!enter()) {
      return Optional.empty();
    }
    // The turn begins before the check, so a drain either is seen here or waits for the turn.
    try (Turn turn = session.beginTurn()) {
      service.checkServing();
      UserMessage asked = new UserMessage(message);
      return Optional.of(conversation().turn(() -> run(asked, traces.message(sender))));
    } catch (RuntimeException e) {
      throw isDisplaced() && !service.draining().get() ? new FailedTurn.DisplacedException(e) : e;
    } finally {
      leave();
    }
  }

  List<ChatEvent> history() {
    return Transcript.of(agent.memory().messages());
  }

  ChatLedger ledger() {
    return inherited.ledgerWith(session.ledger());
  }

  /**
   * Returns whether another instance has taken the session, while this one was frozen or cut off.
   */
  boolean isDisplaced() {
    return displaced.get() || !writer.isHeld();
  }

  void giveWayWhenIdle() {
    wantedElsewhere = true;
  }

  /**
   * Admits no more turns if this instance is displaced; or if none is running, and either another
   * instance wants the conversation or nothing has happened for a while. The caller must then
   * release it.
   */
  boolean retireIfUnwanted() {
    boolean waitsForNothing = session.isIdle();
    synchronized (this) {
      Duration quiet = service.clock().now().minus(lastActive);
      boolean idle = waitsForNothing && quiet.compareTo(service.options().idleTimeout()) >= 0;
      retired |= isDisplaced() || (turns == 0 && (idle || wantedElsewhere));
      return retired;
    }
  }

  void release() {
    agent.stop();
    writer.close();
    session.release();
    count();
  }

  private void wake(String prompt) {
    checkState(enter(), "this instance has given up the conversation");
    try {
      Map<String, Object> notTheUsers = Map.of(SimmerMemory.JOB_IDS, List.of());
      UserMessage asked = UserMessage.builder().text(prompt).metadata(notTheUsers).build();
      var unused = run(asked, traces.wake(jobsInTheNews()));
    } catch (RuntimeException e) {
      feed.failed("The agent could not deal with the news of its jobs.");
      throw e;
    } finally {
      leave();
    }
  }

  private List<String> jobsInTheNews() {
    return history().stream()
        .filter(ChatEvent.Wake.class::isInstance)
        .reduce((earlier, later) -> later)
        .map(wake -> ((ChatEvent.Wake) wake).jobIds())
        .orElse(List.of());
  }

  private String run(UserMessage message, Observation turn) {
    feed.turnBegan();
    // A job that was reported as lost, or that ended elsewhere, is news to the page too.
    service.inBackground(feed::jobsChanged);
    try {
      String reply = turn.observe(() -> agent.ask(message, turn));
      // The tool loop ends on a call only if that call was one too many.
      if (Iterables.getLast(history(), null) instanceof ChatEvent.Call) {
        feed.failed(
            "The agent was stopped after %d tool calls in one turn."
                .formatted(service.options().maxCallsPerTurn()));
      }
      return reply;
    } finally {
      save();
      feed.turnEnded();
    }
  }

  private void save() {
    try {
      service.directory().save(writer, new ChatState(count(), traces.toSave()));
    } catch (RuntimeException e) {
      // The turn itself is in the memory, so failing it would only repeat it.
      LOG.warn("Could not store the ledger of session {}: {}", session.id(), e.toString());
    }
  }

  private synchronized ChatLedger count() {
    ChatLedger before = counted;
    counted = ledger();
    service.meters().count(before, counted);
    return counted;
  }

  private synchronized boolean enter() {
    if (!retired) {
      turns++;
    }
    return !retired;
  }

  private synchronized void leave() {
    turns--;
    lastActive = service.clock().now();
  }
}
