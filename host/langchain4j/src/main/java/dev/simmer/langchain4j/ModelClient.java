package dev.simmer.langchain4j;

import com.google.common.base.Throwables;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.exception.AuthenticationException;
import dev.langchain4j.exception.ContentFilteredException;
import dev.langchain4j.exception.HttpException;
import dev.langchain4j.exception.InvalidRequestException;
import dev.langchain4j.exception.ModelNotFoundException;
import dev.langchain4j.exception.RetriableException;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.ChatResponseMetadata;
import dev.langchain4j.model.output.FinishReason;
import dev.simmer.dialogue.Notice;
import dev.simmer.dialogue.spi.Client;
import dev.simmer.dialogue.spi.Entry;
import dev.simmer.dialogue.spi.Provider;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A LangChain4j model as the dialogue's client, for one request of the caller's. */
final class ModelClient implements Client<ChatMessage> {
  private final Dialect dialect;
  private final ChatRequestParameters parameters;
  private final Transport transport;
  private final List<ChatMessage> system = new ArrayList<>();
  private final List<Entry<ChatMessage>> history = new ArrayList<>();

  /** The system messages in the middle of the conversation, by the message that they follow. */
  private final IdentityHashMap<ChatMessage, List<SystemMessage>> following =
      new IdentityHashMap<>();

  /** That of the latest response that was for the caller. */
  private ChatResponseMetadata metadata = ChatResponseMetadata.builder().build();

  ModelClient(Dialect dialect, ChatRequest request, String sessionPrompt, Transport transport) {
    this.dialect = dialect;
    this.transport = transport;
    parameters = request.parameters();
    for (ChatMessage message : request.messages()) {
      if (!(message instanceof SystemMessage instruction)) {
        // The dialogue sends no image to a provider whose limits it does not know.
        boolean checksImages = dialect.provider() != Provider.OTHER;
        ChatMessage plain = Templates.restored(message);
        history.add(Entries.of(checksImages ? Entries.withImagesAside(plain) : plain));
      } else if (system.isEmpty() || history.isEmpty()) {
        // A chat memory puts its system message at the end when that changes.
        system.add(instruction);
      } else {
        ChatMessage before = history.get(history.size() - 1).source();
        following.computeIfAbsent(before, unused -> new ArrayList<>()).add(instruction);
      }
    }
    addToSystem(sessionPrompt);
  }

  List<Entry<ChatMessage>> history() {
    return history;
  }

  /** Returns the dialogue's reply as the response for the caller. */
  ChatResponse responseOf(Entry<ChatMessage> reply) {
    FinishReason reason = metadata.finishReason();
    for (Notice notice : reply.notices()) {
      switch (notice.kind()) {
        case CUT -> reason = FinishReason.LENGTH;
        case REFUSED -> reason = FinishReason.CONTENT_FILTER;
        default -> {}
      }
    }
    return ChatResponse.builder()
        .aiMessage(Entries.toReply(reply))
        .metadata(metadata.toBuilder().finishReason(reason).build())
        .build();
  }

  @Override
  public Provider provider() {
    return dialect.provider();
  }

  @Override
  public List<String> tools() {
    return parameters.toolSpecifications().stream().map(ToolSpecification::name).toList();
  }

  @Override
  public Response<ChatMessage> send(Request<ChatMessage> request) {
    ChatRequest sent = dialect.forPurpose(request.purpose(), toChatRequest(request));
    boolean forCaller = request.purpose() == Purpose.ANSWER;
    ChatResponse response;
    try {
      response = transport.send(sent, forCaller);
    } catch (ContentFilteredException refusal) {
      response =
          ChatResponse.builder()
              .aiMessage(AiMessage.from(String.valueOf(refusal.getMessage())))
              .finishReason(FinishReason.CONTENT_FILTER)
              .build();
    }
    if (forCaller) {
      metadata = response.metadata();
    }
    return dialect.read(sent, response);
  }

  @Override
  public Optional<Failure> failureOf(Throwable thrown) {
    return Throwables.getCausalChain(thrown).stream()
        .filter(HttpException.class::isInstance)
        .map(HttpException.class::cast)
        .findFirst()
        // LangChain4j does not pass on a failed response's headers, so there is no Retry-After.
        .map(http -> new Failure(http.statusCode(), String.valueOf(http.getMessage()), ""))
        .or(
            () ->
                statusOf(thrown)
                    .map(status -> new Failure(status, String.valueOf(thrown.getMessage()), "")));
  }

  @Override
  public String streamedText() {
    return transport.streamedText();
  }

  @Override
  public Optional<String> cachingAdvice() {
    return dialect.cachingAdvice();
  }

  /** Returns the status that an error stands for, in a stream or of a client with its own HTTP. */
  private Optional<Integer> statusOf(Throwable thrown) {
    if (dialect.isErrorEvent(thrown)) {
      return Optional.of(200);
    }
    Map<Class<?>, Integer> statuses =
        Map.of(
            InvalidRequestException.class, 400,
            AuthenticationException.class, 401,
            ModelNotFoundException.class, 404,
            RetriableException.class, 503);
    return statuses.entrySet().stream()
        .filter(status -> status.getKey().isInstance(thrown))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** Joins the prompt to the first system message, as some providers take only one. */
  private void addToSystem(String prompt) {
    if (prompt.isBlank()) {
      return;
    }
    if (system.isEmpty()) {
      system.add(SystemMessage.from(prompt));
    } else if (system.get(0) instanceof SystemMessage own) {
      system.set(0, own.toBuilder().text(own.text() + "\n\n" + prompt).build());
    }
  }

  private ChatRequest toChatRequest(Request<ChatMessage> request) {
    List<ChatMessage> messages = new ArrayList<>(system);
    for (Entry<ChatMessage> entry : request.entries()) {
      ChatMessage message = Entries.toMessage(entry, dialect.resultsTakeImages(parameters));
      if (message instanceof AiMessage reply && dialect.sendsThoughts(parameters)) {
        messages.addAll(Part.split(reply));
      } else {
        messages.add(message);
      }
      messages.addAll(following.getOrDefault(entry.source(), List.of()));
    }
    List<ToolSpecification> tools =
        parameters.toolSpecifications().stream()
            .filter(tool -> request.tools().contains(tool.name()))
            .toList();
    ChatRequestParameters offered =
        ChatRequestParameters.builder().toolSpecifications(tools).build();
    return ChatRequest.builder()
        .messages(messages)
        .parameters(parameters.overrideWith(offered))
        .build();
  }
}
