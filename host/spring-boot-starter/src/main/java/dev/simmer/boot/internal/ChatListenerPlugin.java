package dev.simmer.boot.internal;

import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolPlugin;
import java.util.Optional;

/**
 * Passes the host's news of calls to the conversation that made them. A session carries its own
 * listener, so the host's bean need not depend on the conversations' bean, which depends on it.
 */
public final class ChatListenerPlugin implements ToolPlugin {
  /** What a conversation wants to hear. */
  record Listener(ChatTraces traces, Runnable onJobChange) {}

  static final Attribute<Listener> LISTENER = Attribute.of("simmer.chat.listener", Listener.class);

  @Override
  public void register(Registry registry) {
    registry.addListener(new Relay());
  }

  private static final class Relay implements SessionListener {
    @Override
    public void onCall(ToolCall call) {
      listenerOf(call.context()).ifPresent(listener -> listener.traces().called(call));
      jobChanged(call);
    }

    @Override
    public void onDecision(Decision decision) {
      jobChanged(decision.call());
    }

    @Override
    public void onHandOff(Outcome outcome) {
      listenerOf(outcome.call().context()).ifPresent(each -> each.traces().handedOff(outcome));
      jobChanged(outcome.call());
    }

    @Override
    public void onEnding(Outcome outcome) {
      listenerOf(outcome.call().context()).ifPresent(each -> each.traces().ended(outcome));
      jobChanged(outcome.call());
    }

    @Override
    public void onHandOver(Outcome outcome) {
      onEnding(outcome);
    }

    private static void jobChanged(ToolCall call) {
      listenerOf(call.context()).map(Listener::onJobChange).ifPresent(Runnable::run);
    }

    private static Optional<Listener> listenerOf(ExtensionContext context) {
      return context.attribute(LISTENER);
    }
  }
}
