package dev.simmer.host.internal.output.spooling;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files of one stream, in order, with gaps where bytes are lost. Guarded by its spool's lock.
 */
final class Segments {
  private final Stream stream;
  private final List<Segment> segments = new ArrayList<>();
  private @Nullable OutputStream writer;

  /** The segment being written, which is the last one. */
  private @Nullable Segment open;

  private long bytes;

  Segments(Stream stream) {
    this.stream = stream;
  }

  void load(List<Path> files) {
    for (Path file : files) {
      long length = file.toFile().length();
      LogFiles.startOf(file, stream)
          .ifPresent(start -> segments.add(new Segment(file, start, length)));
    }
    segments.sort(Comparator.comparingLong(segment -> segment.start));
    bytes = stored(0, Long.MAX_VALUE);
  }

  long bytes() {
    return bytes;
  }

  long end() {
    return segments.isEmpty() ? 0 : segments.get(segments.size() - 1).end;
  }

  boolean continuesAt(long position) {
    return open != null && open.end == position;
  }

  void begin(Path log, long position, LogFiles.Opener opener) throws IOException {
    seal();
    Path file = LogFiles.segment(log, stream, position);
    writer = opener.create(file);
    open = new Segment(file, position, 0);
    segments.add(open);
  }

  void write(byte[] data, int offset, int length) throws IOException {
    if (open == null) {
      throw new IllegalStateException("no segment has been begun");
    }
    if (writer == null) {
      if (!open.file.toFile().exists()) {
        throw new IOException("it was deleted");
      }
      writer = new FileOutputStream(open.file.toFile(), true);
    }
    writer.write(data, offset, length);
    open.end += length;
    bytes += length;
  }

  /** Ends the open segment, so that the next write needs a new one. */
  void seal() {
    closeWriter();
    if (open != null && open.end == open.start) {
      remove(open);
    }
    open = null;
  }

  void closeWriter() {
    try {
      if (writer != null) {
        writer.close();
      }
    } catch (IOException e) {
      // Nothing is buffered. If the file is short all the same, a read reports the loss.
    } finally {
      writer = null;
    }
  }

  /** As {@link ByteSource#read}. Past the last segment, it reports everything further as lost. */
  long read(long position, byte[] into, int offset, int length) {
    for (Segment segment : segments) {
      if (position < segment.start) {
        return position - segment.start;
      }
      if (position < segment.end) {
        int count = (int) Math.min(length, segment.end - position);
        try (RandomAccessFile file = new RandomAccessFile(segment.file.toFile(), "r")) {
          file.seek(position - segment.start);
          file.readFully(into, offset, count);
          return count;
        } catch (IOException e) {
          return position - nextReadable(segment.end);
        }
      }
    }
    return -Long.MAX_VALUE;
  }

  /**
   * Skips all the files that another process has deleted, so that they are reported as one loss.
   */
  private long nextReadable(long position) {
    return segments.stream()
        .filter(segment -> segment.start >= position && segment.file.toFile().exists())
        .mapToLong(segment -> segment.start)
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }

  /** How many bytes of a range are on disk. Another process may have deleted the files. */
  long stored(long from, long to) {
    return segments.stream()
        .filter(segment -> segment.file.toFile().exists())
        .mapToLong(
            segment -> Math.max(0, Math.min(to, segment.end) - Math.max(from, segment.start)))
        .sum();
  }

  /** Deletes the oldest segment after the head, unless it is the latest. */
  boolean dropOldest(long headBytes) {
    for (int i = 0; i < segments.size() - 1; i++) {
      if (segments.get(i).start >= headBytes) {
        remove(segments.get(i));
        return true;
      }
    }
    return false;
  }

  void clear() {
    seal();
    segments.clear();
    bytes = 0;
  }

  private void remove(Segment segment) {
    segments.remove(segment);
    bytes -= segment.end - segment.start;
    LogFiles.delete(segment.file);
  }

  private static final class Segment {
    final Path file;
    final long start;
    long end;

    Segment(Path file, long start, long length) {
      this.file = file;
      this.start = start;
      this.end = start + length;
    }
  }
}
