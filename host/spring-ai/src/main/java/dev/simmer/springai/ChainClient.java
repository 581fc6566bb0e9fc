package dev.simmer.springai;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.simmer.dialogue.spi.Client;
import dev.simmer.dialogue.spi.Provider;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.ToolCallback;

/** The rest of an advisor chain as the dialogue's client, for one request of the tool loop. */
abstract class ChainClient implements Client<Message> {
  final Dialect dialect;
  final ChatOptions options;
  private final ChatClientRequest asked;
  private final List<Message> systemBefore;
  private final List<Message> systemAfter;

  /** The latest response to the caller's own request. */
  ReplyChunks answer;

  /** Takes a request that has options. */
  ChainClient(ChatClientRequest asked) {
    this.asked = asked;
    options = requireNonNull(asked.prompt().getOptions());
    dialect = Dialect.of(options);
    answer = new ReplyChunks(dialect);
    List<Message> messages = asked.prompt().getInstructions();
    systemBefore = messages.stream().takeWhile(SystemMessage.class::isInstance).toList();
    systemAfter =
        messages.stream()
            .skip(systemBefore.size())
            .filter(SystemMessage.class::isInstance)
            .toList();
  }

  /** Sends a request, and adds each chunk of the response to {@code reply}. */
  abstract void exchange(Purpose purpose, ChatClientRequest request, ReplyChunks reply);

  /** Returns the options with a limit on the request's time that a long reply does not reach. */
  abstract ChatOptions patient(ChatOptions options);

  @Override
  public Provider provider() {
    return dialect.provider();
  }

  @Override
  public List<String> tools() {
    return callbacks().stream().map(tool -> tool.getToolDefinition().name()).toList();
  }

  @Override
  public Response<Message> send(Request<Message> request) {
    List<Message> messages = new ArrayList<>(systemBefore);
    messages.addAll(Entries.toMessages(request.entries(), dialect));
    messages.addAll(systemAfter);
    ChatOptions sent = patient(offering(request.tools()));
    ReplyChunks reply = new ReplyChunks(dialect);
    if (request.purpose() == Purpose.ANSWER) {
      answer = reply;
    } else if (request.purpose() == Purpose.REFRESH) {
      sent = dialect.refreshOf(sent);
    }
    exchange(request.purpose(), asked.mutate().prompt(new Prompt(messages, sent)).build(), reply);
    return reply.whole();
  }

  @Override
  public Optional<Failure> failureOf(Throwable thrown) {
    return dialect.failureOf(thrown);
  }

  @Override
  public Optional<String> cachingAdvice() {
    return dialect.cachingAdvice();
  }

  private ChatOptions offering(List<String> names) {
    List<ToolCallback> offered =
        callbacks().stream()
            .filter(tool -> names.contains(tool.getToolDefinition().name()))
            .toList();
    return offered.size() == callbacks().size()
        ? options
        : ((ToolCallingChatOptions) options).mutate().toolCallbacks(offered).build();
  }

  private List<ToolCallback> callbacks() {
    return options instanceof ToolCallingChatOptions calling
        ? requireNonNullElse(calling.getToolCallbacks(), List.of())
        : List.of();
  }
}
