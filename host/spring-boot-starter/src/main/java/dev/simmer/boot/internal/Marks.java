package dev.simmer.boot.internal;

import dev.simmer.springai.SimmerMemory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.UserMessage;

/**
 * Writes and reads what the starter notes in a message's metadata. The keys are a stored format.
 */
final class Marks {
  /** The id of the turn that a user's message began. */
  private static final String TURN = "simmer.turn";

  /** Marks what a page shows and the model is never sent. */
  private static final String UNSENT = "simmer.unsent";

  private Marks() {}

  static UserMessage ofTurn(UserMessage message, String turnId) {
    Map<String, Object> metadata = new HashMap<>(message.getMetadata());
    metadata.put(TURN, turnId);
    return message.mutate().metadata(metadata).build();
  }

  /** Returns words of Simmer's own in the user's role, which no page shows. */
  static UserMessage hidden(String text) {
    return marked(text, Map.of(SimmerMemory.JOB_IDS, List.of()));
  }

  static UserMessage repeated(String text) {
    return marked(text, Map.of(SimmerMemory.REPEATED, true));
  }

  static UserMessage unsentMessage(String text, String turnId) {
    return marked(text, Map.of(TURN, turnId, UNSENT, true));
  }

  static AssistantMessage unsentReply(String text) {
    return AssistantMessage.builder().content(text).properties(Map.of(UNSENT, true)).build();
  }

  static Optional<String> turnOf(Message message) {
    return Optional.ofNullable(message.getMetadata().get(TURN)).map(String::valueOf);
  }

  static boolean isOfTurn(Message message, String turnId) {
    return turnId.equals(message.getMetadata().get(TURN));
  }

  static boolean isSent(Message message) {
    return !message.getMetadata().containsKey(UNSENT);
  }

  static boolean isUsersOwn(Message message) {
    return message instanceof UserMessage
        && !message.getMetadata().containsKey(SimmerMemory.JOB_IDS);
  }

  static List<String> jobsInTheNews(Message message) {
    return message.getMetadata().get(SimmerMemory.JOB_IDS) instanceof List<?> jobs
        ? jobs.stream().map(String::valueOf).toList()
        : List.of();
  }

  static boolean endsATurn(Message message) {
    return message instanceof AssistantMessage reply && !reply.hasToolCalls();
  }

  private static UserMessage marked(String text, Map<String, Object> metadata) {
    return UserMessage.builder().text(text).metadata(metadata).build();
  }
}
