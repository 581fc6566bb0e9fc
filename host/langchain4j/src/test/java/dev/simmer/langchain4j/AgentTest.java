package dev.simmer.langchain4j;

import static dev.langchain4j.data.message.ChatMessageDeserializer.messagesFromJson;
import static dev.langchain4j.data.message.ChatMessageSerializer.messagesToJson;

import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.agent.tool.ToolMemoryId;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.memory.ChatMemory;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.TokenStream;
import dev.simmer.fakeprovider.contract.AgentFixture.Build;
import dev.simmer.fakeprovider.contract.AgentSetup;
import dev.simmer.fakeprovider.contract.ConversationContract;
import dev.simmer.host.Conversation;
import dev.simmer.sdk.ToolPlugin;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.junit.jupiter.api.Nested;

/** The contract, with each client and each way of calling an AI service. */
class AgentTest {
  interface Assistant {
    String chat(String message);

    CompletableFuture<String> chatAsync(String message);

    TokenStream stream(String message);

    Flow.Publisher<String> publish(String message);
  }

  record Tools(Build work) {
    @Tool("Builds the project.")
    String build(int seconds, @ToolMemoryId String sessionId) throws InterruptedException {
      return work.run(seconds, sessionId);
    }
  }

  abstract static class Variant extends ConversationContract {
    private final Clients clients;
    private final boolean streams;
    private final BiFunction<Assistant, String, String> call;

    Variant(Clients clients, boolean streams, BiFunction<Assistant, String, String> call) {
      this.clients = clients;
      this.streams = streams;
      this.call = call;
    }

    @Override
    protected boolean isAnthropic() {
      return clients == Clients.ANTHROPIC;
    }

    @Override
    protected boolean hasReasoning() {
      return clients != Clients.OPEN_AI;
    }

    @Override
    protected boolean streams() {
      return streams;
    }

    @Override
    protected ToolPlugin wrap(Build build) {
      return SimmerTools.plugin(new Tools(build));
    }

    @Override
    protected Conversation assemble(AgentSetup setup) {
      var blocking =
          SimmerChatModel.of(
                  setup.session(),
                  clients.blocking(setup.url(), setup.retention(), setup.anthropicModel()))
              .onNotice(setup::notice);
      var streaming =
          SimmerStreamingChatModel.of(
                  setup.session(),
                  clients.streaming(setup.url(), setup.retention(), setup.anthropicModel()))
              .onNotice(setup::notice);
      if (setup.window().isPresent()) {
        blocking = blocking.compacting(setup.window().getAsInt());
        streaming = streaming.compacting(setup.window().getAsInt());
      }
      ChatMemory memory =
          setup.memory(() -> MessageWindowChatMemory.withMaxMessages(100_000), AgentTest::texts);
      // A restart finds the memory as a store of JSON gives it back.
      if (!memory.messages().isEmpty()) {
        memory.set(messagesFromJson(messagesToJson(memory.messages())));
      }
      Assistant assistant =
          AiServices.builder(Assistant.class)
              .chatModel(setup.keepsWarm() ? blocking.keepingWarm() : blocking)
              .streamingChatModel(setup.keepsWarm() ? streaming.keepingWarm() : streaming)
              .systemMessage(setup.system())
              .toolProvider(SimmerTools.provider(setup.session()))
              .chatMemory(memory)
              .build();
      return Conversation.start(
          setup.session(),
          SimmerMemory.of(memory),
          text -> setup.reply(call.apply(assistant, text)));
    }
  }

  @Nested
  class Anthropic extends Variant {
    Anthropic() {
      super(Clients.ANTHROPIC, false, Assistant::chat);
    }
  }

  @Nested
  class AnthropicStreaming extends Variant {
    AnthropicStreaming() {
      super(Clients.ANTHROPIC, true, AgentTest::streamed);
    }
  }

  @Nested
  class AnthropicAsync extends Variant {
    AnthropicAsync() {
      super(Clients.ANTHROPIC, false, (assistant, text) -> assistant.chatAsync(text).join());
    }

    @Override
    protected boolean blocksOnCalls() {
      return false;
    }
  }

  @Nested
  class OpenAi extends Variant {
    OpenAi() {
      super(Clients.OPEN_AI, false, Assistant::chat);
    }
  }

  @Nested
  class OpenAiReactive extends Variant {
    OpenAiReactive() {
      super(Clients.OPEN_AI, true, AgentTest::published);
    }

    @Override
    protected boolean blocksOnCalls() {
      return false;
    }
  }

  @Nested
  class OpenAiResponses extends Variant {
    OpenAiResponses() {
      super(Clients.OPEN_AI_RESPONSES, false, Assistant::chat);
    }
  }

  @Nested
  class OpenAiResponsesStreaming extends Variant {
    OpenAiResponsesStreaming() {
      super(Clients.OPEN_AI_RESPONSES, true, AgentTest::streamed);
    }
  }

  private static List<String> texts(ChatMemory memory) {
    return memory.messages().stream().map(AgentTest::textOf).toList();
  }

  private static String textOf(ChatMessage message) {
    if (message instanceof UserMessage user) {
      return user.singleText();
    }
    if (message instanceof ToolExecutionResultMessage result) {
      return result.text();
    }
    return message instanceof AiMessage reply && reply.text() != null ? reply.text() : "";
  }

  private static String streamed(Assistant assistant, String message) {
    StringBuilder shown = new StringBuilder();
    Consumer<String> show = shown::append;
    Consumer<String> agent =
        text -> {
          var done = new CompletableFuture<>();
          assistant.stream(text)
              .onPartialResponse(show)
              .onCompleteResponse(done::complete)
              .onError(done::completeExceptionally)
              .start();
          done.join();
        };
    agent.accept(message);
    return shown.toString();
  }

  private static String published(Assistant assistant, String message) {
    CompletableFuture<String> done = new CompletableFuture<>();
    assistant
        .publish(message)
        .subscribe(
            new Flow.Subscriber<>() {
              private final StringBuilder text = new StringBuilder();

              @Override
              public void onSubscribe(Flow.Subscription subscription) {
                subscription.request(Long.MAX_VALUE);
              }

              @Override
              public void onNext(String part) {
                text.append(part);
              }

              @Override
              public void onError(Throwable error) {
                done.completeExceptionally(error);
              }

              @Override
              public void onComplete() {
                done.complete(text.toString());
              }
            });
    return done.join();
  }
}
