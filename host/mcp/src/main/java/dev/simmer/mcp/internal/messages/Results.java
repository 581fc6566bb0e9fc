package dev.simmer.mcp.internal.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.host.EventBatch;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.Event;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.ToolResult;
import io.modelcontextprotocol.modern.McpSchema.AudioContent;
import io.modelcontextprotocol.modern.McpSchema.BlobResourceContents;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.McpSchema.Content;
import io.modelcontextprotocol.modern.McpSchema.EmbeddedResource;
import io.modelcontextprotocol.modern.McpSchema.ImageContent;
import io.modelcontextprotocol.modern.McpSchema.ResourceContents;
import io.modelcontextprotocol.modern.McpSchema.TextContent;
import io.modelcontextprotocol.modern.McpSchema.TextResourceContents;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Builds a tool's result in MCP's form. It has no {@code structuredContent}, since some clients
 * would show the model that in place of the text.
 */
public final class Results {
  public static final String DETAILS = "dev.simmer/details";

  private static final String EVENTS = "dev.simmer/events";

  /**
   * What providers accept as an image. Another kind, such as SVG, would fail the model's request.
   */
  private static final Set<String> IMAGES =
      Set.of("image/png", "image/jpeg", "image/gif", "image/webp");

  private record RidingEvent(String type, Map<String, Object> payload) {
    RidingEvent(Event event) {
      this(event.type(), event.payload());
    }
  }

  private final CallToolResult.Builder builder = CallToolResult.builder();
  private final Map<String, Object> meta = new LinkedHashMap<>();

  public Results(ToolResult result) {
    builder.isError(result.isError());
    meta.put(DETAILS, result.details());
    addText(result.text());
    attach(result.attachments());
  }

  public Results addText(String text) {
    builder.addContent(TextContent.builder(text).build());
    return this;
  }

  /** Adds any events that the model has not seen, so that they need no wake of their own. */
  public Results addUnseenEvents(Session session, Receipts receipts) {
    session.takeEvents(Duration.ZERO).ifPresent(batch -> add(batch, receipts));
    return this;
  }

  public CallToolResult build() {
    return builder.meta(meta).build();
  }

  private void add(EventBatch batch, Receipts receipts) {
    receipts.add(batch);
    meta.put(EVENTS, batch.events().stream().map(RidingEvent::new).toList());
    addText(batch.message());
    batch.events().forEach(event -> attach(event.attachments()));
  }

  private void attach(List<Attachment> attachments) {
    attachments.forEach(attachment -> builder.addContent(content(attachment)));
  }

  private static Content content(Attachment file) {
    if (IMAGES.contains(file.mediaType())) {
      return ImageContent.builder(base64(file), file.mediaType()).build();
    } else if (file.mediaType().startsWith("audio/")) {
      return AudioContent.builder(base64(file), file.mediaType()).build();
    }
    String uri = "attachment:///" + URLEncoder.encode(file.name(), UTF_8).replace("+", "%20");
    ResourceContents contents =
        file.mediaType().startsWith("text/")
            ? new TextResourceContents(uri, file.mediaType(), new String(file.bytes(), UTF_8), null)
            : new BlobResourceContents(uri, file.mediaType(), base64(file), null);
    return EmbeddedResource.builder(contents).build();
  }

  private static String base64(Attachment file) {
    return Base64.getEncoder().encodeToString(file.bytes());
  }
}
