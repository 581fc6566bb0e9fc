package dev.simmer.boot.internal;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElse;

import dev.simmer.boot.Chat;
import dev.simmer.host.Session;
import dev.simmer.springai.SimmerMemory;
import io.micrometer.observation.Observation;
import io.micrometer.observation.contextpropagation.ObservationThreadLocalAccessor;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.messages.UserMessage;

/**
 * One session's chat client and memory. It shows its work in the feed. Ask it one thing at a time.
 */
final class Agent {
  private final SimmerMemory memory;
  private final ChatClient client;
  private final boolean streams;

  /** The tool loop waits for each stream, so the threads that write these never overlap. */
  private final StringBuilder lastReply = new StringBuilder();

  private int requestsInTurn;
  private volatile boolean stopped;

  Agent(AgentParts parts, Chat chat, Session session, ChatMemory messages, Feed feed) {
    streams = parts.options().streaming();
    memory = SimmerMemory.of(session, messages);
    // The memory stores a request on its way in and the response on its way out. Before each write
    // one tap checks that the agent may go on, and after it the other shows what was written.
    int order = memory.getOrder();
    client =
        parts.newClient(
            chat,
            session,
            parts.advisorOf(session).onNotice(feed::notice).onRetraction(() -> retract(feed)),
            new RequestTap(order - 1, this::beginRequest, feed::chunk, feed::memoryChanged),
            memory,
            new RequestTap(order + 1, feed::memoryChanged, text -> {}, this::checkNotStopped));
  }

  SimmerMemory memory() {
    return memory;
  }

  /** Runs the tool loop, and returns the text of its last reply. */
  String ask(UserMessage message, Observation turn) {
    requestsInTurn = 0;
    try {
      return runLoop(message, turn);
    } catch (RuntimeException e) {
      throw requestsInTurn > 1 ? new FailedTurn.AfterCallsException(e) : e;
    }
  }

  private String runLoop(UserMessage message, Observation turn) {
    var request = client.prompt().messages(message);
    if (!streams) {
      return requireNonNullElse(request.call().content(), "");
    }
    request.stream()
        .content()
        .doOnNext(lastReply::append)
        .contextWrite(context -> context.put(ObservationThreadLocalAccessor.KEY, turn))
        .blockLast();
    return lastReply.toString();
  }

  /** Fails a turn that is still running, so that it writes nothing under the next holder's feet. */
  void stop() {
    stopped = true;
  }

  private void retract(Feed feed) {
    lastReply.setLength(0);
    feed.retract();
  }

  private void beginRequest() {
    requestsInTurn++;
    checkNotStopped();
    lastReply.setLength(0);
  }

  private void checkNotStopped() {
    checkState(!stopped, "this instance has given up the conversation");
  }
}
