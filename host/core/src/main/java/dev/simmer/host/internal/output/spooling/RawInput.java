package dev.simmer.host.internal.output.spooling;

import java.io.InputStream;
import java.util.Objects;

/**
 * Reads the bytes that a stream had when this was made, skipping lost ones. It needs no closing.
 */
public final class RawInput extends InputStream {
  private final ByteSource source;
  private final long end;
  private long position;

  public RawInput(ByteSource source, long from) {
    this.source = source;
    this.end = source.size();
    this.position = Math.max(0, from);
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, into.length);
    if (length == 0) {
      return 0;
    }
    while (position < end) {
      long count = source.read(position, into, offset, (int) Math.min(length, end - position));
      position += Math.abs(count);
      if (count > 0) {
        return (int) count;
      }
    }
    return -1;
  }
}
