package dev.simmer.springai;

import static java.util.stream.Collectors.joining;

import dev.simmer.fakeprovider.contract.AgentFixture.Build;
import dev.simmer.fakeprovider.contract.AgentSetup;
import dev.simmer.fakeprovider.contract.ConversationContract;
import dev.simmer.host.Conversation;
import dev.simmer.sdk.ToolPlugin;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.annotation.Tool;

/** The contract, with each client, streaming and not. */
class AgentTest {
  record Tools(Build work) {
    @Tool(description = "Builds the project.")
    String build(int seconds, ToolContext context) throws InterruptedException {
      return work.run(seconds, (String) context.getContext().get(ChatMemory.CONVERSATION_ID));
    }
  }

  abstract static class Variant extends ConversationContract {
    private final Clients clients;
    private final boolean streams;

    Variant(Clients clients, boolean streams) {
      this.clients = clients;
      this.streams = streams;
    }

    @Override
    protected boolean isAnthropic() {
      return clients == Clients.ANTHROPIC;
    }

    @Override
    protected boolean reportsTier() {
      return isAnthropic() && !streams;
    }

    @Override
    protected ToolPlugin wrap(Build build) {
      return SimmerTools.plugin(new Tools(build));
    }

    @Override
    protected Conversation assemble(AgentSetup setup) {
      ChatMemory stored =
          setup.memory(
              () -> MessageWindowChatMemory.builder().maxMessages(100_000).build(),
              kept -> texts(kept.get(setup.session().id())));
      var memory = SimmerMemory.of(setup.session(), stored);
      var advisor = SimmerAdvisor.of(setup.session()).onNotice(setup::notice);
      if (setup.window().isPresent()) {
        advisor = advisor.compacting(setup.window().getAsInt());
      }
      // A stream must do without the customizer, which older programs do not have.
      var model =
          clients.model(
              setup.url(), setup.retention(), setup.anthropicModel(), /* customized= */ !streams);
      ChatClient client =
          ChatClient.builder(model)
              .defaultSystem(setup.system())
              .defaultTools(SimmerTools.provider(setup.session()))
              .defaultAdvisors(memory, setup.keepsWarm() ? advisor.keepingWarm() : advisor)
              .defaultAdvisors(loop())
              .build();
      return Conversation.start(setup.session(), memory, text -> setup.reply(ask(client, text)));
    }

    @Override
    protected boolean streams() {
      return streams;
    }

    private static List<String> texts(List<Message> messages) {
      return messages.stream()
          .flatMap(
              message ->
                  message instanceof ToolResponseMessage results
                      ? results.getResponses().stream().map(ToolResponse::responseData)
                      : Stream.ofNullable(message.getText()))
          .toList();
    }

    List<Advisor> loop() {
      return List.of();
    }

    private String ask(ChatClient client, String text) {
      return streams
          ? client.prompt(text).stream().content().collect(joining()).block()
          : client.prompt(text).call().content();
    }
  }

  @Nested
  class Anthropic extends Variant {
    Anthropic() {
      super(Clients.ANTHROPIC, false);
    }
  }

  @Nested
  class AnthropicStreaming extends Variant {
    AnthropicStreaming() {
      super(Clients.ANTHROPIC, true);
    }

    @Override
    List<Advisor> loop() {
      return List.of(SimmerToolLoop.create());
    }
  }

  @Nested
  class OpenAi extends Variant {
    OpenAi() {
      super(Clients.OPEN_AI, false);
    }
  }

  @Nested
  class OpenAiStreaming extends Variant {
    OpenAiStreaming() {
      super(Clients.OPEN_AI, true);
    }
  }
}
