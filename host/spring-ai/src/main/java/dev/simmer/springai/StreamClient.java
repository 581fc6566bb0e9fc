package dev.simmer.springai;

import static java.util.Objects.requireNonNullElse;
import static org.springframework.util.StringUtils.hasText;

import dev.simmer.dialogue.spi.Provider;
import dev.simmer.dialogue.spi.Silence;
import dev.simmer.host.time.HostClock;
import java.io.EOFException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;

/**
 * Streams each reply. Its text and thinking go to the caller at once, while its calls and its
 * ending are held back until the dialogue has accepted it.
 */
final class StreamClient extends ChainClient {
  private static final Duration LONGEST_STREAM = Duration.ofHours(1);

  private final StreamAdvisorChain chain;
  private final StreamAdvisor after;
  private final FluxSink<ChatClientResponse> caller;
  private final HostClock clock;

  /** The asking thread waits for each stream, so the threads that write this never overlap. */
  private final StringBuilder streamed = new StringBuilder();

  private int attemptStart;

  /**
   * The application's timeout, taken as a limit on silence. Spring AI passes on nothing while a
   * call's arguments are written, so it doubles each time that it runs out.
   */
  private volatile Duration timeout;

  StreamClient(
      ChatClientRequest asked,
      StreamAdvisorChain chain,
      StreamAdvisor after,
      FluxSink<ChatClientResponse> caller,
      HostClock clock) {
    super(asked);
    this.chain = chain;
    this.after = after;
    this.caller = caller;
    this.clock = clock;
    timeout = dialect.timeoutOf(options).filter(set -> !set.isZero()).orElse(LONGEST_STREAM);
  }

  @Override
  void exchange(Purpose purpose, ChatClientRequest request, ReplyChunks reply) {
    boolean shown = purpose == Purpose.ANSWER;
    if (shown) {
      attemptStart = streamed.length();
    }
    CompletableFuture<Boolean> silent = new CompletableFuture<>();
    try (Silence silence = Silence.watch(clock, tooLong -> silent.complete(true))) {
      chain
          .copy(after)
          .nextStream(request)
          // A client may read its stream on the subscribing thread, but this one must stay free.
          .subscribeOn(Streams.ownThreadsWithin(caller.contextView()))
          // Anthropic's client cannot close a stream while it waits to read from it.
          .cancelOn(Streams.OWN_THREADS)
          .timeout(timeout)
          .doOnError(TimeoutException.class, ranOut -> timeout = timeout.multipliedBy(2))
          .takeUntilOther(Mono.fromFuture(silent, /* suppressCancel= */ true))
          .doOnNext(chunk -> silence.broken())
          .doOnNext(reply::add)
          .filter(chunk -> shown)
          .doOnNext(this::pass)
          .contextWrite(caller.contextView())
          .blockLast();
    }
    // An unknown provider may end a whole reply without saying so.
    if (!reply.hasEnded() && (silent.isDone() || provider() != Provider.OTHER)) {
      throw new UncheckedIOException(new EOFException("the stream ended before the reply did"));
    }
  }

  @Override
  ChatOptions patient(ChatOptions options) {
    return dialect.withTimeout(options, LONGEST_STREAM);
  }

  @Override
  public String streamedText() {
    return streamed.substring(attemptStart);
  }

  /** Sends the caller what is left of the accepted reply. */
  void finish(AssistantMessage reply) {
    String text = requireNonNullElse(reply.getText(), "");
    if (streamedText().isEmpty() && !text.isEmpty()) {
      passText(text, Map.of());
    }
    Map<String, Object> metadata = new HashMap<>(reply.getMetadata());
    if (!text.contentEquals(streamed)) {
      metadata.put(Entries.OWN_TEXT, text);
    }
    caller.next(answer.with(reply.mutate().content("").properties(metadata).build()));
  }

  private void pass(ChatClientResponse chunk) {
    ChatResponse response = chunk.chatResponse();
    Generation part = response == null ? null : response.getResult();
    if (response == null || part == null) {
      return;
    }
    String text = requireNonNullElse(part.getOutput().getText(), "");
    if (!response.hasToolCalls() && !hasText(part.getMetadata().getFinishReason())) {
      streamed.append(text);
      caller.next(chunk);
    } else if (!text.isEmpty()) {
      passText(text, chunk.context());
    }
  }

  private void passText(String text, Map<String, Object> context) {
    streamed.append(text);
    Generation part = new Generation(new AssistantMessage(text));
    caller.next(new ChatClientResponse(new ChatResponse(List.of(part)), context));
  }
}
