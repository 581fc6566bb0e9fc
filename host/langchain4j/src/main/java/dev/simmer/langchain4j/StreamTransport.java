package dev.simmer.langchain4j;

import dev.langchain4j.exception.UnsupportedFeatureException;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteToolCall;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.PartialResponseContext;
import dev.langchain4j.model.chat.response.PartialThinking;
import dev.langchain4j.model.chat.response.PartialThinkingContext;
import dev.langchain4j.model.chat.response.PartialToolCall;
import dev.langchain4j.model.chat.response.PartialToolCallContext;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import dev.langchain4j.model.chat.response.StreamingHandle;
import dev.simmer.dialogue.spi.Silence;
import dev.simmer.host.time.HostClock;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a streaming model, and shows the caller's handler the pieces as they come. It holds
 * back each complete call, since an AI service may run that before the reply is known to be whole.
 */
final class StreamTransport implements Transport {
  private final BiConsumer<ChatRequest, StreamingChatResponseHandler> model;
  private final HostClock clock;
  private final StreamingChatResponseHandler caller;
  private final StreamingHandle callersHandle;
  private Queue<String> shown = new ConcurrentLinkedQueue<>();

  StreamTransport(
      BiConsumer<ChatRequest, StreamingChatResponseHandler> model,
      HostClock clock,
      StreamingChatResponseHandler caller,
      StreamingHandle callersHandle) {
    this.model = model;
    this.clock = clock;
    this.caller = caller;
    this.callersHandle = callersHandle;
  }

  @Override
  public ChatResponse send(ChatRequest request, boolean forCaller) {
    Stream stream = new Stream(forCaller);
    if (forCaller) {
      shown = stream.text;
    }
    // A client may read its stream on the calling thread, but this one must stay free to give up.
    Future<?> sending = Background.start(() -> model.accept(request, stream), stream::onError);
    try (Silence silence = stream.silence) {
      return Background.await(stream.response);
    } catch (RuntimeException e) {
      stream.abandon();
      sending.cancel(true);
      throw e;
    }
  }

  @Override
  public String streamedText() {
    return String.join("", shown);
  }

  /** One response. What comes after it has been given up is dropped. */
  private final class Stream implements StreamingChatResponseHandler {
    final CompletableFuture<ChatResponse> response = new CompletableFuture<>();
    final Silence silence = Silence.watch(clock, response::completeExceptionally);
    final Queue<String> text = new ConcurrentLinkedQueue<>();
    private final boolean forCaller;
    private volatile @Nullable StreamingHandle handle;

    Stream(boolean forCaller) {
      this.forCaller = forCaller;
    }

    @Override
    public void onPartialResponse(String part) {
      showText(new PartialResponse(part));
    }

    @Override
    public void onPartialResponse(PartialResponse part, PartialResponseContext context) {
      handle = context.streamingHandle();
      showText(part);
    }

    @Override
    public void onPartialThinking(PartialThinking part) {
      show(() -> caller.onPartialThinking(part, new PartialThinkingContext(callersHandle)));
    }

    @Override
    public void onPartialThinking(PartialThinking part, PartialThinkingContext context) {
      handle = context.streamingHandle();
      onPartialThinking(part);
    }

    @Override
    public void onPartialToolCall(PartialToolCall part) {
      show(() -> caller.onPartialToolCall(part, new PartialToolCallContext(callersHandle)));
    }

    @Override
    public void onPartialToolCall(PartialToolCall part, PartialToolCallContext context) {
      handle = context.streamingHandle();
      onPartialToolCall(part);
    }

    @Override
    public void onCompleteToolCall(CompleteToolCall call) {
      silence.broken();
    }

    @Override
    public void onUnmappedRawEvent(Object event) {
      show(() -> caller.onUnmappedRawEvent(event));
    }

    @Override
    public void onCompleteResponse(ChatResponse complete) {
      response.complete(complete);
    }

    @Override
    public void onError(Throwable error) {
      response.completeExceptionally(error);
    }

    /** Closes the connection, where the client has given a way to. */
    void abandon() {
      response.cancel(false);
      StreamingHandle open = handle;
      try {
        if (open != null) {
          open.cancel();
        }
      } catch (UnsupportedFeatureException cannot) {
        // This client cannot cancel, so its stream runs to its end unseen.
      }
    }

    private void showText(PartialResponse part) {
      show(
          () -> {
            text.add(part.text());
            caller.onPartialResponse(part, new PartialResponseContext(callersHandle));
          });
    }

    private void show(Runnable piece) {
      silence.broken();
      if (response.isDone()) {
        abandon();
      } else if (forCaller && !callersHandle.isCancelled()) {
        piece.run();
      }
    }
  }
}
