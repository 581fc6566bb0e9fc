package dev.simmer.langchain4j;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.base.CharMatcher;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A run of a reply's blocks that one {@link AiMessage} can send back unchanged: a thought, a text
 * and some calls, in that order. LangChain4j merges the blocks of each kind, and by default drops
 * the thoughts. So a reply with thoughts keeps its parts in an attribute, and goes back as one
 * message for each. The names of the components are a stored format.
 *
 * @param reasoning the attributes in which the client finds a thought's signature or its cipher
 *     text
 */
record Part(String thinking, Map<String, Object> reasoning, String text, int calls) {
  static final String ATTRIBUTE = "simmer.parts";
  static final Part CALL = new Part("", Map.of(), "", 1);

  static Part thought(String thinking, String attribute, Object value) {
    return new Part(thinking, Map.of(attribute, value), "", 0);
  }

  static Part text(String text) {
    return new Part("", Map.of(), text, 0);
  }

  /** Returns the reply with the attribute for these blocks, if there is a thought among them. */
  static AiMessage keptIn(AiMessage reply, List<Part> blocks) {
    List<Part> parts = new ArrayList<>();
    for (Part block : blocks) {
      int last = parts.size() - 1;
      if (last >= 0 && parts.get(last).canTake(block)) {
        parts.set(last, parts.get(last).with(block));
      } else if (block.isThought() || block.saysSomething()) {
        parts.add(block);
      }
    }
    // Providers refuse a thought that nothing follows.
    while (!parts.isEmpty() && !parts.get(parts.size() - 1).saysSomething()) {
      parts.remove(parts.size() - 1);
    }
    if (parts.stream().noneMatch(Part::isThought)) {
      return reply;
    }
    Map<String, Object> attributes = new HashMap<>(reply.attributes());
    attributes.put(ATTRIBUTE, ToolJson.JSON.convertValue(parts, List.class));
    return reply.toBuilder().attributes(attributes).build();
  }

  /** Returns the messages that send a reply back as it came, or it alone if it has been edited. */
  static List<AiMessage> split(AiMessage reply) {
    List<Part> parts =
        ToolJson.JSON.convertValue(
            reply.attributes().getOrDefault(ATTRIBUTE, List.of()), new TypeReference<>() {});
    List<ToolExecutionRequest> calls = reply.toolExecutionRequests();
    CharMatcher spaces = CharMatcher.whitespace();
    String text = spaces.removeFrom(parts.stream().map(Part::text).collect(joining()));
    if (parts.isEmpty()
        || parts.stream().mapToInt(Part::calls).sum() != calls.size()
        || !text.equals(spaces.removeFrom(Entries.textOf(reply)))) {
      return List.of(reply);
    }
    List<AiMessage> messages = new ArrayList<>();
    for (Part part : parts) {
      Map<String, Object> attributes = new HashMap<>(part.reasoning);
      if (messages.size() == parts.size() - 1) {
        attributes.putAll(Entries.cacheMarkOf(reply));
      }
      messages.add(
          AiMessage.builder()
              .thinking(part.thinking)
              .text(part.text)
              .toolExecutionRequests(calls.subList(0, part.calls))
              .attributes(attributes)
              .build());
      calls = calls.subList(part.calls, calls.size());
    }
    return messages;
  }

  private boolean isThought() {
    return !reasoning.isEmpty();
  }

  private boolean saysSomething() {
    return calls > 0 || !text.isBlank();
  }

  private boolean canTake(Part next) {
    return next.calls > 0 || (next.saysSomething() && !saysSomething());
  }

  private Part with(Part next) {
    return new Part(thinking, reasoning, text + next.text, calls + next.calls);
  }
}
