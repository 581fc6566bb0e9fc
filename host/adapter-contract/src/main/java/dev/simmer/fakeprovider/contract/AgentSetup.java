package dev.simmer.fakeprovider.contract;

import dev.simmer.dialogue.Notice;
import dev.simmer.host.Session;
import dev.simmer.ttl.CacheRetention;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the contract asks of the agent that an adapter's test assembles. It is given again, with
 * changes, when the agent is restarted.
 */
@SuppressWarnings("NullAway.Init") // The fixture sets the session before it assembles an agent.
public final class AgentSetup {
  /** A system message that is as long as a real one, so that refreshes pay. */
  public static final String SYSTEM = "You build things." + " Take care.".repeat(8000);

  final List<String> replies = new CopyOnWriteArrayList<>();
  final List<Notice.Kind> notices = new CopyOnWriteArrayList<>();
  Session session;
  boolean keepsWarm;
  CacheRetention retention = CacheRetention.SHORT;
  String system = SYSTEM;
  String anthropicModel = "claude-sonnet-4-5";
  OptionalInt window = OptionalInt.empty();
  Supplier<List<String>> stored = List::of;

  private final String url;
  private @Nullable Object memory;

  AgentSetup(String url) {
    this.url = url;
  }

  /** Returns the session to join. Its id stays the same over a restart. */
  public Session session() {
    return session;
  }

  /** Returns the fake provider's address, without {@code /v1}. The client must not retry. */
  public String url() {
    return url;
  }

  /** Returns whether to turn on keeping warm. */
  public boolean keepsWarm() {
    return keepsWarm;
  }

  /** Returns what an Anthropic client is to ask for. */
  public CacheRetention retention() {
    return retention;
  }

  /** Returns the agent's own system message. */
  public String system() {
    return system;
  }

  /** Returns the model that an Anthropic client is to name. */
  public String anthropicModel() {
    return anthropicModel;
  }

  /** Returns the context window with which to turn on compacting, if it is to be on. */
  public OptionalInt window() {
    return window;
  }

  /**
   * Returns the chat memory, which is made once and outlives a restart. It must drop nothing.
   *
   * @param texts returns the text of each message that it has stored
   */
  @SuppressWarnings("unchecked") // An adapter's test always asks for the same type.
  public <T> T memory(Supplier<T> create, Function<T, List<String>> texts) {
    T kept = memory == null ? create.get() : (T) memory;
    memory = kept;
    stored = () -> texts.apply(kept);
    return kept;
  }

  /** Records the text with which the model ended a turn. */
  public void reply(@Nullable String text) {
    replies.add(text == null ? "" : text);
  }

  /** Records a notice. */
  public void notice(Notice notice) {
    notices.add(notice.kind());
  }
}
