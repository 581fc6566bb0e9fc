package dev.simmer.langchain4j;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.model.ModelProvider;
import dev.langchain4j.model.chat.Capability;
import dev.langchain4j.model.chat.ChatRequestOptions;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteToolCall;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.PartialResponseContext;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import dev.langchain4j.model.chat.response.StreamingHandle;
import dev.simmer.dialogue.Notice;
import dev.simmer.dialogue.spi.Dialogue;
import dev.simmer.host.Session;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow.Publisher;
import java.util.function.Consumer;

/**
 * Wraps a streaming model as {@link SimmerChatModel} wraps a blocking one. Text is passed on as it
 * comes, and complete calls only once their reply is known to be whole. Immutable.
 */
public final class SimmerStreamingChatModel implements StreamingChatModel {
  private final StreamingChatModel model;
  private final Replier replier;

  private SimmerStreamingChatModel(StreamingChatModel model, Replier replier) {
    this.model = model;
    this.replier = replier;
  }

  /** Wraps {@code model}. Use the result only for the conversation of {@code session}. */
  public static SimmerStreamingChatModel of(Session session, StreamingChatModel model) {
    return new SimmerStreamingChatModel(
        model, Replier.of(session, model.defaultRequestParameters()));
  }

  /** Returns a copy that keeps the cache warm, as {@link SimmerChatModel#keepingWarm} does. */
  public SimmerStreamingChatModel keepingWarm() {
    return new SimmerStreamingChatModel(model, replier.with(Dialogue::keepingWarm));
  }

  /**
   * Returns a copy that compacts in good time, as {@link SimmerChatModel#compacting()} does.
   *
   * @since 0.3.0
   */
  public SimmerStreamingChatModel compacting() {
    return compacting(Dialogue.DEFAULT_WINDOW_TOKENS);
  }

  /**
   * As {@link #compacting()}, for a context window of that many tokens.
   *
   * @since 0.3.0
   */
  public SimmerStreamingChatModel compacting(int windowTokens) {
    return new SimmerStreamingChatModel(model, replier.with(it -> it.compacting(windowTokens)));
  }

  /**
   * Returns a copy that passes on notices, as {@link SimmerChatModel#onNotice} does.
   *
   * @since 0.3.0
   */
  public SimmerStreamingChatModel onNotice(Consumer<Notice> receiver) {
    return new SimmerStreamingChatModel(model, replier.with(it -> it.onNotice(receiver)));
  }

  @Override
  public void chat(
      ChatRequest request, ChatRequestOptions options, StreamingChatResponseHandler handler) {
    stream(request, options, handler, new Handle());
  }

  @Override
  public Publisher<ChatModelStreamingEvent> chat(ChatRequest request) {
    return subscriber -> {
      Handle handle = new Handle();
      var handler = new PublishingHandler(subscriber, handle::cancel);
      stream(request, ChatRequestOptions.EMPTY, handler, handle);
    };
  }

  @Override
  public ChatRequestParameters defaultRequestParameters() {
    return model.defaultRequestParameters();
  }

  @Override
  public ModelProvider provider() {
    return model.provider();
  }

  @Override
  public Set<Capability> supportedCapabilities() {
    return model.supportedCapabilities();
  }

  private void stream(
      ChatRequest request,
      ChatRequestOptions options,
      StreamingChatResponseHandler handler,
      Handle handle) {
    Transport transport =
        new StreamTransport(
            (sent, own) -> model.chat(sent, options, own),
            replier.session().control().clock(),
            handler,
            handle);
    // These callbacks are attached before the request starts, so that the AI service's tools never
    // run on the caller's thread.
    var unused =
        handle
            .reply
            .thenAccept(response -> finish(response, transport.streamedText(), handler, handle))
            .exceptionally(
                wrapped -> {
                  if (!handle.isCancelled()) {
                    handler.onError(wrapped.getCause());
                  }
                  return null;
                });
    Background.complete(handle.reply, () -> replier.reply(request, transport));
  }

  private static void finish(
      ChatResponse response, String shown, StreamingChatResponseHandler handler, Handle handle) {
    String text = Entries.textOf(response.aiMessage());
    if (shown.isEmpty() && !text.isEmpty()) {
      // The words of a refusal are not streamed.
      handler.onPartialResponse(new PartialResponse(text), new PartialResponseContext(handle));
    }
    List<ToolExecutionRequest> calls = response.aiMessage().toolExecutionRequests();
    for (int i = 0; i < calls.size(); i++) {
      handler.onCompleteToolCall(new CompleteToolCall(i, calls.get(i)));
    }
    handler.onCompleteResponse(response);
  }

  /** Cancels all the requests for one reply. The handler is then told nothing more. */
  private static final class Handle implements StreamingHandle {
    final CompletableFuture<ChatResponse> reply = new CompletableFuture<>();
    private volatile boolean cancelled;

    @Override
    public void cancel() {
      cancelled = true;
      reply.cancel(true);
    }

    @Override
    public boolean isCancelled() {
      return cancelled;
    }
  }
}
