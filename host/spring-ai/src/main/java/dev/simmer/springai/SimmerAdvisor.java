package dev.simmer.springai;

import static java.util.Objects.requireNonNullElseGet;
import static org.springframework.util.StringUtils.hasText;

import dev.simmer.dialogue.Notice;
import dev.simmer.dialogue.spi.Dialogue;
import dev.simmer.dialogue.spi.Entry;
import dev.simmer.host.Session;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import reactor.core.publisher.Flux;

/**
 * Joins a chat client to one session. It is the last advisor before the model, so it sees every
 * request of the tool loop. Each request gets the session's prompt sections after its own system
 * message, and the session is told of its start and its usage. With Anthropic's or OpenAI's client,
 * the session also learns the model and the retention that is asked for. Immutable.
 *
 * <p>The advisor waits out an outage, mends a history that the provider refuses, and lets no call
 * run that was cut off. The requests that this takes bypass the other advisors.
 *
 * <pre>{@code
 * ChatClient client = ChatClient.builder(model)
 *     .defaultTools(SimmerTools.provider(session))
 *     .defaultAdvisors(memory, SimmerAdvisor.of(session).keepingWarm().compacting())
 *     .build();
 * }</pre>
 */
public final class SimmerAdvisor implements CallAdvisor, StreamAdvisor {
  private final Session session;
  private final Dialogue dialogue;
  private final boolean caches;

  private SimmerAdvisor(Session session, Dialogue dialogue, boolean caches) {
    this.session = session;
    this.dialogue = dialogue;
    this.caches = caches;
  }

  /** Returns an advisor. Use it only for the conversation of {@code session}. */
  public static SimmerAdvisor of(Session session) {
    return new SimmerAdvisor(session, Dialogue.of(session), false);
  }

  /**
   * Returns a copy that lets the session keep the cache warm while a job runs. A refresh is the
   * last request again, with the smallest output limit. The provider bills it. It bypasses the
   * other advisors, so its answer is not added to the memory and runs no tool.
   */
  public SimmerAdvisor keepingWarm() {
    return new SimmerAdvisor(session, dialogue.keepingWarm(), caches);
  }

  /**
   * Returns a copy that is {@link #keepingWarm()} within a budget. Before each refresh, {@code
   * allowed} is asked with about as many tokens as that will use.
   *
   * @since 0.3.0
   */
  public SimmerAdvisor keepingWarm(LongPredicate allowed) {
    return new SimmerAdvisor(session, dialogue.keepingWarm(allowed), caches);
  }

  /**
   * Returns a copy that asks Anthropic to cache the whole conversation, unless the client has a
   * cache strategy of its own. OpenAI caches unasked, and other clients are left as they are.
   *
   * @since 0.2.0
   */
  public SimmerAdvisor caching() {
    return new SimmerAdvisor(session, dialogue, true);
  }

  /**
   * Returns a copy that has the model summarize a conversation before it fills a context window of
   * 200,000 tokens, while the cache is warm. The memory keeps every message.
   *
   * @since 0.3.0
   */
  public SimmerAdvisor compacting() {
    return compacting(Dialogue.DEFAULT_WINDOW_TOKENS);
  }

  /**
   * Returns a copy that is {@link #compacting()} for a context window of so many tokens.
   *
   * @since 0.3.0
   */
  public SimmerAdvisor compacting(int windowTokens) {
    return new SimmerAdvisor(session, dialogue.compacting(windowTokens), caches);
  }

  /**
   * Returns a copy that tells {@code receiver} when a reply is refused, empty or cut, when the
   * history is mended or compacted, and when a request will be sent again.
   *
   * @since 0.3.0
   */
  public SimmerAdvisor onNotice(Consumer<Notice> receiver) {
    return new SimmerAdvisor(session, dialogue.onNotice(receiver), caches);
  }

  /**
   * Returns a copy that asks again when a stream breaks off, once {@code retraction} has taken the
   * text of that reply off the screen. Otherwise that text is the reply, and is marked as cut.
   *
   * @since 0.3.0
   */
  public SimmerAdvisor onRetraction(Runnable retraction) {
    return new SimmerAdvisor(session, dialogue.onRetraction(retraction), caches);
  }

  @Override
  public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
    CallClient client = new CallClient(prepared(request), chain, this);
    AssistantMessage reply = ask(request, client);
    return client.answer.with(reply);
  }

  @Override
  public Flux<ChatClientResponse> adviseStream(
      ChatClientRequest request, StreamAdvisorChain chain) {
    Streams.widenSharedPool();
    return Streams.onOwnThread(
        caller -> {
          StreamClient client =
              new StreamClient(prepared(request), chain, this, caller, session.control().clock());
          client.finish(ask(request, client));
        });
  }

  @Override
  public String getName() {
    return "Simmer Advisor";
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE - 1;
  }

  private AssistantMessage ask(ChatClientRequest request, ChainClient client) {
    List<Entry<Message>> history =
        request.prompt().getInstructions().stream().flatMap(Entries::of).toList();
    AssistantMessage reply = Entries.toReply(dialogue.ask(history, client));
    CallsInFlight.of(session).expect(reply.getToolCalls());
    return reply;
  }

  private ChatClientRequest prepared(ChatClientRequest request) {
    ChatOptions own =
        requireNonNullElseGet(request.prompt().getOptions(), ChatOptions.builder()::build);
    Dialect dialect = Dialect.of(own);
    ChatOptions options = caches ? dialect.withCaching(own) : own;
    // Tell the session the model first, because its prompt states the budget, which depends on the
    // model.
    dialect.modelOf(options).ifPresent(session.control()::assumeModel);
    Prompt prompt = new Prompt(request.prompt().getInstructions(), options);
    return request.mutate().prompt(withSections(prompt, session.systemPrompt())).build();
  }

  private static Prompt withSections(Prompt prompt, String sections) {
    // From its second request on, Spring AI's tool loop adds an empty system message. That would
    // change the start of the prompt and miss the cache, so remove it.
    Prompt tidy =
        new Prompt(
            prompt.getInstructions().stream()
                .filter(
                    message -> !(message instanceof SystemMessage) || hasText(message.getText()))
                .toList(),
            prompt.getOptions());
    return sections.isBlank() ? tidy : tidy.augmentSystemMessage(own -> append(own, sections));
  }

  private static SystemMessage append(SystemMessage own, String sections) {
    return own.mutate()
        .text(hasText(own.getText()) ? own.getText() + "\n\n" + sections : sections)
        .build();
  }
}
