package dev.simmer.boot;

import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * A model for any number of conversations at once. It answers {@code /tool {arguments}} with that
 * call, a result with {@code Got it.}, a wake with {@code Noted.}, and anything else with an echo.
 */
final class EchoModel implements ChatModel {
  private static final Executor THREADS = Executors.newCachedThreadPool();

  final List<Prompt> prompts = new CopyOnWriteArrayList<>();
  volatile boolean repeatsCalls;
  volatile Consumer<Prompt> beforeAnswer = prompt -> {};
  volatile CompletableFuture<Boolean> beforeLastChunk = CompletableFuture.completedFuture(true);

  @Override
  public ChatOptions getOptions() {
    return ToolCallingChatOptions.builder().build();
  }

  @Override
  public ChatResponse call(Prompt prompt) {
    prompts.add(prompt);
    beforeAnswer.accept(prompt);
    return response(answer(prompt));
  }

  @Override
  public Flux<ChatResponse> stream(Prompt prompt) {
    // A shared scheduler would queue later requests behind one that hangs although it is cancelled.
    return Flux.defer(() -> Flux.just(call(prompt)))
        .subscribeOn(Schedulers.fromExecutor(THREADS))
        .concatMap(
            whole ->
                whole.hasToolCalls()
                    ? Flux.just(whole)
                    : wordsOf(whole.getResult().getOutput().getText())
                        .map(word -> response(new AssistantMessage(word))));
  }

  private Flux<String> wordsOf(String text) {
    List<String> words = List.of(text.split("(?<= )"));
    return Flux.fromIterable(words.subList(0, words.size() - 1))
        .concatWith(Mono.fromFuture(beforeLastChunk, true).thenReturn(words.get(words.size() - 1)));
  }

  private AssistantMessage answer(Prompt prompt) {
    Message last = prompt.getLastUserOrToolResponseMessage();
    String text = prompt.getUserMessage().getText();
    if (last instanceof ToolResponseMessage && !repeatsCalls) {
      return new AssistantMessage("Got it.");
    }
    if (text.startsWith("/")) {
      String[] parts = text.substring(1).split(" ", 2);
      var call =
          new AssistantMessage.ToolCall(
              "call_" + UUID.randomUUID(), "function", parts[0], parts[1]);
      return AssistantMessage.builder().content("").toolCalls(List.of(call)).build();
    }
    return new AssistantMessage(text.startsWith("Carry on") ? "Noted." : "You said " + text);
  }

  private static ChatResponse response(AssistantMessage message) {
    return new ChatResponse(List.of(new Generation(message)));
  }
}
