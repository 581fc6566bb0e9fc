package dev.simmer.fakeprovider.contract;

import dev.simmer.host.Session;
import dev.simmer.ttl.CacheRetention;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the contract asks of the agent that an adapter's test assembles. */
public final class AgentSetup {
  /** The agent's own system message, which is as long as a real one so that refreshes pay. */
  public static final String SYSTEM = "You build things." + " Take care.".repeat(8000);

  final List<String> replies = new CopyOnWriteArrayList<>();

  private final Session session;
  private final String url;
  private final boolean keepsWarm;
  private final CacheRetention retention;

  AgentSetup(Session session, String url, boolean keepsWarm, CacheRetention retention) {
    this.session = session;
    this.url = url;
    this.keepsWarm = keepsWarm;
    this.retention = retention;
  }

  /** Returns the session to join. */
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

  /** Records the text with which the model ended a turn. */
  public void reply(String text) {
    replies.add(text);
  }
}
