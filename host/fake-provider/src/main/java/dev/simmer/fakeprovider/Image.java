package dev.simmer.fakeprovider;

import static dev.simmer.fakeprovider.WireFormat.typeOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.CacheBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** An image that a request holds inline, with the type that the request claims for it. */
record Image(String mediaType, String base64) {
  static final Set<String> TYPES = Set.of("image/jpeg", "image/png", "image/gif", "image/webp");

  /** A conversation sends each image again and again, and decoding it is slow. */
  private static final Map<String, Optional<Decoded>> DECODED =
      CacheBuilder.newBuilder().maximumSize(1000).<String, Optional<Decoded>>build().asMap();

  /** What the bytes really are. */
  record Decoded(String mediaType, int longestSide) {}

  /** Returns the images in a block or a message of any of the APIs. */
  static List<Image> allIn(JsonNode node) {
    List<Image> images = new ArrayList<>();
    JsonNode source = node.path("source");
    JsonNode link = node.path("image_url");
    String url = (link.isObject() ? link.path("url") : link).asText();
    if (typeOf(node).equals("image") && typeOf(source).equals("base64")) {
      images.add(new Image(source.path("media_type").asText(), source.path("data").asText()));
    } else if (url.startsWith("data:") && url.contains(";base64,")) {
      String type = url.substring("data:".length(), url.indexOf(';'));
      images.add(new Image(type, url.substring(url.indexOf(',') + 1)));
    }
    node.path("content").forEach(inner -> images.addAll(allIn(inner)));
    node.path("output").forEach(inner -> images.addAll(allIn(inner)));
    return images;
  }

  /** Returns nothing unless the bytes are a whole image of one of the {@link #TYPES}. */
  Optional<Decoded> decode() {
    return DECODED.computeIfAbsent(Fingerprints.of(base64), unused -> decodeAfresh());
  }

  private Optional<Decoded> decodeAfresh() {
    try {
      byte[] bytes = Base64.getDecoder().decode(base64);
      boolean webp = bytes.length >= 30 && new String(bytes, 8, 7, ISO_8859_1).equals("WEBPVP8");
      return (webp ? Optional.of(readWebpHeader(bytes)) : read(bytes))
          .filter(image -> TYPES.contains(image.mediaType()));
    } catch (IOException | RuntimeException damaged) {
      return Optional.empty();
    }
  }

  private static Optional<Decoded> read(byte[] bytes) throws IOException {
    var input = new MemoryCacheImageInputStream(new ByteArrayInputStream(bytes));
    Iterator<ImageReader> readers = ImageIO.getImageReaders(input);
    if (!readers.hasNext()) {
      return Optional.empty();
    }
    ImageReader reader = readers.next();
    try {
      reader.setInput(input);
      // Keeping few of the pixels bounds the memory, and still finds a damaged file.
      ImageReadParam sparse = reader.getDefaultReadParam();
      sparse.setSourceSubsampling(64, 64, 0, 0);
      reader.read(0, sparse);
      String type = reader.getOriginatingProvider().getMIMETypes()[0];
      return Optional.of(new Decoded(type, Math.max(reader.getWidth(0), reader.getHeight(0))));
    } finally {
      reader.dispose();
    }
  }

  /** The JDK cannot decode WebP, whose three kinds of header each state the size differently. */
  private static Decoded readWebpHeader(byte[] bytes) {
    ByteBuffer header = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int side =
        switch (bytes[15]) {
          case 'X' -> 1 + Math.max(header.getInt(23) >>> 8, header.getInt(26) >>> 8);
          case 'L' -> 1 + Math.max(header.getInt(21) & 0x3FFF, (header.getInt(21) >> 14) & 0x3FFF);
          default -> Math.max(header.getShort(26) & 0x3FFF, header.getShort(28) & 0x3FFF);
        };
    return new Decoded("image/webp", side);
  }
}
