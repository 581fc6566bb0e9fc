package dev.simmer.boot.internal;

import static dev.simmer.boot.internal.StoredJson.JSON;
import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.MessageType;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.content.Media;
import org.springframework.ai.content.MediaContent;
import org.springframework.util.ClassUtils;
import org.springframework.util.MimeType;

/** A message as the database has it, in JSON. */
record StoredMessage(
    MessageType type,
    String text,
    List<ToolCall> calls,
    List<ToolResponse> results,
    List<StoredMedia> media,
    Map<String, Object> metadata) {
  /**
   * The metadata in which clients keep a model's signed reasoning, with the class of its items.
   * Providers refuse a tool call that comes back without it.
   */
  private static final Map<String, String> REASONING =
      Map.of(
          "anthropicThinkingContents",
          "org.springframework.ai.anthropic.AnthropicChatModel$AnthropicThinkingContent",
          "thoughtSignatures",
          "byte[]");

  /** Has the bytes or else a link to them. */
  @SuppressWarnings("ArrayRecordComponent") // Only ever written and read, never compared.
  record StoredMedia(String type, String name, byte @Nullable [] bytes, @Nullable String link) {
    static StoredMedia of(Media media) {
      String type = media.getMimeType().toString();
      return media.getData() instanceof byte[] bytes
          ? new StoredMedia(type, media.getName(), bytes, null)
          : new StoredMedia(type, media.getName(), null, media.getData().toString());
    }

    Media toMedia() {
      Media.Builder media = Media.builder().mimeType(MimeType.valueOf(type)).name(name);
      return (bytes != null ? media.data(bytes) : media.data(String.valueOf(link))).build();
    }
  }

  static String encode(Message message) {
    Map<String, Object> metadata = new LinkedHashMap<>(message.getMetadata());
    metadata
        .entrySet()
        .removeIf(entry -> !REASONING.containsKey(entry.getKey()) && !isPlain(entry.getValue()));
    return JSON.writeValueAsString(
        new StoredMessage(
            message.getMessageType(),
            requireNonNullElse(message.getText(), ""),
            message instanceof AssistantMessage reply ? reply.getToolCalls() : List.of(),
            message instanceof ToolResponseMessage results ? results.getResponses() : List.of(),
            message instanceof MediaContent content
                ? content.getMedia().stream().map(StoredMedia::of).toList()
                : List.of(),
            metadata));
  }

  static Message decode(String json) {
    return JSON.readValue(json, StoredMessage.class).toMessage();
  }

  private Message toMessage() {
    List<Media> attached = media.stream().map(StoredMedia::toMedia).toList();
    Map<String, Object> typed = new LinkedHashMap<>(metadata);
    REASONING.forEach(
        (key, itemClass) -> typed.computeIfPresent(key, (same, items) -> as(itemClass, items)));
    return switch (type) {
      case SYSTEM -> SystemMessage.builder().text(text).metadata(typed).build();
      case USER -> UserMessage.builder().text(text).media(attached).metadata(typed).build();
      case TOOL -> ToolResponseMessage.builder().responses(results).metadata(typed).build();
      case ASSISTANT ->
          AssistantMessage.builder()
              .content(text)
              .toolCalls(calls)
              .media(attached)
              .properties(typed)
              .build();
    };
  }

  /** Returns null if the application no longer has the client that wrote the items. */
  private static @Nullable Object as(String itemClass, Object items) {
    ClassLoader loader = Message.class.getClassLoader();
    if (!ClassUtils.isPresent(itemClass, loader)) {
      return null;
    }
    Class<?> item = ClassUtils.resolveClassName(itemClass, loader);
    return JSON.convertValue(
        items, JSON.getTypeFactory().constructCollectionType(List.class, item));
  }

  /** Returns whether JSON gives the value back as it was. */
  private static boolean isPlain(@Nullable Object value) {
    return value instanceof String
        || value instanceof Number
        || value instanceof Boolean
        || (value instanceof List<?> items && items.stream().allMatch(StoredMessage::isPlain))
        || (value instanceof Map<?, ?> map
            && map.values().stream().allMatch(StoredMessage::isPlain));
  }
}
