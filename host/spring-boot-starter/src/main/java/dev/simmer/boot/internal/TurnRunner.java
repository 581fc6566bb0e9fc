package dev.simmer.boot.internal;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.simmer.boot.OverBudgetException;
import dev.simmer.boot.internal.RunningTurn.Halt;
import dev.simmer.host.TryLaterException;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.springai.SimmerMemory;
import dev.simmer.store.ConversationWriter.Ending;
import dev.simmer.store.ConversationWriter.Reply;
import dev.simmer.store.StoredTurn;
import dev.simmer.store.StoredTurn.State;
import dev.simmer.store.Turns;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.UserMessage;

/**
 * Takes a turn from its row to its ending. The memory tells how far an earlier try had come, so the
 * same steps begin a turn, retry it and carry it on after a death. Run one turn at a time.
 */
final class TurnRunner {
  private static final Logger LOG = LoggerFactory.getLogger(TurnRunner.class);

  /** A turn that has outlived so many instances may be what kills them. */
  private static final int MOST_TRIES = 10;

  /** The host ends a job within five seconds of stopping it, whatever its tool does. */
  private static final Duration UNTIL_CALLS_END = Duration.ofSeconds(10);

  private static final String WAS_STOPPED =
      "[The user stopped your last turn. Do not carry on with it unless they ask you to.]";
  private static final String CALL_STOPPED =
      "The user stopped the turn before this call had a result. It may or may not have run.";

