package dev.simmer.dialogue.spi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.Iterator;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** What an image's own bytes say of it, in the four formats that Anthropic and OpenAI take. */
record ImageHeader(String mediaType, int width, int height) {
  private static final Set<String> READ_BY_THE_JDK = Set.of("png", "jpeg", "gif");
  private static final int WEBP_HEADER_BYTES = 30;
  private static final int FOURTEEN_BITS = 0x3FFF;
  private static final int THREE_BYTES = 0xFFFFFF;

  /** Decodes no more than the header. */
  static Optional<ImageHeader> of(String base64) {
    InputStream bytes =
        Base64.getDecoder().wrap(new ByteArrayInputStream(base64.getBytes(ISO_8859_1)));
    try (ImageInputStream image = new MemoryCacheImageInputStream(bytes)) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(image);
      return readers.hasNext() ? read(readers.next(), image) : readWebp(image);
    } catch (IOException | RuntimeException notAnImage) {
      return Optional.empty();
    }
  }

  private static Optional<ImageHeader> read(ImageReader reader, ImageInputStream image)
      throws IOException {
    try {
      String format = reader.getFormatName().toLowerCase(Locale.ROOT);
      if (!READ_BY_THE_JDK.contains(format)) {
        return readWebp(image);
      }
      reader.setInput(image, /* seekForwardOnly= */ true, /* ignoreMetadata= */ true);
      return Optional.of(
          new ImageHeader("image/" + format, reader.getWidth(0), reader.getHeight(0)));
    } finally {
      reader.dispose();
    }
  }

  /** The offsets are those of RFC 9649, for a lossy, a lossless and an extended file. */
  private static Optional<ImageHeader> readWebp(ImageInputStream image) throws IOException {
    byte[] start = new byte[WEBP_HEADER_BYTES];
    image.readFully(start);
    String tags = new String(start, 0, 4, ISO_8859_1) + new String(start, 8, 8, ISO_8859_1);
    ByteBuffer at = ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN);
    return switch (tags) {
      case "RIFFWEBPVP8 " -> webp(at.getShort(26) & FOURTEEN_BITS, at.getShort(28) & FOURTEEN_BITS);
      case "RIFFWEBPVP8L" ->
          webp((at.getInt(21) & FOURTEEN_BITS) + 1, ((at.getInt(21) >> 14) & FOURTEEN_BITS) + 1);
      case "RIFFWEBPVP8X" -> webp((at.getInt(24) & THREE_BYTES) + 1, (at.getInt(26) >>> 8) + 1);
      default -> Optional.empty();
    };
  }

  private static Optional<ImageHeader> webp(int width, int height) {
    return Optional.of(new ImageHeader("image/webp", width, height));
  }
}
