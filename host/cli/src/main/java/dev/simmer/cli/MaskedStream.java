package dev.simmer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.host.config.LogMasking;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * Standard error as plugins and libraries see it. Clients save it as a log, so it shows no secret.
 */
final class MaskedStream extends PrintStream {
  MaskedStream(PrintStream target) {
    super(target, true, UTF_8);
  }

  /** A long text reaches {@link #write} in pieces, one of which could end inside a secret. */
  @Override
  public void print(@Nullable String text) {
    super.print(LogMasking.mask(String.valueOf(text)));
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    String text = new String(bytes, offset, length, UTF_8);
    String masked = LogMasking.mask(text);
    if (masked.equals(text)) {
      super.write(bytes, offset, length);
    } else {
      byte[] replaced = masked.getBytes(UTF_8);
      super.write(replaced, 0, replaced.length);
    }
  }
}
