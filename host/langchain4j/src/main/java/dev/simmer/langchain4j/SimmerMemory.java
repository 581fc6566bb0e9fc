package dev.simmer.langchain4j;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.memory.ChatMemory;
import dev.simmer.host.Conversation;
import dev.simmer.host.inbox.Event;
import dev.simmer.sdk.Attachment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Lets a {@link Conversation} put events into an AI service's chat memory. Events are not passed as
 * the service's argument, because the service expands that as a template, and a command's output
 * must stay plain text.
 *
 * <pre>{@code
 * Conversation conversation =
 *     Conversation.start(session, SimmerMemory.of(memory), text -> show(assistant.chat(text)));
 * }</pre>
 */
public final class SimmerMemory implements Conversation.Memory {
  private final ChatMemory memory;

  private SimmerMemory(ChatMemory memory) {
    this.memory = memory;
  }

  /** Returns a view of the memory that the AI service uses for this conversation. */
  public static SimmerMemory of(ChatMemory memory) {
    return new SimmerMemory(memory);
  }

  @Override
  public void add(String text) {
    memory.add(UserMessage.from(text));
  }

  @Override
  public void add(String text, List<Attachment> attachments, List<Event> events) {
    memory.add(
        UserMessage.from(text).toBuilder().attributes(Entries.attributesWith(attachments)).build());
  }

  /** Keeps the AI service from taking {@code {{name}}} in a user's message as a variable. */
  @Override
  public void pass(String message, Consumer<String> agent) {
    String escaped = Templates.escaped(message);
    try {
      agent.accept(escaped);
    } finally {
      if (!escaped.equals(message) && !memory.messages().isEmpty()) {
        memory.set(memory.messages().stream().map(Templates::restored).toList());
      }
    }
  }

  @Override
  public Optional<String> unanswered() {
    return memory.messages().stream()
        .reduce((earlier, later) -> later)
        .map(
            last ->
                last instanceof UserMessage user && user.hasSingleText()
                    ? user.singleText()
                    : null);
  }

  @Override
  public void removeLast() {
    List<ChatMessage> messages = List.copyOf(memory.messages());
    if (messages.size() > 1) {
      memory.set(messages.subList(0, messages.size() - 1));
    } else {
      memory.clear();
    }
  }

  @Override
  public void closeOpenCalls(String result) {
    List<ToolExecutionRequest> open = new ArrayList<>();
    for (ChatMessage message : memory.messages()) {
      if (message instanceof ToolExecutionResultMessage answer) {
        open.removeIf(call -> Objects.equals(call.id(), answer.id()));
      } else if (message instanceof AiMessage reply) {
        open = new ArrayList<>(reply.toolExecutionRequests());
      } else {
        open.clear();
      }
    }
    open.forEach(call -> memory.add(ToolExecutionResultMessage.from(call, result)));
  }
}
