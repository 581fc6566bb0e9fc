package dev.simmer.mcp.internal.companion;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.ModelRequest;
import dev.simmer.host.Session;
import dev.simmer.host.Usage;
import dev.simmer.host.time.HostClock;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a coding agent's cache warm. An MCP server never sees a request to the model, so this tells
 * the session of the requests that must have happened. A refresh is a wake that has no news.
 */
public final class ModelActivity {
  /** The application may deliver this in the midst of other work, which must not be cut short. */
  private static final String REFRESH =
      "[Simmer: no news yet. Unless you have other work, end your turn now. You will be woken.]";

  /** Only the proportions matter: a cached prompt, and a wake that adds 0.4% to it. */
  private static final Usage ASSUMED = Usage.of(200, 0).withCache(50_000, 0);

  /** A turn that ends later than this after our last message has made requests of its own. */
  private static final Duration ONE_REPLY = Duration.ofMinutes(1);

  /** Wakes the model, whose turn has ended. */
  @FunctionalInterface
  public interface Companion {
    void wake(String text) throws IOException;
  }

  private final Session session;
  private final HostClock clock;

  /** Stays open while the model is at work, since the session then sends no refresh. */
  @GuardedBy("this")
  private @Nullable ModelRequest open;

  @GuardedBy("this")
  private Duration lastMessage;

  /** Until the cache is to be kept warm, the session is told nothing. */
  @GuardedBy("this")
  private boolean keepsWarm;

  public ModelActivity(Session session, HostClock clock) {
    this.session = session;
    this.clock = clock;
    lastMessage = clock.now();
  }

  public synchronized void keepWarm(Companion companion) {
    keepsWarm = true;
    session.keepWarm(
        () -> {
          noteMessage();
          companion.wake(REFRESH);
          return ASSUMED;
        });
  }

  /** Notes that the model is being sent a result or news, to which it will reply. */
  public synchronized void resumes() {
    if (keepsWarm) {
      finish();
      noteMessage();
      open = session.requestStarted();
    }
  }

  /** Notes that the model has ended its turn. */
  public synchronized void waits() {
    if (clock.now().minus(lastMessage).compareTo(ONE_REPLY) > 0) {
      resumes();
    }
    finish();
  }

  private synchronized void noteMessage() {
    lastMessage = clock.now();
  }

  @GuardedBy("this")
  private void finish() {
    if (open != null) {
      open.finished(ASSUMED);
      open = null;
    }
  }
}
