package dev.simmer.langchain4j;

import static com.google.common.base.Strings.emptyToNull;
import static com.google.common.base.Strings.nullToEmpty;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.simmer.dialogue.spi.Entry;
import dev.simmer.dialogue.spi.Image;
import dev.simmer.sdk.Attachment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Converts between LangChain4j's messages and the dialogue's entries. */
final class Entries {
  /** The attribute for the images of news or of a result. It is also what marks news. */
  private static final String IMAGES = "dev.simmer.images";

  /** The attribute with which an application marks a message for Anthropic's cache. */
  private static final String CACHE_MARK = "cache_control";

  private static final Set<String> NOT_REASONING = Set.of(Entry.NOTES, CACHE_MARK);

  private Entries() {}

  /** Returns the attributes of news or of a result that has these attachments. */
  static Map<String, Object> attributesWith(List<Attachment> attachments) {
    return Map.of(IMAGES, Image.toStore(attachments));
  }

  /**
   * Moves the images that one of the application's own tools returned to where the dialogue checks
   * them, and can leave them out.
   */
  static ChatMessage withImagesAside(ChatMessage message) {
    if (!(message instanceof ToolExecutionResultMessage result) || result.hasSingleText()) {
      return message;
    }
    List<Content> kept = new ArrayList<>();
    List<Map<String, String>> images = new ArrayList<>();
    for (Content content : result.contents()) {
      if (content instanceof ImageContent inline && inline.image().base64Data() != null) {
        images.add(
            new Image(nullToEmpty(inline.image().mimeType()), inline.image().base64Data()).toMap());
      } else {
        kept.add(content);
      }
    }
    if (images.isEmpty()) {
      return message;
    }
    if (kept.isEmpty()) {
      kept.add(TextContent.from("[The tool returned an image.]"));
    }
    Map<String, Object> attributes = new HashMap<>(result.attributes());
    attributes.put(IMAGES, images);
    return result.toBuilder().contents(kept).attributes(attributes).build();
  }

  static Entry<ChatMessage> of(ChatMessage message) {
    if (message instanceof AiMessage reply) {
      List<Entry.Call> calls = reply.toolExecutionRequests().stream().map(Entries::of).toList();
      boolean reasoned =
          reply.thinking() != null || !NOT_REASONING.containsAll(reply.attributes().keySet());
      String notes = reply.attributes().getOrDefault(Entry.NOTES, "").toString();
      return Entry.reply(textOf(reply), calls, reasoned, notes, reply);
    }
    if (message instanceof ToolExecutionResultMessage result) {
      return Entry.result(
          nullToEmpty(result.id()),
          nullToEmpty(result.toolName()),
          textOf(result.contents()),
          Image.stored(result.attributes().get(IMAGES)),
          result);
    }
    if (message instanceof UserMessage user) {
      String text = textOf(user.contents());
      return user.attributes().containsKey(IMAGES)
          ? Entry.news(text, Image.stored(user.attributes().get(IMAGES)), user)
          : Entry.user(text, !user.contents().stream().allMatch(Entries::isText), user);
    }
    return Entry.user("[A message of type " + message.type() + ".]", true, message);
  }

  /** Returns the message that the entry stands for, with its images if the client takes them. */
  static ChatMessage toMessage(Entry<ChatMessage> entry, boolean resultsTakeImages) {
    return switch (entry.role()) {
      case USER, NEWS -> toUserMessage(entry);
      case REPLY -> toReply(entry);
      case RESULT -> toResult(entry, resultsTakeImages ? entry.images() : List.of());
    };
  }

  static AiMessage toReply(Entry<ChatMessage> entry) {
    AiMessage.Builder reply = AiMessage.builder();
    Map<String, Object> attributes = new HashMap<>();
    if (entry.source() instanceof AiMessage source) {
      reply.thinking(entry.opaque() ? source.thinking() : null);
      attributes.putAll(entry.opaque() ? source.attributes() : cacheMarkOf(source));
    }
    attributes.put(Entry.NOTES, entry.notes());
    return reply
        .text(entry.calls().isEmpty() ? entry.text() : emptyToNull(entry.text()))
        .toolExecutionRequests(entry.calls().stream().map(Entries::toRequest).toList())
        .attributes(attributes)
        .build();
  }

  static String textOf(AiMessage reply) {
    return nullToEmpty(reply.text());
  }

  static Map<String, Object> cacheMarkOf(AiMessage reply) {
    return Maps.filterKeys(reply.attributes(), CACHE_MARK::equals);
  }

  private static ChatMessage toUserMessage(Entry<ChatMessage> entry) {
    ChatMessage source = entry.source();
    if (!(source instanceof UserMessage user)) {
      return source != null && entry.opaque()
          ? source
          : UserMessage.from(contents(entry, List.of(), entry.images()));
    }
    List<Content> own = user.contents();
    List<Content> kept = entry.opaque() ? own : own.stream().filter(Entries::isText).toList();
    return user.toBuilder().contents(contents(entry, kept, entry.images())).build();
  }

  private static ChatMessage toResult(Entry<ChatMessage> entry, List<Image> images) {
    // A result that the dialogue wrote always tells of a call that failed.
    var result = ToolExecutionResultMessage.builder().isError(true);
    List<Content> own = List.of();
    if (entry.source() instanceof ToolExecutionResultMessage source) {
      // Anthropic refuses an error that has no text.
      result.isError(entry.text().isEmpty() ? null : source.isError());
      result.attributes(source.attributes());
      own = textOf(source.contents()).equals(entry.text()) ? source.contents() : List.of();
    }
    return result
        .id(emptyToNull(entry.call().id()))
        .toolName(entry.call().tool())
        .contents(contents(entry, own, images))
        .build();
  }

  /** Keeps a message's own contents in their order, unless the entry's text differs from theirs. */
  private static List<Content> contents(
      Entry<ChatMessage> entry, List<Content> own, List<Image> images) {
    List<Content> contents = new ArrayList<>(own);
    if (own.isEmpty() || !textOf(own).equals(entry.text())) {
      contents.removeIf(Entries::isText);
      contents.add(0, TextContent.from(entry.text()));
    }
    images.forEach(image -> contents.add(ImageContent.from(image.base64(), image.mediaType())));
    return contents;
  }

  private static Entry.Call of(ToolExecutionRequest call) {
    return new Entry.Call(
        nullToEmpty(call.id()), nullToEmpty(call.name()), nullToEmpty(call.arguments()));
  }

  private static ToolExecutionRequest toRequest(Entry.Call call) {
    return ToolExecutionRequest.builder()
        .id(emptyToNull(call.id()))
        .name(call.tool())
        .arguments(call.arguments())
        .build();
  }

  private static String textOf(List<Content> contents) {
    return contents.stream()
        .filter(Entries::isText)
        .map(content -> ((TextContent) content).text())
        .collect(joining("\n"));
  }

  private static boolean isText(Content content) {
    return content instanceof TextContent;
  }
}
