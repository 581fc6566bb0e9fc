package dev.simmer.host.internal.output.spooling;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The part of a job's log that is on disk: the head of each stream and its latest output, within
 * the job's cap. No method throws when the disk fails. The bytes are left out, and the cause is
 * kept for reads to report.
 *
 * <p>Other jobs' threads delete from a spool to make room. So that this cannot deadlock, no thread
 * asks the quota for room while it holds a spool's lock.
 */
public final class Spool {
  private static final long MAX_HEAD_BYTES = 1 << 20;
  private static final int SEGMENTS_PER_CAP = 16;
  private static final int MIN_SEGMENT_BYTES = 256;
  private static final String NO_ROOM = "the limit for all logs was reached";

  private final SpoolDirectory directory;
  private final Quota quota;
  private final String name;
  private final long cap;
  private final long headBytes;
  private final long segmentBytes;

  @GuardedBy("this")
  private final Segments out = new Segments(Stream.OUT);

  @GuardedBy("this")
  private final Segments err = new Segments(Stream.ERR);

  @GuardedBy("this")
  private @Nullable Path location;

  @GuardedBy("this")
  private boolean onDisk;

  @GuardedBy("this")
  private boolean finished;

  @GuardedBy("this")
  private boolean discarded;

  @GuardedBy("this")
  private long counted;

  @GuardedBy("this")
  private @Nullable String cause;

  Spool(SpoolDirectory directory, String name, long cap) {
    this.directory = directory;
    this.quota = directory.quota();
    this.name = name;
    this.cap = cap;
    this.headBytes = Math.min(MAX_HEAD_BYTES, cap / 4);
    this.segmentBytes = Math.max(MIN_SEGMENT_BYTES, cap / SEGMENTS_PER_CAP);
  }

  /** Takes over the files that some process left. */
  synchronized void load(Path log) {
    List<Path> files = LogFiles.list(log);
    out.load(files);
    err.load(files);
    location = log;
    counted = bytes();
    cause = "the log was full, or was removed";
  }

  void write(Stream stream, long position, byte[] data, int offset, int length) {
    store(stream, position, data, offset, length);
    quota.enforce();
  }

  private synchronized void store(
      Stream stream, long position, byte[] data, int offset, int length) {
    Segments segments = segments(stream);
    try {
      for (int done = 0; done < length && !discarded; ) {
        long at = position + done;
        long intoSegment = at < headBytes ? at : (at - headBytes) % segmentBytes;
        long room = (at < headBytes ? headBytes : segmentBytes) - intoSegment;
        int count = (int) Math.min(length - done, room);
        if (intoSegment == 0 || !segments.continuesAt(at)) {
          segments.begin(createLocation(), at, directory.opener());
        }
        while (bytes() + count > cap && dropOldest()) {
          cause = Objects.requireNonNullElse(cause, "the job's log reached its limit");
        }
        segments.write(data, offset + done, count);
        done += count;
      }
    } catch (IOException e) {
      segments.seal();
      cause = "the log could not be written (" + reason(e) + ")";
    }
    if (finished) {
      segments.closeWriter();
    }
    recount();
  }

  /** The log's directory, which then exists; nothing if it cannot be made. */
  public synchronized Optional<Path> persist() {
    try {
      return discarded ? Optional.empty() : Optional.of(createLocation());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Stops counting another log, and returns what deletes it. */
  public Runnable supersede(Path earlier) {
    quota.spools().forEach(own -> own.uncountIfAt(earlier));
    quota.ignore(earlier);
    return () -> {
      LogFiles.deleteLog(earlier);
      quota.heed(earlier);
    };
  }

  private synchronized void uncountIfAt(Path log) {
    if (log.equals(location)) {
      out.seal();
      err.seal();
      discarded = true;
      quota.forget(this);
      recount();
    }
  }

  synchronized long read(Stream stream, long position, byte[] into, int offset, int length) {
    return segments(stream).read(position, into, offset, length);
  }

  synchronized long stored(Stream stream, long from, long to) {
    return segments(stream).stored(from, to);
  }

  synchronized long end(Stream stream) {
    return segments(stream).end();
  }

  synchronized long bytes() {
    return out.bytes() + err.bytes();
  }

  synchronized String causeOfLoss() {
    return Objects.requireNonNullElse(cause, "the log was removed");
  }

  public synchronized void finish() {
    out.closeWriter();
    err.closeWriter();
    if (!finished) {
      finished = true;
      announce();
    }
  }

  /** Deletes a segment from the middle of a running job's log, or else all of its files. */
  synchronized void shrink() {
    if (dropOldest()) {
      cause = NO_ROOM;
      recount();
    } else {
      evict();
    }
  }

  /** Deletes the files. Later output is stored again, in the same place. */
  synchronized void evict() {
    out.clear();
    err.clear();
    if (location != null) {
      LogFiles.deleteLog(location);
    }
    onDisk = false;
    cause = NO_ROOM;
    quota.forget(this);
    recount();
  }

  public synchronized void discard() {
    evict();
    discarded = true;
    cause = "the log was removed";
  }

  @GuardedBy("this")
  private Segments segments(Stream stream) {
    return stream == Stream.OUT ? out : err;
  }

  /**
   * Deletes from the larger stream first, so a flood on one does not push out the other's lines.
   */
  @GuardedBy("this")
  private boolean dropOldest() {
    Segments larger = out.bytes() >= err.bytes() ? out : err;
    return larger.dropOldest(headBytes) || out.dropOldest(headBytes) || err.dropOldest(headBytes);
  }

  @GuardedBy("this")
  private Path createLocation() throws IOException {
    if (location != null && onDisk && Files.isDirectory(location)) {
      return location;
    }
    Path created = directory.createLog(name, this);
    location = created;
    onDisk = true;
    announce();
    return created;
  }

  /** Tells this process and others that the log may now be deleted to make room. */
  @GuardedBy("this")
  private void announce() {
    if (finished && onDisk && location != null) {
      quota.finished(this);
      try {
        LogFiles.create(location.resolve(LogFiles.FINISHED)).close();
      } catch (IOException e) {
        // Without the file, other processes treat the log as finished once this one has ended.
      }
    }
  }

  @GuardedBy("this")
  private void recount() {
    long now = discarded ? 0 : bytes();
    quota.add(now - counted);
    counted = now;
  }

  private static String reason(IOException e) {
    String reason = e instanceof FileSystemException named ? named.getReason() : e.getMessage();
    return Objects.requireNonNullElse(reason, e.getClass().getSimpleName());
  }
}
