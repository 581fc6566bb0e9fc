package dev.simmer.host;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.internal.delivery.Offer;
import dev.simmer.host.internal.delivery.Waker;
import dev.simmer.sdk.Attachment;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs an agent's turns one at a time, whether a user or a wake starts them. Thread-safe.
 *
 * <pre>{@code
 * Conversation conversation = Conversation.start(session, memory, text -> show(agent.chat(text)));
 * conversation.send("Build the project.");
 * session.awaitNothingOwed();
 * }</pre>
 *
 * <p>Events enter the memory just before a turn, and are acknowledged when it has ended normally.
 * If it throws, the session offers them again, and the memory never holds one of them twice.
 */
public final class Conversation {
  /** What the agent is sent on a wake. The events themselves never pass through its templates. */
  private static final String RESUME = "Carry on, given the news of your background jobs.";

  private static final String NO_RESULT =
      "The turn failed before this call had a result. It may or may not have run.";

  /** The chat memory that the agent reads. Called only by the thread whose turn it is. */
  public interface Memory {
    /** Appends a message in the user's role. */
    void add(String text);

    /**
     * Appends the message that gives the model these events, with those of the attachments that the
     * model can take. The text already names them all. A memory that outlives its host can note the
     * events' ids with the message, in order to answer {@link #holds}.
     *
     * @since 0.2.0
     */
    default void add(String text, List<Attachment> attachments, List<Event> events) {
      add(text);
    }

    /**
     * Returns whether the event was added before this conversation started. If a host dies during a
     * wake, the next one is offered the same event, and this keeps it from being added twice.
     *
     * @since 0.2.0
     */
    default boolean holds(Event event) {
      return false;
    }

    /**
     * Gives the agent a message, in a form that its framework keeps word for word.
     *
     * @since 0.3.0
     */
    default void pass(String message, Consumer<String> agent) {
      agent.accept(message);
    }

    /** Returns the text of the last message, if it is in the user's role. */
    Optional<String> unanswered();

    /** Removes the last message. Called only when there is one. */
    void removeLast();

    /**
     * Gives this result to each tool call at the end of the memory that has none. A turn that fails
     * can leave such calls, and providers refuse a conversation that holds one.
     */
    void closeOpenCalls(String result);
  }

  private final Session session;
  private final Waker waker;
  private final Memory memory;
  private final Consumer<String> agent;

  /** Completes when the turn that was queued last has ended. */
  private final AtomicReference<CompletableFuture<Boolean>> lastTurn =
      new AtomicReference<>(CompletableFuture.completedFuture(true));

  private volatile @Nullable Thread owner;

  /** The events that are in the memory but not yet acknowledged, by id. */
  private final Set<String> remembered = new HashSet<>();

  private Conversation(Session session, Memory memory, Consumer<String> agent) {
    this.session = session;
    waker = session.parts().waker;
    this.memory = requireNonNull(memory);
    this.agent = requireNonNull(agent);
  }

  /**
   * Starts a conversation, which takes the place of the session's wake handler.
   *
   * @param agent sends a user's message to the model, runs its tool loop, and returns when that has
   *     ended; for a wake it is called on a thread of the host. It must throw if the turn failed
   */
  public static Conversation start(Session session, Memory memory, Consumer<String> agent) {
    Conversation conversation = new Conversation(session, memory, agent);
    session.onWake(conversation::wake);
    return conversation;
  }

  /** Gives the agent a user's message as one {@link #turn}. */
  public void send(String message) {
    turn(() -> tell(message));
  }

  /**
   * Runs any call to the agent as a turn, on this thread, once the current turn has ended. Events
   * that are waiting come along with it. A wake may overlap with a call that is made outside a
   * turn.
   *
   * @return what {@code call} returns; what it throws is passed on
   */
  public <T> T turn(Supplier<T> call) {
    try (Turn turn = session.beginTurn()) {
      return exclusively(
          () -> {
            Optional<EventBatch> waiting = session.takeEvents();
            T result =
                waiting.isPresent() ? deliver(waiting.get(), call, waker::turnFailed) : call.get();
            waker.turnSucceeded();
            return result;
          });
    }
  }

  private void wake(EventBatch events) {
    exclusively(() -> deliver(events, () -> tell(RESUME), failed -> {}));
  }

  private <T> T deliver(EventBatch batch, Supplier<T> call, Consumer<Offer> onFailure) {
    try (batch) {
      List<Event> fresh =
          batch.events().stream()
              .filter(event -> !remembered.contains(event.id()) && !memory.holds(event))
              .toList();
      String news = fresh.isEmpty() ? "" : batch.offer.message(fresh);
      if (!fresh.isEmpty()) {
        memory.add(news, batch.offer.attachments(fresh), fresh);
        fresh.forEach(event -> remembered.add(event.id()));
      }
      T result;
      try {
        result = call.get();
      } catch (Throwable e) {
        if (Throwables.getCausalChain(e).stream().noneMatch(TryLaterException.class::isInstance)) {
          onFailure.accept(batch.offer);
        }
        try {
          if (removeUnanswered(news)) {
            fresh.forEach(event -> remembered.remove(event.id()));
          }
        } catch (RuntimeException memoryIsDown) {
          // The memory may come back without its last messages, so our note of what it holds is
          // void.
          remembered.clear();
          throw memoryIsDown;
        }
        throw e;
      }
      batch.acknowledge();
      batch.events().forEach(event -> remembered.remove(event.id()));
      return result;
    }
  }

  /**
   * Takes what a failed turn added out of the memory again, unless the model has answered it. If
   * the news is what the provider refuses, it would otherwise make every later turn fail too. The
   * user's own message stays.
   *
   * @return whether the news was taken out
   */
  private boolean removeUnanswered(String news) {
    Optional<String> last = memory.unanswered();
    // The agent may have wrapped the prompt to resume in more text, and output may quote it.
    Optional<String> afterNews = last.filter(text -> !text.equals(news));
    if (afterNews.isPresent()) {
      memory.removeLast();
    }
    boolean found = memory.unanswered().filter(news::equals).isPresent();
    if (found) {
      memory.removeLast();
    }
    afterNews.filter(text -> !text.contains(RESUME)).ifPresent(memory::add);
    return found;
  }

  private String tell(String message) {
    memory.pass(message, agent);
    return message;
  }

  /** Queues on the host's clock and not on a lock, so that a manual clock sees the wait. */
  private <T> T exclusively(Supplier<T> turn) {
    if (Thread.currentThread().equals(owner)) {
      return turn.get();
    }
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    CompletableFuture<Boolean> earlier = lastTurn.getAndSet(ended);
    try {
      session.control().clock().await(earlier);
    } catch (InterruptedException e) {
      var unused = earlier.thenAccept(ended::complete);
      Thread.currentThread().interrupt();
      throw new CancellationException("the turn was interrupted before it began");
    }
    owner = Thread.currentThread();
    try {
      memory.closeOpenCalls(NO_RESULT);
      return turn.get();
    } finally {
      owner = null;
      ended.complete(true);
    }
  }
}
