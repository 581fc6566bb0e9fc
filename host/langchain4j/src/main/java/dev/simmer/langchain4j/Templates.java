package dev.simmer.langchain4j;

import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.UserMessage;
import java.util.List;

/**
 * Carries a user's text past an AI service, which expands its argument as a template and has no way
 * to escape one. For the length of a turn, a character that Unicode reserves for a program's own
 * use stands between opening braces.
 */
final class Templates {
  private static final String MARK = "\uFDD0";

  private Templates() {}

  static String escaped(String text) {
    return text.replaceAll("\\{(?=\\{)", "{" + MARK);
  }

  static ChatMessage restored(ChatMessage message) {
    if (!(message instanceof UserMessage user)) {
      return message;
    }
    List<Content> contents = user.contents().stream().map(Templates::restored).toList();
    return contents.equals(user.contents()) ? user : user.toBuilder().contents(contents).build();
  }

  private static Content restored(Content content) {
    return content instanceof TextContent text && text.text().contains(MARK)
        ? TextContent.from(text.text().replace("{" + MARK, "{"))
        : content;
  }
}
