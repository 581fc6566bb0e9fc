package dev.simmer.langchain4j;

import dev.langchain4j.model.ModelProvider;
import dev.langchain4j.model.chat.Capability;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.ChatRequestOptions;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.simmer.dialogue.Notice;
import dev.simmer.dialogue.spi.Dialogue;
import dev.simmer.host.Session;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Wraps a chat model for one session. Each request gets the session's prompt sections after its own
 * system message, and the session is told of its start and its usage. With Anthropic's or OpenAI's
 * client, the session also learns the model and the retention that is asked for. Immutable; the
 * model underneath can serve any number of sessions.
 *
 * <p>A reply is returned only once it is fit to be stored. To get there the {@link Dialogue} may
 * wait out an outage, tell the model of a faulty call, or mend the history that it sends. If that
 * fails it throws {@link dev.simmer.host.TryLaterException} or {@link
 * dev.simmer.dialogue.RequestRefusedException}, with the client's exception as the cause.
 *
 * <pre>{@code
 * Assistant assistant = AiServices.builder(Assistant.class)
 *     .chatModel(SimmerChatModel.of(session, model).keepingWarm())
 *     .toolProvider(SimmerTools.provider(session))
 *     .chatMemory(memory)
 *     .build();
 * }</pre>
 */
public final class SimmerChatModel implements ChatModel {
  private final ChatModel model;
  private final Replier replier;

  private SimmerChatModel(ChatModel model, Replier replier) {
    this.model = model;
    this.replier = replier;
  }

  /** Wraps {@code model}. Use the result only for the conversation of {@code session}. */
  public static SimmerChatModel of(Session session, ChatModel model) {
    return new SimmerChatModel(model, Replier.of(session, model.defaultRequestParameters()));
  }

  /**
   * Returns a copy that lets the session keep the cache warm while a job runs. A refresh is the
   * last request again, with the smallest output limit. The provider bills it and the model's
   * listeners see it. It bypasses the AI service, so its answer is not added to the memory and runs
   * no tool.
   */
  public SimmerChatModel keepingWarm() {
    return new SimmerChatModel(model, replier.with(Dialogue::keepingWarm));
  }

  /**
   * Returns a copy that has the model summarize a long conversation in good time, while the cache
   * is warm. Without it, that happens only once the provider finds a request too long. The summary
   * is sent in place of the older messages, and the chat memory keeps them all.
   *
   * @since 0.3.0
   */
  public SimmerChatModel compacting() {
    return compacting(Dialogue.DEFAULT_WINDOW_TOKENS);
  }

  /**
   * As {@link #compacting()}, for a context window of that many tokens.
   *
   * @since 0.3.0
   */
  public SimmerChatModel compacting(int windowTokens) {
    return new SimmerChatModel(model, replier.with(it -> it.compacting(windowTokens)));
  }

  /**
   * Returns a copy that tells {@code receiver} what a user should know, such as that a reply was
   * cut off or that the provider is being asked again.
   *
   * @since 0.3.0
   */
  public SimmerChatModel onNotice(Consumer<Notice> receiver) {
    return new SimmerChatModel(model, replier.with(it -> it.onNotice(receiver)));
  }

  @Override
  public ChatResponse chat(ChatRequest request) {
    return replier.reply(request, (sent, forCaller) -> model.chat(sent));
  }

  @Override
  public ChatResponse chat(ChatRequest request, ChatRequestOptions options) {
    return replier.reply(request, (sent, forCaller) -> model.chat(sent, options));
  }

  @Override
  public CompletableFuture<ChatResponse> chatAsync(
      ChatRequest request, ChatRequestOptions options) {
    Transport transport = (sent, forCaller) -> Background.await(model.chatAsync(sent, options));
    CompletableFuture<ChatResponse> reply = new CompletableFuture<>();
    Background.complete(reply, () -> replier.reply(request, transport));
    return reply;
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
}
