package dev.simmer.host.internal.output.spooling;

import com.google.errorprone.annotations.concurrent.GuardedBy;

/**
 * One stream of a job's log. Its first and its latest bytes are kept in memory, so that a result
 * has a head and a tail whatever happens to the disk. A stream that outgrows the memory goes to the
 * spool, in writes that are gathered into blocks.
 */
public final class StreamLog implements ByteSink, ByteSource {
  /** Half of what is kept of the end, as a result gives its head half the room of its tail. */
  public static final int HEAD_BYTES = RecentBytes.CAPACITY / 2;

  private static final byte[] NO_HEAD = {};

  private final Stream stream;
  private final Spool spool;
  private final ByteSink toSpool = this::writeToSpool;

  @GuardedBy("this")
  private RecentBytes recent;

  /** The stream's first bytes. Empty for as long as {@code recent} still holds them. */
  @GuardedBy("this")
  private byte[] head = NO_HEAD;

  /** Everything before this offset has been offered to the spool. */
  @GuardedBy("this")
  private long spooled;

  public StreamLog(Stream stream, Spool spool) {
    this.stream = stream;
    this.spool = spool;
    this.spooled = spool.end(stream);
    this.recent = new RecentBytes(spooled);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    if (recent.start() == 0 && recent.end() + length > RecentBytes.CAPACITY) {
      head = new byte[HEAD_BYTES];
      int held = recent.read(0, head, 0, HEAD_BYTES);
      System.arraycopy(bytes, offset, head, held, HEAD_BYTES - held);
    }
    if (recent.end() - spooled + length > RecentBytes.CAPACITY) {
      flush();
      if (length >= RecentBytes.CAPACITY) {
        writeToSpool(bytes, offset, length);
      }
    }
    recent.add(bytes, offset, length);
  }

  public synchronized void flush() {
    recent.copyTo(toSpool, spooled);
  }

  public synchronized void forget() {
    head = NO_HEAD;
    spooled = recent.end();
    recent = new RecentBytes(spooled);
  }

  @Override
  public synchronized long size() {
    return recent.end();
  }

  @Override
  public synchronized long read(long position, byte[] into, int offset, int length) {
    if (position >= recent.start()) {
      return recent.read(position, into, offset, length);
    }
    if (position < head.length) {
      int count = (int) Math.min(length, head.length - position);
      System.arraycopy(head, (int) position, into, offset, count);
      return count;
    }
    long count = spool.read(stream, position, into, offset, length);
    return Math.max(count, position - recent.start());
  }

  @Override
  public synchronized long lost(long from, long to) {
    long start = Math.max(from, head.length);
    long end = Math.min(to, recent.start());
    return end <= start ? 0 : end - start - spool.stored(stream, start, end);
  }

  @Override
  public String causeOfLoss() {
    return spool.causeOfLoss();
  }

  private synchronized void writeToSpool(byte[] bytes, int offset, int length) {
    spool.write(stream, spooled, bytes, offset, length);
    spooled += length;
  }
}
