package dev.simmer.springai;

import static java.util.Objects.requireNonNullElse;
import static org.springframework.util.StringUtils.hasText;

import dev.simmer.dialogue.spi.Client.Response;
import dev.simmer.host.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.metadata.ChatGenerationMetadata;
import org.springframework.ai.chat.metadata.ChatResponseMetadata;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.content.Media;

/**
 * Adds up the chunks of one response, of which a call has just one. Spring AI's own aggregator
 * would lose the cached tokens, a refusal's text and the order of the blocks.
 */
final class ReplyChunks {
  private final Dialect dialect;
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder refusal = new StringBuilder();
  private final List<ToolCall> calls = new ArrayList<>();
  private final List<Media> media = new ArrayList<>();
  private final List<Integer> blocks = new ArrayList<>();
  private final List<Generation> alternatives = new ArrayList<>();
  private final Map<String, Object> metadata = new HashMap<>();
  private final Map<String, Object> context = new HashMap<>();
  private ChatGenerationMetadata ending = ChatGenerationMetadata.NULL;
  private ChatResponseMetadata figures = new ChatResponseMetadata();
  private Usage usage = Usage.of(0, 0);
  private boolean counted;

  ReplyChunks(Dialect dialect) {
    this.dialect = dialect;
  }

  synchronized void add(ChatClientResponse chunk) {
    context.putAll(chunk.context());
    ChatResponse response = chunk.chatResponse();
    if (response == null) {
      return;
    }
    Usage reported = dialect.usageOf(response);
    long prompt = reported.inputTokens() + reported.cacheReadTokens() + reported.cacheWriteTokens();
    boolean hasCounts = prompt + reported.outputTokens() > 0;
    if (hasCounts || !counted) {
      figures = response.getMetadata();
      usage = hasCounts ? reported : usage;
      counted = hasCounts;
    }
    List<Generation> generations = response.getResults();
    if (!generations.isEmpty()) {
      add(generations.get(0));
      dialect.blocksOf(response).forEach(this::addBlock);
      // The tool loop would make the calls of any generation, and only the first has been checked.
      generations.stream()
          .skip(1)
          .filter(other -> !other.getOutput().hasToolCalls())
          .forEach(alternatives::add);
    }
  }

  synchronized boolean hasEnded() {
    return hasText(ending.getFinishReason());
  }

  synchronized Response<Message> whole() {
    if (metadata.containsKey(Entries.THINKING)) {
      metadata.put(BlockOrder.KEY, List.copyOf(blocks));
    }
    AssistantMessage reply =
        AssistantMessage.builder()
            .content(text.toString() + refusal)
            .toolCalls(calls)
            .media(media)
            .properties(metadata)
            .build();
    String reason =
        refusal.isEmpty() ? requireNonNullElse(ending.getFinishReason(), "") : "refusal";
    return new Response<>(Entries.of(reply), reason, usage);
  }

  /** Returns this response with {@code reply} in the place of what the model said. */
  synchronized ChatClientResponse with(AssistantMessage reply) {
    List<Generation> generations = new ArrayList<>(alternatives);
    generations.add(0, new Generation(reply, ending));
    return new ChatClientResponse(new ChatResponse(generations, figures), context);
  }

  private void add(Generation generation) {
    AssistantMessage part = generation.getOutput();
    text.append(requireNonNullElse(part.getText(), ""));
    refusal.append(requireNonNullElse(part.getMetadata().get("refusal"), ""));
    calls.addAll(part.getToolCalls());
    media.addAll(part.getMedia());
    metadata.putAll(part.getMetadata());
    if (hasText(generation.getMetadata().getFinishReason())) {
      ending = generation.getMetadata();
    }
  }

  private void addBlock(int block) {
    int last = blocks.size() - 1;
    if (block > 0 && last >= 0 && blocks.get(last) > 0) {
      blocks.set(last, blocks.get(last) + block);
    } else if (block != 0) {
      blocks.add(block);
    }
  }
}
