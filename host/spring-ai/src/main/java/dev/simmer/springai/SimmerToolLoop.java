package dev.simmer.springai;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.ai.chat.client.ChatClientMessageAggregator;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.ToolCallingAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.model.tool.ToolCallingManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;

/**
 * Spring AI's tool loop, with a thread of its own for each stream. Use it beside {@link
 * SimmerMemory}, which keeps the loop's history. Immutable.
 *
 * <p>The usual loop runs a stream's tools on Reactor's shared {@code boundedElastic} scheduler,
 * whose threads an application may limit. A call may wait for minutes, so a few conversations could
 * take all of those threads, and the others' calls would start after their caches had expired.
 *
 * <p>The usage in a chunk is that of its own request, and not the sum for the turn.
 *
 * @since 0.2.0
 */
public final class SimmerToolLoop extends ToolCallingAdvisor {
  private SimmerToolLoop(ToolCallingManager manager) {
    super(
        manager,
        DEFAULT_TOOL_EXECUTION_ELIGIBILITY_CHECKER,
        DEFAULT_ORDER,
        /* conversationHistoryEnabled= */ false);
  }

  /** Returns a loop with Spring AI's default limits on the number of calls in a turn. */
  public static SimmerToolLoop create() {
    return of(ToolCallingManager.builder().build());
  }

  /** Returns a loop whose calls are made by {@code manager}. */
  public static SimmerToolLoop of(ToolCallingManager manager) {
    return new SimmerToolLoop(manager);
  }

  @Override
  public Flux<ChatClientResponse> adviseStream(
      ChatClientRequest request, StreamAdvisorChain chain) {
    return Streams.onOwnThread(sink -> new StreamedTurn(chain, sink).run(request));
  }

  /** Lets the blocking loop drive a stream: each request is streamed, and then returned whole. */
  private final class StreamedTurn implements CallAdvisorChain {
    private final StreamAdvisorChain chain;
    private final FluxSink<ChatClientResponse> sink;
    private boolean toolsHadTheLastWord;

    StreamedTurn(StreamAdvisorChain chain, FluxSink<ChatClientResponse> sink) {
      this.chain = chain;
      this.sink = sink;
    }

    void run(ChatClientRequest request) {
      ChatClientResponse last = adviseCall(request, this);
      // A tool returned directly or reached its limit, so this answer has not been streamed.
      if (toolsHadTheLastWord) {
        sink.next(last);
      }
    }

    @Override
    public ChatClientResponse nextCall(ChatClientRequest request) {
      var whole = new AtomicReference<>(ChatClientResponse.builder().build());
      new ChatClientMessageAggregator()
          .aggregateChatClientResponse(
              chain.copy(SimmerToolLoop.this).nextStream(request), whole::set)
          .filter(chunk -> !callsTools(chunk))
          .doOnNext(sink::next)
          .contextWrite(sink.contextView())
          .blockLast();
      ChatClientResponse response = requireNonNull(whole.get());
      toolsHadTheLastWord = callsTools(response);
      return response;
    }

    @Override
    public List<CallAdvisor> getCallAdvisors() {
      return List.of();
    }

    @Override
    public CallAdvisorChain copy(CallAdvisor after) {
      return this;
    }
  }

  private static boolean callsTools(ChatClientResponse response) {
    ChatResponse answer = response.chatResponse();
    return answer != null && answer.hasToolCalls();
  }
}
