package dev.simmer.mcp.internal.transport;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Shows one line at a time as a stream of its own, so that no line need fit in memory. */
final class LineInput extends InputStream {
  private final InputStream in;
  private final byte[] buffer = new byte[16 * 1024];
  private int position;
  private int limit;
  private boolean lineEnded = true;

  LineInput(InputStream in) {
    this.in = in;
  }

  /** Skips what is left of this line, and returns whether there is another. */
  boolean nextLine() throws IOException {
    if (!lineEnded) {
      transferTo(OutputStream.nullOutputStream());
    }
    lineEnded = !fill();
    return !lineEnded;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    if (lineEnded || !fill() || buffer[position] == '\n') {
      if (!lineEnded && position < limit) {
        position++;
      }
      lineEnded = true;
      return -1;
    }
    int count = 0;
    while (count < length && position < limit && buffer[position] != '\n') {
      target[offset + count++] = buffer[position++];
    }
    return count;
  }

  private boolean fill() throws IOException {
    if (position == limit) {
      position = 0;
      limit = in.read(buffer);
    }
    return limit > 0;
  }
}
