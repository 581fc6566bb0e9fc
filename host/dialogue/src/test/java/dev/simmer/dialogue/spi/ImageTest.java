package dev.simmer.dialogue.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.sdk.Attachment;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageTest {
  @ParameterizedTest
  @CsvSource({"png, 8000, image/png", "jpeg, 9, image/jpeg", "gif, 9, image/gif"})
  void anImageGoesUnderItsRealType(String format, int height, String type) throws IOException {
    assertThat(stored(format, height)).extracting(Image::mediaType).containsExactly(type);
  }

  @ParameterizedTest
  @CsvSource({"png, 8001", "jpeg, 8001", "gif, 8001", "bmp, 9"})
  void oneThatProvidersRefuseIsNotKept(String format, int height) throws IOException {
    assertThat(stored(format, height)).isEmpty();
  }

  /** Each header is that of 300 by 9,000 pixels: lossy, lossless and extended. */
  @ParameterizedTest
  @CsvSource({
    "56503820 00000000 000000 9d012a 2c01 2823",
    "5650384c 00000000 2f 2bc1c908 0000000000",
    "56503858 0a000000 00000000 2b0100 272300"
  })
  void aWebpsSizeIsRead(String chunk) {
    byte[] file = HexFormat.of().parseHex("524946460000000057454250" + chunk.replace(" ", ""));

    assertThat(ImageHeader.of(Base64.getEncoder().encodeToString(file)))
        .contains(new ImageHeader("image/webp", 300, 9000));
  }

  @Test
  void aRequestHasOnlyTheLatestTwenty() throws IOException {
    List<Image> eight = Collections.nCopies(8, stored("png", 1).get(0));
    List<Entry<String>> news = Collections.nCopies(4, Entry.news("News.", eight, "news"));

    assertThat(Repairs.withAcceptableImages(news, Provider.OPEN_AI))
        .map(entry -> entry.images().size())
        .containsExactly(0, 4, 8, 8);
  }

  private static List<Image> stored(String format, int height) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(1, height, BufferedImage.TYPE_INT_RGB), format, file);
    return Image.stored(
        Image.toStore(List.of(Attachment.of("shot.png", "image/png", file.toByteArray()))));
  }
}