  /**
   * Gives the news that came with a turn back to the session, although that turn has its ending.
   */
  static final class NewsUnreadException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NewsUnreadException(RuntimeException cause) {
      super(cause);
    }
  }

  private final Service service;
  private final HeldSession held;
  private final Accounts accounts;
  private final ReplyDelivery delivery;
  private final Feed feed;
  private final Receipts receipts;
  private final HeldMemory memory;
  private final Agent agent;

  /** The last turn, if it was stopped after the model had been sent its start. */
  private volatile Optional<String> stoppedTurn;

  private volatile boolean left;

  TurnRunner(
      Service service,
      HeldSession held,
      Accounts accounts,
      ReplyDelivery delivery,
      Audience audience,
      Turns.Status status) {
    this.service = service;
    this.held = held;
    this.accounts = accounts;
    this.delivery = delivery;
    feed = audience.feed();
    receipts = audience.receipts();
    memory = new HeldMemory(service.parts().memory(), held.session(), held.writer(), delivery);
    agent = new Agent(service, held, memory, accounts, feed);
    stoppedTurn =
        status
            .last()
            .filter(last -> last.state() == State.STOPPED && last.entered())
            .map(StoredTurn::id);
  }

  SimmerMemory memory() {
    return agent.memory();
  }

  /** Takes up what other threads and instances have asked of the running turn. */
  void heed(StoredTurn row) {
    for (RunningTurn turn : memory.turn().stream().toList()) {
      boolean wasWanted = turn.isDraftWanted();
      turn.heed(row);
      if (!wasWanted) {
        memory.draftChanged();
      }
    }
  }

  /** Ends the running turn and any later one, but leaves their rows as they are. */
  void leave() {
    left = true;
    memory.turn().ifPresent(turn -> turn.halt(Halt.LEFT));
  }

  void answer(StoredTurn waiting) {
    RunningTurn turn =
        new RunningTurn(waiting.id(), waiting.starts() + 1, !waiting.message().isEmpty());
    run(turn, () -> held.writer().begin(turn.id()), row -> askMessage(turn, row));
  }

  void wake(String prompt) {
    RunningTurn turn = new RunningTurn(UUID.randomUUID().toString(), 1, false);
    run(
        turn,
        () -> held.writer().beginWake(turn.id()),
        row -> ask(Marks.hidden(prompt), turn, held.traces().wake(jobsInTheNews())));
  }

  private void run(
      RunningTurn turn, Supplier<Optional<StoredTurn>> begin, Function<StoredTurn, Ending> work) {
    memory.setTurn(Optional.of(turn));
    feed.turnBegan();
    try {
      if (left) {
        throw new TryLaterException("this instance has given up the conversation");
      }
      if (stoppedTurn.filter(id -> !id.equals(turn.id())).isPresent()) {
        memory.add(held.session().id(), Marks.hidden(WAS_STOPPED));
      }
      stoppedTurn = Optional.empty();
      StoredTurn row = begin.get().orElseThrow(() -> new TryLaterException("the turn has gone"));
      turn.heed(row);
      feed.memoryChanged(memory().staged());
      // A job that was reported as lost, or that ended elsewhere, is news to the page too.
      service.inBackground(feed::jobsChanged);
      end(turn, row, attempt(turn, row, work));
    } catch (StoreException e) {
      throw new TryLaterException("the store failed during a turn", e);
    } finally {
      memory.setTurn(Optional.empty());
      feed.turnEnded();
      receipts.settleSoon();
    }
  }

  /** How a turn ended, and what is to be thrown once that is stored. */
  private record Outcome(Ending ending, Optional<RuntimeException> thrown) {}

  private Outcome attempt(RunningTurn turn, StoredTurn row, Function<StoredTurn, Ending> work) {
    try {
      return new Outcome(work.apply(row), Optional.empty());
    } catch (RuntimeException e) {
      // The user's message has its row, so only the news is left for the session to take back.
      if (Iterables.getLast(memory().staged(), null) instanceof UserMessage last
          && Marks.isUsersOwn(last)) {
        memory().removeLast();
      }
      if (turn.halted().equals(Optional.of(Halt.STOPPED))) {
        closeStoppedCalls();
        return cutShort(row, new Ending(State.STOPPED, "", "The reply was stopped."));
      }
      if (turn.halted().isPresent()
          || held.isLost()
          || service.draining().get()
          || FailedTurn.cause(e, StoreException.class).isPresent()) {
        throw new TryLaterException("the turn is left for the next try", e);
      }
      Optional<OverBudgetException> over = FailedTurn.cause(e, OverBudgetException.class);
      receipts.noteCause(row.id(), over.isPresent() ? over.get() : e);
      return over.isPresent()
          ? cutShort(row, FailedTurn.failed(String.valueOf(over.get().getMessage())))
          : failed(row, e);
    }
  }

  private Ending askMessage(RunningTurn turn, StoredTurn row) {
    List<Message> sent = memory.sent();
    turn.noteStored(
        row.entered() || sent.stream().anyMatch(each -> Marks.isOfTurn(each, row.id())));
    Optional<Ending> given =
        Optional.ofNullable(Iterables.getLast(sent, null))
            .filter(last -> turn.hasEntered() && Marks.endsATurn(last))
            .map(last -> new Ending(State.ANSWERED, requireNonNullElse(last.getText(), ""), ""));
    if (given.isPresent() && memory().staged().isEmpty()) {
      return given.get();
    }
    if (row.tries() > MOST_TRIES) {
      throw new IllegalStateException("the turn was interrupted " + MOST_TRIES + " times");
    }
    UserMessage message =
        turn.hasEntered()
            ? Marks.repeated(row.message().isEmpty() ? "Carry on." : row.message())
            : Marks.ofTurn(new UserMessage(row.message()), row.id());
    Ending ending = ask(message, turn, held.traces().message(receipts.senderOf(row.id())));
    return given.orElse(ending);
  }

  private Ending ask(UserMessage message, RunningTurn turn, Observation observation) {
    turn.checkNotHalted();
    accounts.requireBudget();
    String reply = observation.observe(() -> agent.ask(message, turn, observation));
    // The tool loop ends on a call only if that call was one too many.
    boolean tooMany =
        Iterables.getLast(memory.sent(), null) instanceof AssistantMessage last
            && last.hasToolCalls();
    String failure =
        "The agent was stopped after %d tool calls in one turn."
            .formatted(service.options().maxCallsPerTurn());
    return new Ending(State.ANSWERED, held.mask(reply), tooMany ? failure : "");
  }

  /**
   * News that came with a message goes back, for a wake of its own. That of a wake is stored for
   * the model's next turn, since offering it again would only begin the same wake again.
   */
  private Outcome cutShort(StoredTurn row, Ending ending) {
    if (row.wake()) {
      memory().storeStaged();
    }
    return new Outcome(
        ending,
        memory().staged().isEmpty()
            ? Optional.empty()
            : Optional.of(
                new NewsUnreadException(new TryLaterException("the turn was cut short"))));
  }

  private Outcome failed(StoredTurn row, RuntimeException cause) {
    if (row.wake()) {
      String text = "The agent could not deal with the news of its jobs.";
      return new Outcome(new Ending(State.DROPPED, "", text), Optional.of(cause));
    }
    LOG.warn("Could not answer a message in session {}: {}", held.session().id(), cause.toString());
    LOG.debug("The failure in full", cause);
    return new Outcome(FailedTurn.endingOf(cause), Optional.of(new NewsUnreadException(cause)));
  }

  private void end(RunningTurn turn, StoredTurn row, Outcome outcome) {
    Ending ending = outcome.ending();
    if (!turn.hasEntered()) {
      // It was stopped in time, or an advisor kept it from the model. The user still sees it.
      List<Message> unsent = new ArrayList<>(List.of(Marks.unsentMessage(row.message(), row.id())));
      if (!ending.reply().isBlank()) {
        unsent.add(Marks.unsentReply(ending.reply()));
      }
      memory.add(held.session().id(), unsent);
    }
    // A wake that failed comes again by itself, each time with the same words.
    boolean isNews =
        ending.state() != State.STOPPED && !(row.wake() && ending.state() == State.DROPPED);
    List<Reply> replies = delivery.owed(turn.key(), true, isNews ? ending.failure() : "");
    accounts.saveWith(
        tally -> held.writer().end(row.id(), ending, replies, tally, service.clock().instant()));
    delivery.stored(replies);
    stoppedTurn =
        Optional.of(row.id()).filter(id -> ending.state() == State.STOPPED && turn.hasEntered());
    if (outcome.thrown().isPresent()) {
      throw outcome.thrown().get();
    }
  }

  private void closeStoppedCalls() {
    var unused =
        Service.await(
            () ->
                held.session().jobs().stream()
                    .allMatch(
                        job ->
                            job.isInBackground()
                                || job.state() == JobState.ENDED
                                || job.otherHost().isPresent()),
            UNTIL_CALLS_END);
    memory().closeOpenCalls(CALL_STOPPED);
  }

  private List<String> jobsInTheNews() {
    return Lists.reverse(memory().messages()).stream()
        .map(Marks::jobsInTheNews)
        .filter(jobs -> !jobs.isEmpty())
        .findFirst()
        .orElse(List.of());
  }
}
