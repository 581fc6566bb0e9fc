package dev.simmer.host.internal.output.spooling;

/**
 * Reads one stream by offset. Some of its bytes may be lost, to a limit or a full disk.
 * Thread-safe.
 */
public interface ByteSource {
  long size();

  /**
   * Reads from {@code position}, which is below {@link #size}.
   *
   * @return how many bytes were read, or minus the number that are lost from there on; never 0
   */
  long read(long position, byte[] into, int offset, int length);

  /** How many of the bytes in a range are lost. */
  long lost(long from, long to);

  /** Why bytes were lost, in a few words for a model. */
  String causeOfLoss();
}
