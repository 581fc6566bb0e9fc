package dev.simmer.host.internal.output;

import dev.simmer.host.internal.output.spooling.ByteSource;

/** A stream of any length that repeats a few bytes, and counts how many are read. */
final class RepeatingSource implements ByteSource {
  private final byte[] unit;
  private final long size;
  long bytesRead;

  /** The thread that reads the byte at this offset is interrupted. */
  long interruptAt = -1;

  RepeatingSource(byte[] unit, long size) {
    this.unit = unit;
    this.size = size;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public long read(long position, byte[] into, int offset, int length) {
    for (int i = 0; i < length; i++) {
      into[offset + i] = unit[(int) ((position + i) % unit.length)];
    }
    if (position <= interruptAt && interruptAt < position + length) {
      Thread.currentThread().interrupt();
    }
    bytesRead += length;
    return length;
  }

  @Override
  public long lost(long from, long to) {
    return 0;
  }

  @Override
  public String causeOfLoss() {
    throw new AssertionError("nothing is lost");
  }
}
