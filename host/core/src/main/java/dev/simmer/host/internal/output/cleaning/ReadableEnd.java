package dev.simmer.host.internal.output.cleaning;

import dev.simmer.host.internal.output.spooling.ByteSource;

/** Finds how much of a growing stream can be cleaned now without splitting anything. */
public final class ReadableEnd {
  private static final int LOOK_BACK = 4096;

  private ReadableEnd() {}

  /** The end of the stream, short of an incomplete character or escape sequence, or a last CR. */
  public static long of(ByteSource source, long from, boolean ended) {
    long size = source.size();
    if (ended || from >= size) {
      return Math.max(from, size);
    }
    long end = Cleaner.skim(source, Math.max(from, size - LOOK_BACK), size, 0).settle();
    byte[] last = new byte[1];
    return end > from && source.read(end - 1, last, 0, 1) > 0 && last[0] == '\r' ? end - 1 : end;
  }
}
