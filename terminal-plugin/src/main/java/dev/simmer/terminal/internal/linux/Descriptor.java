package dev.simmer.terminal.internal.linux;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * A file descriptor that cannot be used after its close, when the number may already be another
 * file's. Every one is opened close-on-exec.
 */
final class Descriptor implements AutoCloseable {
  private static final int WRITE_RETRY_MILLIS = 100;

  private volatile int number;

  @GuardedBy("this")
  private boolean blocks;

  Descriptor(int number) {
    this.number = number;
  }

  /** The two ends of a pipe or a socket. A pipe flows from {@code sink} to {@code source}. */
  record Pair(Descriptor source, Descriptor sink) {}

  /** Opens a file, which will not block and will not become the JVM's terminal. */
  static Descriptor open(String path, int access) throws IOException {
    int flags = access | LibC.O_NONBLOCK | LibC.O_NOCTTY | LibC.O_CLOEXEC;
    return new Descriptor(LibC.check(LibC.open(LibC.string(path), flags), "open " + path));
  }

  /** Returns a descriptor that becomes ready to read once it is {@linkplain #ring rung}. */
  static Descriptor bell() throws IOException {
    return new Descriptor(LibC.check(LibC.eventfd(0, LibC.O_CLOEXEC), "create an eventfd"));
  }

  static Pair pipe() throws IOException {
    int[] ends = new int[2];
    LibC.check(LibC.pipe2(ends, LibC.O_CLOEXEC), "open a pipe");
    return new Pair(new Descriptor(ends[0]), new Descriptor(ends[1]));
  }

  static Pair socket() throws IOException {
    int[] ends = new int[2];
    int type = LibC.SOCK_STREAM | LibC.O_CLOEXEC;
    LibC.check(LibC.socketpair(LibC.AF_UNIX, type, 0, ends), "open a socket");
    return new Pair(new Descriptor(ends[0]), new Descriptor(ends[1]));
  }

  /** Returns a file that exists only in memory, and so needs no room on a disk and no removal. */
  static Descriptor memoryFile(String name) throws IOException {
    int fd = LibC.memfd_create(LibC.string(name), LibC.MFD_CLOEXEC);
    return new Descriptor(LibC.check(fd, "create a file in memory"));
  }

  /** Returns the number, or -1 once closed. Only the thread that closes it may rely on this. */
  int number() {
    return number;
  }

  /** Makes a call that does not block. Once closed, the call gets -1 and fails harmlessly. */
  synchronized int call(IntUnaryOperator call) {
    return call.applyAsInt(number);
  }

  Descriptor nonBlocking() {
    call(fd -> LibC.fcntl(fd, LibC.F_SETFL, LibC.O_NONBLOCK));
    return this;
  }

  /**
   * Makes the file block, for the sake of a program that shares it. This class then writes only
   * when there is room, and a terminal that has any room takes 1,000 bytes without blocking.
   */
  synchronized Descriptor blocking() {
    LibC.fcntl(number, LibC.F_SETFL, 0);
    blocks = true;
    return this;
  }

  /** Returns whether the descriptor is ready for {@code event}, or at its end, within the time. */
  boolean isReady(short event, int millis) {
    return LibC.poll(new int[] {number, event}, 1, millis) > 0;
  }

  void ring() {
    call(fd -> (int) LibC.write(fd, new byte[] {1, 0, 0, 0, 0, 0, 0, 0}, Long.BYTES));
  }

  /** Takes the file's lock until the close, unless another opening of the file has it. */
  boolean tryLock() {
    return call(fd -> LibC.flock(fd, LibC.LOCK_EX | LibC.LOCK_NB)) == 0;
  }

  /** Writes some of the bytes, waiting until there is room or this is closed. */
  int write(byte[] bytes, int offset, int length) throws IOException {
    byte[] piece = Arrays.copyOfRange(bytes, offset, offset + length);
    while (true) {
      synchronized (this) {
        if (!blocks || number < 0 || isReady(LibC.POLLOUT, 0)) {
          int written = (int) LibC.write(number, piece, piece.length);
          if (written >= 0 || !LibC.mayRetry()) {
            return LibC.check(written, "write to the command");
          }
        }
      }
      // This waits outside the lock, so that a close need not wait. Polling a reused number is
      // harmless.
      isReady(LibC.POLLOUT, WRITE_RETRY_MILLIS);
    }
  }

  void writeAll(byte[] bytes) throws IOException {
    int done = 0;
    while (done < bytes.length) {
      done += write(bytes, done, bytes.length - done);
    }
  }

  @Override
  public synchronized void close() {
    if (number >= 0) {
      LibC.close(number);
      number = -1;
    }
  }
}
