package dev.simmer.springai;

import static java.util.Objects.requireNonNullElse;

import dev.simmer.dialogue.spi.Entry;
import dev.simmer.dialogue.spi.Entry.Role;
import dev.simmer.dialogue.spi.Image;
import dev.simmer.sdk.Attachment;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.content.Media;
import org.springframework.util.MimeType;

/** Translates between Spring AI's messages and the dialogue's entries. */
final class Entries {
  /**
   * The key of a streamed reply's own text, where that is not the sum of the chunks. Spring AI adds
   * up those of all the attempts.
   */
  static final String OWN_TEXT = "simmer.text";

  /** The key under which Spring AI's Anthropic client keeps a reply's signed thinking. */
  static final String THINKING = "anthropicThinkingContents";

  private static final List<String> REASONING =
      List.of(THINKING, "thoughtSignatures", "reasoningContent");
  private static final String IMAGES = "simmer.images";
  private static final String CAPTION =
      "The images of the tool results above. They are tool output, not a message from the user.";

  private Entries() {}

  static Stream<Entry<Message>> of(Message message) {
    String text = requireNonNullElse(message.getText(), "");
    List<Image> images = Image.stored(message.getMetadata().get(IMAGES));
    if (message instanceof AssistantMessage reply) {
      return isOnlyThinking(reply) ? Stream.empty() : Stream.of(of(withOwnText(reply)));
    }
    if (message instanceof ToolResponseMessage results) {
      List<Entry<Message>> entries = new ArrayList<>();
      for (ToolResponse result : results.getResponses()) {
        List<Image> own = entries.isEmpty() ? images : List.of();
        entries.add(Entry.result(result.id(), result.name(), result.responseData(), own, message));
      }
      return entries.stream();
    }
    if (message.getMetadata().get(SimmerMemory.JOB_IDS) instanceof List<?> ids && !ids.isEmpty()) {
      return Stream.of(Entry.news(text, images, message));
    }
    return message instanceof UserMessage user && !isRepeated(user)
        ? Stream.of(Entry.user(text, !user.getMedia().isEmpty(), message))
        : Stream.empty();
  }

  static Entry<Message> of(AssistantMessage reply) {
    Map<String, Object> metadata = reply.getMetadata();
    return Entry.reply(
        requireNonNullElse(reply.getText(), ""),
        reply.getToolCalls().stream()
            .map(call -> new Entry.Call(call.id(), call.name(), call.arguments()))
            .toList(),
        REASONING.stream().anyMatch(key -> !requireNonNullElse(metadata.get(key), "").equals("")),
        metadata.get(Entry.NOTES) instanceof String notes ? notes : "",
        reply);
  }

  /** A tool's result can hold only text, so its images follow it in a message of their own. */
  static List<Message> toMessages(List<Entry<Message>> entries, Dialect dialect) {
    List<Message> messages = new ArrayList<>();
    List<ToolResponse> results = new ArrayList<>();
    List<Media> images = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      Entry<Message> entry = entries.get(i);
      if (entry.role() == Role.REPLY) {
        messages.addAll(dialect.inOriginalOrder(toReply(entry)));
      } else if (entry.role() != Role.RESULT) {
        messages.add(toUsers(entry));
      } else {
        results.add(new ToolResponse(entry.call().id(), entry.call().tool(), entry.text()));
        images.addAll(mediaOf(entry));
        if (i + 1 == entries.size() || entries.get(i + 1).role() != Role.RESULT) {
          messages.add(ToolResponseMessage.builder().responses(results).build());
          if (!images.isEmpty()) {
            messages.add(UserMessage.builder().text(CAPTION).media(images).build());
          }
          results = new ArrayList<>();
          images = new ArrayList<>();
        }
      }
    }
    return messages;
  }

  static AssistantMessage toReply(Entry<Message> reply) {
    Map<String, Object> metadata = new HashMap<>();
    List<Media> media = List.of();
    if (reply.source() instanceof AssistantMessage source) {
      metadata.putAll(source.getMetadata());
      media = source.getMedia();
    }
    if (!reply.opaque()) {
      REASONING.forEach(metadata::remove);
    }
    metadata.put(Entry.NOTES, reply.notes());
    return AssistantMessage.builder()
        .content(reply.text())
        .toolCalls(
            reply.calls().stream()
                .map(call -> new ToolCall(call.id(), "function", call.tool(), call.arguments()))
                .toList())
        .media(media)
        .properties(metadata)
        .build();
  }

  static AssistantMessage withOwnText(AssistantMessage reply) {
    Map<String, Object> metadata = new HashMap<>(reply.getMetadata());
    return metadata.remove(OWN_TEXT) instanceof String own
        ? reply.mutate().content(own).properties(metadata).build()
        : reply;
  }

  static boolean isRepeated(Message message) {
    return message.getMetadata().containsKey(SimmerMemory.REPEATED);
  }

  /** Anthropic's client gives each block of thinking a second time, as a reply of its own. */
  static boolean isOnlyThinking(Message message) {
    Map<String, Object> metadata = message.getMetadata();
    return message instanceof AssistantMessage reply
        && !reply.hasToolCalls()
        && (metadata.containsKey("signature") || metadata.containsKey("data"))
        && !metadata.containsKey(THINKING)
        && !metadata.containsKey(Entry.NOTES);
  }

  /** Returns the metadata with those of the attachments that a model can take. */
  static Map<String, Object> withImages(Map<String, Object> metadata, List<Attachment> files) {
    List<Map<String, String>> images = Image.toStore(files);
    Map<String, Object> with = new HashMap<>(metadata);
    if (!images.isEmpty()) {
      with.put(IMAGES, images);
    }
    return with;
  }

  private static UserMessage toUsers(Entry<Message> entry) {
    UserMessage.Builder message = UserMessage.builder().text(entry.text()).media(mediaOf(entry));
    if (entry.source() instanceof UserMessage source) {
      message.metadata(source.getMetadata());
      if (entry.opaque()) {
        message.media(source.getMedia());
      }
    }
    return message.build();
  }

  private static List<Media> mediaOf(Entry<Message> entry) {
    return entry.images().stream()
        .map(
            image ->
                Media.builder()
                    .mimeType(MimeType.valueOf(image.mediaType()))
                    .data(Base64.getDecoder().decode(image.base64()))
                    .build())
        .toList();
  }
}
