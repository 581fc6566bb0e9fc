package dev.simmer.boot.internal;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.model.ChatResponse;
import reactor.core.publisher.Flux;

/**
 * An advisor that reports each request of the tool loop as it passes, and changes nothing.
 *
 * @param onResponse is told whether the response has calls
 */
record RequestTap(
    int order, Runnable onRequest, Consumer<String> onChunk, Consumer<Boolean> onResponse)
    implements CallAdvisor, StreamAdvisor {
  @Override
  public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
    onRequest.run();
    ChatClientResponse response = chain.nextCall(request);
    onResponse.accept(hasCalls(response));
    return response;
  }

  @Override
  public Flux<ChatClientResponse> adviseStream(
      ChatClientRequest request, StreamAdvisorChain chain) {
    onRequest.run();
    AtomicBoolean calls = new AtomicBoolean();
    return chain
        .nextStream(request)
        .doOnNext(chunk -> calls.compareAndSet(false, hasCalls(chunk)))
        .doOnNext(chunk -> textOf(chunk).ifPresent(onChunk))
        .doOnComplete(() -> onResponse.accept(calls.get()));
  }

  @Override
  public String getName() {
    return "Simmer Tap";
  }

  @Override
  public int getOrder() {
    return order;
  }

  private static boolean hasCalls(ChatClientResponse response) {
    ChatResponse answer = response.chatResponse();
    return answer != null && answer.hasToolCalls();
  }

  private static Optional<String> textOf(ChatClientResponse chunk) {
    return Optional.ofNullable(chunk.chatResponse())
        .map(ChatResponse::getResult)
        .map(generation -> generation.getOutput().getText())
        .filter(text -> !text.isEmpty());
  }
}
