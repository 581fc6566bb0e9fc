package dev.simmer.boot.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.simmer.boot.internal.RunningTurn.Halt;
import dev.simmer.springai.SimmerAdvisor;
import dev.simmer.springai.SimmerMemory;
import io.micrometer.observation.Observation;
import io.micrometer.observation.contextpropagation.ObservationThreadLocalAccessor;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.ChatClient.ChatClientRequestSpec;
import org.springframework.ai.chat.messages.UserMessage;
import reactor.core.publisher.Mono;

/** One session's chat client. It shows its work in the feed. Ask it one thing at a time. */
final class Agent {
  private final Service service;
  private final HeldMemory stored;
  private final SimmerMemory memory;
  private final Accounts accounts;
  private final Feed feed;
  private final ChatClient client;

  /**
   * The text of the latest request, without that of attempts that were taken back. The tool loop
   * waits for each stream, and a halted turn adds nothing, so its writers do not overlap.
   */
  private final StringBuilder lastReply = new StringBuilder();

  Agent(Service service, HeldSession held, HeldMemory stored, Accounts accounts, Feed feed) {
    this.service = service;
    this.stored = stored;
    this.accounts = accounts;
    this.feed = feed;
    memory = SimmerMemory.ofChecked(held.session(), stored);
    SimmerAdvisor advisor =
        service
            .parts()
            .advisorOf(held.session(), accounts::allowsRefresh)
            .onNotice(feed::notice)
            .onRetraction(this::retract);
    client = service.parts().newClient(held.chat(), held.session(), advisor, memory);
  }

  SimmerMemory memory() {
    return memory;
  }

  /**
   * Runs the tool loop, and returns the text of its last reply. If the turn is halted this throws
   * at once, and what the loop's threads still do is not stored.
   */
  String ask(UserMessage message, RunningTurn turn, Observation observation) {
    Requests requests = new Requests(turn);
    // The memory stores a request on its way in and the response on its way out. Before each write
    // one tap checks that the agent may go on, and after it the other shows what was written.
    int order = memory.getOrder();
    ChatClientRequestSpec request =
        client
            .prompt()
            .messages(message)
            .advisors(
                new RequestTap(order - 1, requests::begin, requests::chunk, calls -> show()),
                new RequestTap(order + 1, requests::send, text -> {}, requests::answered));
    try {
      Future<String> reply =
          service.options().streaming()
              ? stream(request, turn, observation)
              : call(request, observation);
      turn.cancelOnHalt(reply);
      return requireNonNull(Uninterruptibles.getUninterruptibly(reply));
    } catch (CancellationException e) {
      if (requests.underWay) {
        accounts.chargeStopped(promptLength() + turn.draft().length());
      }
      throw e;
    } catch (ExecutionException e) {
      Throwables.throwIfInstanceOf(requireNonNull(e.getCause()), Error.class);
      RuntimeException cause =
          e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
      throw requests.count.get() > 1 ? new FailedTurn.AfterCallsException(cause) : cause;
    }
  }

  private Future<String> stream(
      ChatClientRequestSpec request, RunningTurn turn, Observation scope) {
    return request.stream()
        .content()
        .filter(text -> turn.halted().isEmpty())
        .doOnNext(lastReply::append)
        .then(Mono.fromSupplier(lastReply::toString))
        .contextWrite(context -> context.put(ObservationThreadLocalAccessor.KEY, scope))
        .toFuture();
  }

  /** A client that blocks may ignore an interrupt, so it gets a thread that can be left behind. */
  private static Future<String> call(ChatClientRequestSpec request, Observation scope) {
    FutureTask<String> task =
        new FutureTask<>(
            () -> scope.scoped(() -> requireNonNullElse(request.call().content(), "")));
    Service.THREADS.execute(task);
    return task;
  }

  private long promptLength() {
    return requireNonNullElse(service.options().systemPrompt(), "").length()
        + memory.messages().stream()
            .flatMap(SimmerMemory::entriesOf)
            .mapToLong(entry -> entry.text().length())
            .sum();
  }

  private void show() {
    feed.memoryChanged(memory.staged());
  }

  private void retract() {
    lastReply.setLength(0);
    stored.turn().ifPresent(RunningTurn::clearDraft);
    stored.draftChanged();
    feed.retract();
  }

  /** Follows the requests of one ask. */
  private final class Requests {
    private final RunningTurn turn;
    private final AtomicInteger count = new AtomicInteger();
    private volatile boolean underWay;

    Requests(RunningTurn turn) {
      this.turn = turn;
    }

    void begin() {
      turn.checkNotHalted();
      count.incrementAndGet();
      lastReply.setLength(0);
    }

    void send() {
      turn.checkNotHalted();
      show();
      if (count.get() > 1) {
        accounts.requireBudget();
      }
      underWay = true;
    }

    void chunk(String text) {
      if (turn.halted().isEmpty()) {
        turn.addToDraft(text);
        feed.chunk(text);
        stored.draftChanged();
      }
    }

    void answered(boolean withCalls) {
      underWay = false;
      // A host that drains would refuse the calls, whereas the next holder can make them.
      if (withCalls && service.draining().get()) {
        turn.halt(Halt.LEFT);
      }
      turn.checkNotHalted();
    }
  }
}
