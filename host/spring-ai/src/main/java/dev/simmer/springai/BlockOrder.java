package dev.simmer.springai;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;

/**
 * The order of the blocks in one of Anthropic's replies, which Spring AI forgets. Its client always
 * sends a message as text, thinking and calls, and Anthropic refuses thinking that has moved. So a
 * reply goes back as several messages, which Anthropic joins into one turn.
 *
 * <p>The order is stored as a list of numbers: the length of a text, or one of the two marks.
 */
final class BlockOrder {
  static final String KEY = "simmer.blocks";
  static final int THINKING = -1;
  static final int CALL = -2;

  private final List<AssistantMessage> messages = new ArrayList<>();
  private final List<Object> thinking = new ArrayList<>();
  private final List<ToolCall> calls = new ArrayList<>();
  private String text = "";

  private BlockOrder() {}

  /** What the stored order leaves unsaid comes as thinking, text and calls, as is usual. */
  static List<AssistantMessage> split(AssistantMessage reply) {
    if (!(reply.getMetadata().get(Entries.THINKING) instanceof List<?> blocks)) {
      return List.of(reply);
    }
    BlockOrder order = new BlockOrder();
    Iterator<?> thinking = blocks.iterator();
    Iterator<ToolCall> calls = reply.getToolCalls().iterator();
    String text = requireNonNullElse(reply.getText(), "");
    for (Object block : reply.getMetadata().get(KEY) instanceof List<?> known ? known : List.of()) {
      int mark = ((Number) block).intValue();
      if (mark == THINKING && thinking.hasNext()) {
        order.addThinking(thinking.next());
      } else if (mark == CALL && calls.hasNext()) {
        order.calls.add(calls.next());
      } else if (mark > 0) {
        int length = Math.min(mark, text.length());
        order.addText(text.substring(0, length));
        text = text.substring(length);
      }
    }
    thinking.forEachRemaining(order::addThinking);
    order.addText(text);
    calls.forEachRemaining(order.calls::add);
    order.endMessage();
    return order.messages;
  }

  private void addText(String more) {
    if (!more.isBlank() && !(thinking.isEmpty() && calls.isEmpty())) {
      endMessage();
    }
    text += text.isEmpty() && more.isBlank() ? "" : more;
  }

  private void addThinking(Object block) {
    if (!calls.isEmpty()) {
      endMessage();
    }
    thinking.add(block);
  }

  private void endMessage() {
    messages.add(
        AssistantMessage.builder()
            .content(text)
            .toolCalls(List.copyOf(calls))
            .properties(Map.of(Entries.THINKING, List.copyOf(thinking)))
            .build());
    text = "";
    thinking.clear();
    calls.clear();
  }
}
