package dev.simmer.dialogue.spi;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.simmer.dialogue.Notice;
import dev.simmer.dialogue.RequestRefusedException;
import dev.simmer.host.Session;
import dev.simmer.host.TryLaterException;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets a model's next reply to a stored history, for one session. Immutable, but for the names of
 * the tools that the provider has refused.
 *
 * <p>The stored history is only ever appended to. What had to be changed in order to send it, a
 * summary included, goes into the {@linkplain Entry#notes notes} of the reply that it led to. Each
 * request is made from the history and those notes alone, so it is the same after a restart, and
 * begins as the one before did.
 *
 * @since 0.3.0
 */
public final class Dialogue {
  /** The context window that is assumed until the provider names a smaller one. */
  public static final int DEFAULT_WINDOW_TOKENS = 200_000;

  private static final int SMALLEST_WINDOW_TOKENS = 1_000;
  private static final Logger LOG = LoggerFactory.getLogger(Dialogue.class);

  final Session session;

  /** Is asked before each refresh, with its tokens. Without it the cache is not kept warm. */
  final @Nullable LongPredicate mayRefresh;

  final OptionalInt window;
  final @Nullable Runnable retraction;
  final Set<String> refusedTools = ConcurrentHashMap.newKeySet();
  private final Consumer<Notice> listener;

  private Dialogue(
      Session session,
      @Nullable LongPredicate mayRefresh,
      OptionalInt window,
      @Nullable Runnable retraction,
      Consumer<Notice> listener) {
    this.session = session;
    this.mayRefresh = mayRefresh;
    this.window = window;
    this.retraction = retraction;
    this.listener = listener;
  }

  /** Returns a dialogue that compacts only once the provider has found the history too long. */
  public static Dialogue of(Session session) {
    return new Dialogue(requireNonNull(session), null, OptionalInt.empty(), null, notice -> {});
  }

  /** Returns a copy that lets the session keep the cache warm. */
  public Dialogue keepingWarm() {
    return keepingWarm(tokens -> true);
  }

  /** Returns a copy that keeps warm only while {@code allowed} agrees to a refresh's tokens. */
  public Dialogue keepingWarm(LongPredicate allowed) {
    return new Dialogue(session, requireNonNull(allowed), window, retraction, listener);
  }

  /** Returns a copy that compacts in good time, while the cache is warm. */
  public Dialogue compacting(int windowTokens) {
    checkArgument(
        windowTokens >= SMALLEST_WINDOW_TOKENS,
        "a context window has at least %s tokens, not %s",
        SMALLEST_WINDOW_TOKENS,
        windowTokens);
    return new Dialogue(session, mayRefresh, OptionalInt.of(windowTokens), retraction, listener);
  }

  /** Returns a copy that also gives each notice to {@code receiver}, on the asking thread. */
  public Dialogue onNotice(Consumer<Notice> receiver) {
    return new Dialogue(session, mayRefresh, window, retraction, listener.andThen(receiver));
  }

  /**
   * Returns a copy that asks again when a stream breaks off, after {@code retraction} has taken
   * back its text. Otherwise that text is the reply, and is marked as cut.
   */
  public Dialogue onRetraction(Runnable retraction) {
    return new Dialogue(session, mayRefresh, window, requireNonNull(retraction), listener);
  }

  /**
   * Sends as many requests as it takes, and reports each to the session. Tell the session the model
   * first.
   *
   * @return the reply for the framework to store, with its notes under {@link Entry#NOTES}. Its
   *     calls are whole, and name tools that were offered. Its source is that of the last response
   *     to an {@link Client.Purpose#ANSWER}, unless that broke off
   * @throws TryLaterException if the provider stays out of reach, or refuses the account
   * @throws RequestRefusedException if it refuses the request, however that is mended
   * @throws java.util.concurrent.CancellationException if the thread is interrupted in a wait
   */
  public <M> Entry<M> ask(List<Entry<M>> history, Client<M> client) {
    return new Exchange<>(this, new History<>(history), client).run();
  }

  void announce(Notice notice) {
    LOG.info("In session {}: {}", session.id(), notice.text());
    listener.accept(notice);
  }
}
