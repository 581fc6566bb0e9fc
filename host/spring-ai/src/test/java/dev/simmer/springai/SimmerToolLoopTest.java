package dev.simmer.springai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.Host;
import dev.simmer.host.Session;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.annotation.Tool;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

@Timeout(120)
class SimmerToolLoopTest {
  private static final int CONVERSATIONS = Schedulers.DEFAULT_BOUNDED_ELASTIC_SIZE + 5;

  private final CountDownLatch arrived = new CountDownLatch(CONVERSATIONS);
  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch interrupted = new CountDownLatch(1);
  private final Host host = Host.builder().plugin(SimmerTools.plugin(new Slow())).build();

  private List<Advisor> loop = List.of(SimmerToolLoop.create());

  class Slow {
    @Tool
    void meet() throws InterruptedException {
      arrived.countDown();
      started.countDown();
      try {
        arrived.await();
      } catch (InterruptedException e) {
        interrupted.countDown();
        throw e;
      }
    }
  }

  static class Direct {
    @Tool
    void crash() {
      throw new OutOfMemoryError("no memory");
    }

    @Tool(returnDirect = true)
    int answer() {
      return 42;
    }
  }

  /** Calls the tool that the user names, and then says that it is over. */
  static class Obedient implements ChatModel {
    @Override
    public ChatOptions getOptions() {
      return ToolCallingChatOptions.builder().build();
    }

    @Override
    public ChatResponse call(Prompt prompt) {
      var call =
          new AssistantMessage.ToolCall("c1", "function", prompt.getUserMessage().getText(), "{}");
      AssistantMessage reply =
          prompt.getLastUserOrToolResponseMessage() instanceof ToolResponseMessage
              ? new AssistantMessage("Over.")
              : AssistantMessage.builder().content("").toolCalls(List.of(call)).build();
      return new ChatResponse(List.of(new Generation(reply)));
    }

    @Override
    public Flux<ChatResponse> stream(Prompt prompt) {
      return Flux.just(call(prompt));
    }
  }

  @AfterEach
  void close() {
    host.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void moreCallsWaitAtOnceThanTheSharedSchedulerHadThreads(boolean simmersLoop) {
    loop = simmersLoop ? loop : List.of();
    List<String> replies =
        Flux.range(0, CONVERSATIONS)
            .flatMap(each -> stream("meet"), CONVERSATIONS)
            .collectList()
            .block();

    assertThat(replies).hasSize(CONVERSATIONS).containsOnly("Over.");
  }

  @Test
  void cancellingTheStreamStopsItsCall() throws InterruptedException {
    Disposable stream = stream("meet").subscribe();
    started.await();

    stream.dispose();

    interrupted.await();
    assertThat(arrived.getCount()).isPositive();
  }

  @Test
  void aToolThatReturnsDirectlyEndsTheStream() {
    assertThat(stream("answer").collectList().block()).containsExactly("42");
  }

  @Test
  void aFailureOfTheLoopFailsTheStream() {
    assertThatThrownBy(() -> stream("crash").blockLast()).hasMessageContaining("no memory");
  }

  private Flux<String> stream(String tool) {
    Session session = host.newSession().open();
    return ChatClient.create(new Obedient())
        .prompt(tool)
        .tools(SimmerTools.provider(session), new Direct())
        .advisors(loop)
        .advisors(
            SimmerMemory.of(session, MessageWindowChatMemory.builder().build()),
            SimmerAdvisor.of(session))
        .stream()
        .content();
  }
}
