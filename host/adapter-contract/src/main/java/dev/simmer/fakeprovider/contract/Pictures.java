package dev.simmer.fakeprovider.contract;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import javax.imageio.ImageIO;

/** Real images, since the fake provider decodes what it is sent. */
public final class Pictures {
  private Pictures() {}

  /**
   * Returns a black image in a format of {@link ImageIO}'s, such as {@code png} or {@code jpeg}.
   */
  public static byte[] of(String format, int width, int height) {
    var bytes = new ByteArrayOutputStream();
    try {
      ImageIO.write(new BufferedImage(width, height, BufferedImage.TYPE_BYTE_GRAY), format, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
