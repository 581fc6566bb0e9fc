package dev.simmer.dialogue.spi;

import dev.simmer.sdk.Attachment;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An image of a result or of news. A memory holds images beside a message's content, where clients
 * ignore them, and they become content only in a request that can take them.
 *
 * @since 0.3.0
 */
public record Image(String mediaType, String base64) {
  /** This is 5 MB in Base64, which is Anthropic's lowest limit for one image. */
  private static final int MAX_BYTES = 3_750_000;

  /** Anthropic refuses an image with a longer side. */
  private static final int MAX_PIXELS = 8_000;

  /**
   * Returns those of the attachments that providers take, as a list of maps of strings, which
   * survives a memory that is stored as JSON.
   */
  public static List<Map<String, String>> toStore(List<Attachment> attachments) {
    return attachments.stream()
        .filter(each -> each.isImage() && each.size() <= MAX_BYTES)
        .map(each -> new Image(each.mediaType(), Base64.getEncoder().encodeToString(each.bytes())))
        .flatMap(image -> image.acceptable().stream())
        .map(Image::toMap)
        .toList();
  }

  /** Returns the images in a value that {@link #toStore} made, or none for any other value. */
  public static List<Image> stored(@Nullable Object value) {
    return value instanceof List<?> images
        ? images.stream()
            .map(image -> (Map<?, ?>) image)
            .map(map -> new Image(String.valueOf(map.get("type")), String.valueOf(map.get("data"))))
            .toList()
        : List.of();
  }

  /** Returns this image as one element of the value that {@link #stored} reads. */
  public Map<String, String> toMap() {
    return Map.of("type", mediaType, "data", base64);
  }

  /** Returns this image under the type that it really has, unless providers would refuse it. */
  Optional<Image> acceptable() {
    return ImageHeader.of(base64)
        .filter(header -> Math.min(header.width(), header.height()) > 0)
        .filter(header -> Math.max(header.width(), header.height()) <= MAX_PIXELS)
        .map(header -> new Image(header.mediaType(), base64));
  }

  @Override
  public String toString() {
    return mediaType;
  }
}
