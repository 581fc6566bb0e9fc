package dev.simmer.springai;

import dev.simmer.host.Session;
import dev.simmer.sdk.Attachment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;

/**
 * What passes between one response and the next request of a session, beside Spring AI's tool loop.
 * That loop gives a tool no call id, and takes only text from it. So the advisor leaves the ids
 * here for the tools, and the tools leave their attachments here for the memory.
 */
final class CallsInFlight {
  private static final Map<Session, CallsInFlight> BY_SESSION =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final List<ToolCall> asked = new ArrayList<>();
  private final Map<String, List<Attachment>> attachments = new HashMap<>();

  private CallsInFlight() {}

  static CallsInFlight of(Session session) {
    return BY_SESSION.computeIfAbsent(session, absent -> new CallsInFlight());
  }

  /** Begins a round of calls, in the place of the last one. */
  synchronized void expect(List<ToolCall> calls) {
    asked.clear();
    asked.addAll(calls);
    attachments.clear();
  }

  /** The loop makes the calls in order, so the first one left for this tool is the one in hand. */
  synchronized Optional<String> takeId(String tool) {
    Optional<ToolCall> call = asked.stream().filter(each -> each.name().equals(tool)).findFirst();
    call.ifPresent(asked::remove);
    return call.map(ToolCall::id);
  }

  synchronized void attach(String callId, List<Attachment> files) {
    attachments.put(callId, files);
  }

  synchronized List<Attachment> attachmentsOf(String callId) {
    return attachments.getOrDefault(callId, List.of());
  }
}
