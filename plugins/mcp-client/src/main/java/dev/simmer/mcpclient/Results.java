package dev.simmer.mcpclient;

import com.fasterxml.jackson.databind.JsonNode;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.ToolResult;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Turns a server's result into a tool's: one text, and an attachment for each binary block. */
final class Results {
  private final List<String> texts = new ArrayList<>();
  private final List<Attachment> attachments = new ArrayList<>();

  private Results() {}

  static ToolResult of(JsonNode remote, Credentials credentials) {
    Results parts = new Results();
    remote.path("content").forEach(parts::add);
    JsonNode structured = remote.get("structuredContent");
    // A server is meant to repeat the structured content in a text, but many send only a summary.
    if (structured != null
        && !structured.isNull()
        && parts.texts.stream().noneMatch(text -> repeats(text, structured))) {
      parts.texts.add(Json.write(structured));
    }
    String text = String.join("\n", parts.texts);
    ToolResult result =
        remote.path("isError").asBoolean()
            ? ToolResult.error(credentials.maskAll(text))
            : ToolResult.of(text);
    return result.withAttachments(parts.attachments);
  }

  /** Servers wrap a value that is no object in one with a single field, such as {@code result}. */
  private static boolean repeats(String text, JsonNode structured) {
    JsonNode parsed = Json.read(text);
    JsonNode only = structured.size() == 1 ? structured.elements().next() : structured;
    return parsed.equals(structured) || parsed.equals(only) || text.equals(only.textValue());
  }

  private void add(JsonNode block) {
    String type = block.path("type").asText();
    JsonNode resource = block.path("resource");
    String uri = resource.path("uri").asText();
    switch (type) {
      case "text" -> texts.add(block.path("text").asText());
      case "image", "audio" -> attach(type + "-" + (attachments.size() + 1), block, "data");
      case "resource_link" ->
          texts.add(
              "[Link to " + block.path("name").asText() + ": " + block.path("uri").asText() + "]");
      case "resource" -> {
        if (resource.hasNonNull("blob")) {
          attach(uri.replaceFirst("(?s).*/(?=.)", ""), resource, "blob");
        } else {
          texts.add("[" + uri + "]\n" + resource.path("text").asText());
        }
      }
      default -> texts.add("[A block of the type " + type + " is left out.]");
    }
  }

  private void attach(String name, JsonNode holder, String field) {
    try {
      attachments.add(
          Attachment.of(
              name,
              holder.path("mimeType").asText("application/octet-stream"),
              Base64.getMimeDecoder().decode(holder.path(field).asText())));
    } catch (IllegalArgumentException e) {
      texts.add("[" + name + " is left out: " + e.getMessage() + "]");
    }
  }
}
