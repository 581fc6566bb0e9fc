package dev.simmer.host.internal.output.spooling;

import java.util.Arrays;

/** The latest bytes of a stream, in a ring that grows only as far as it is needed. */
public final class RecentBytes {
  public static final int CAPACITY = 32 * 1024;

  private byte[] ring = {};

  /** The offset in the stream of the first byte that was ever added. */
  private long base;

  private long end;

  RecentBytes(long start) {
    base = start;
    end = start;
  }

  long start() {
    return Math.max(base, end - CAPACITY);
  }

  long end() {
    return end;
  }

  void add(byte[] bytes, int offset, int length) {
    long needed = Math.min(CAPACITY, end - base + length);
    if (ring.length < needed) {
      ring = Arrays.copyOf(ring, (int) Math.min(CAPACITY, Math.max(needed, 2L * ring.length)));
    }
    int kept = Math.min(length, CAPACITY);
    end += length;
    int slot = slot(end - kept);
    int first = Math.min(kept, CAPACITY - slot);
    System.arraycopy(bytes, offset + length - kept, ring, slot, first);
    System.arraycopy(bytes, offset + length - kept + first, ring, 0, kept - first);
  }

  /** Copies bytes from {@code position}, which is not before {@link #start}; returns how many. */
  int read(long position, byte[] into, int offset, int length) {
    int count = Math.min(length, contiguous(position));
    System.arraycopy(ring, slot(position), into, offset, count);
    return count;
  }

  /** Writes everything from {@code position} on. */
  void copyTo(ByteSink sink, long position) {
    for (long next = position; next < end; next += contiguous(next)) {
      sink.write(ring, slot(next), contiguous(next));
    }
  }

  private int contiguous(long position) {
    return (int) Math.min(end - position, CAPACITY - slot(position));
  }

  private int slot(long position) {
    return (int) ((position - base) % CAPACITY);
  }
}
