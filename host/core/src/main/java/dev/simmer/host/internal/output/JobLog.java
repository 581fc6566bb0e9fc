package dev.simmer.host.internal.output;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.internal.output.cleaning.ReadableEnd;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.masking.StreamMasker;
import dev.simmer.host.internal.output.spooling.RawInput;
import dev.simmer.host.internal.output.spooling.RecentBytes;
import dev.simmer.host.internal.output.spooling.Spool;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.host.internal.output.spooling.StreamLog;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A job's stdout and stderr, with secrets masked, in memory that does not grow with the output. A
 * small log touches no file. A large one goes to disk, where limits may delete parts of it; a read
 * says what was lost. The start and the end of each stream are never lost, as they stay in memory.
 *
 * <p>Each read takes {@code ended}, which says whether the output is complete. While it is not, a
 * read stops short of an incomplete character or escape sequence.
 *
 * <p>A read with a filter can take long. It stops early when its view is out of time, and throws
 * {@link CancellationException} if its thread is interrupted. A read without one does a bounded
 * amount of work and ignores an interrupt, so the thread of a job that was stopped can still build
 * the job's result.
 *
 * <p>Thread-safe. A slow read holds up no other read, and a write only while it fetches one block.
 */
public final class JobLog {
  private final Spool spool;
  private volatile Secrets secrets;
  private final @Nullable Path restoredFrom;
  private final StreamLog out;
  private final StreamLog err;

  private final Object writeLock = new Object();

  @GuardedBy("writeLock")
  private StreamMasker outMasker;

  @GuardedBy("writeLock")
  private StreamMasker errMasker;

  @GuardedBy("writeLock")
  private boolean persistent;

  @GuardedBy("writeLock")
  private boolean discarded;

  private final SearchHistory searches = new SearchHistory();
  private final AtomicReference<Cursor> cursor = new AtomicReference<>(Cursor.START);

  @GuardedBy("itself")
  private final List<Runnable> subscribed = new ArrayList<>();

  /** A copy of {@code subscribed}, so that an append can call the listeners without a lock. */
  private volatile List<Runnable> listeners = List.of();

  private JobLog(Spool spool, Secrets secrets, @Nullable Path restoredFrom) {
    this.spool = spool;
    this.secrets = secrets;
    this.restoredFrom = restoredFrom;
    this.out = new StreamLog(Stream.OUT, spool);
    this.err = new StreamLog(Stream.ERR, spool);
    this.outMasker = new StreamMasker(secrets, out);
    this.errMasker = new StreamMasker(secrets, err);
  }

  static JobLog writable(Spool spool, Secrets secrets) {
    return new JobLog(spool, secrets, null);
  }

  static JobLog restored(Spool spool, Path location) {
    return new JobLog(spool, Secrets.of(List.of()), location);
  }

  /** Masks one more value from now on, such as a token that the job has just been given. */
  public void alsoMask(String value) {
    synchronized (writeLock) {
      outMasker.flush();
      errMasker.flush();
      secrets = secrets.and(value);
      outMasker = new StreamMasker(secrets, out);
      errMasker = new StreamMasker(secrets, err);
    }
  }

  /** Masks a text that is shown with the output, but is not in the log. */
  public String mask(String text) {
    return secrets.mask(text);
  }

  /** Adds output. If the disk is full or fails, this does not throw; a read reports the loss. */
  public void append(Stream stream, byte[] bytes, int offset, int length) {
    synchronized (writeLock) {
      if (length == 0 || discarded || restoredFrom != null) {
        return;
      }
      (stream == Stream.OUT ? outMasker : errMasker).write(bytes, offset, length);
      if (persistent) {
        log(stream).flush();
      }
    }
    notifyListeners();
  }

  /**
   * Writes the log to disk so that it survives the host, and writes each later append at once.
   *
   * @return where {@link LogDirectory#restore} finds it; nothing if the disk cannot take it
   */
  public Optional<Path> persist() {
    if (restoredFrom != null) {
      return Optional.of(restoredFrom);
    }
    synchronized (writeLock) {
      persistent = true;
      out.flush();
      err.flush();
      return spool.persist();
    }
  }

  /**
   * Marks the job's end: stores the bytes that were held back for masking, closes the files, and
   * allows them to be deleted to make room for other logs. Appends may still follow, and so may
   * another {@code finish}.
   */
  public void finish() {
    boolean grew;
    synchronized (writeLock) {
      if (discarded) {
        return;
      }
      long before = size();
      outMasker.flush();
      errMasker.flush();
      grew = size() > before;
      for (StreamLog log : List.of(out, err)) {
        // A large stream goes to disk whole, so that the job's limit counts its last bytes too.
        if (persistent || log.size() > RecentBytes.CAPACITY) {
          log.flush();
        }
      }
      spool.finish();
    }
    if (grew) {
      notifyListeners();
    }
  }

  /**
   * Prepares for a copy of the log at {@code earlier}, which stops counting toward the limit for
   * all logs so that the copy evicts no other.
   *
   * @return what deletes the earlier log
   */
  public Runnable supersede(Path earlier) {
    return spool.supersede(earlier);
  }

  /** Deletes the output. Later appends are ignored, and a read reports the loss. */
  public void discard() {
    synchronized (writeLock) {
      discarded = true;
      spool.discard();
      out.forget();
      err.forget();
    }
  }

  /** How many bytes have been appended to both streams, including any that are lost. */
  public long size() {
    return out.size() + err.size();
  }

  /** How many bytes have been appended to a stream, which is also the offset of its next byte. */
  public long size(Stream stream) {
    return log(stream).size();
  }

  /** The masked but uncleaned bytes from {@code offset} to the present end, skipping lost ones. */
  public InputStream raw(Stream stream, long offset) {
    return new RawInput(log(stream), offset);
  }

  /**
   * Calls {@code listener} after each append, on the writer's thread and under no lock of the log.
   * It must be quick and must not throw.
   *
   * @return what removes the listener
   */
  public Runnable onAppend(Runnable listener) {
    synchronized (subscribed) {
      subscribed.add(listener);
      listeners = List.copyOf(subscribed);
    }
    return () -> {
      synchronized (subscribed) {
        subscribed.remove(listener);
        listeners = List.copyOf(subscribed);
      }
    };
  }

  /**
   * Reads the output after the cursor, and moves the cursor past it. Output that is too long keeps
   * its head and tail. A read that throws leaves the cursor where it was.
   */
  public Excerpt readNew(View view, boolean ended) {
    return readPast(cursor, view, ended);
  }

  /** Reads as {@link #readNew} does, for a reader that has a cursor of its own. */
  public Excerpt readPast(AtomicReference<Cursor> position, View view, boolean ended) {
    while (true) {
      Cursor from = requireNonNull(position.get());
      Cursor end = readableEnd(from, ended);
      Passage outPart = Passage.whole(out, secrets, view, from.out(), end.out());
      Passage errPart = Passage.whole(err, secrets, view, from.err(), end.err());
      Excerpt excerpt = Excerpts.headAndTail(outPart, errPart, view.maxChars());
      Cursor to = new Cursor(outPart.end(), errPart.end());
      if (to.equals(from)) {
        return excerpt;
      }
      if (position.compareAndSet(from, to)) {
        return excerpt.withConsumedFrom(from);
      }
      // Another thread moved the cursor meanwhile, so this excerpt could repeat or skip output.
    }
  }

  /** Reads what {@link #readNew} would, and leaves the cursor alone. */
  public Excerpt peekNew(View view, boolean ended) {
    Cursor from = currentCursor();
    return read(from, readableEnd(from, ended), view);
  }

  /**
   * Puts the cursor back to where {@link #readNew} began this excerpt, because it never reached its
   * reader. Whatever was read since then is offered again too. Does nothing for an excerpt whose
   * read did not move the cursor.
   */
  public void takeBack(Excerpt excerpt) {
    Cursor from = excerpt.consumedFrom();
    if (from != null) {
      cursor.accumulateAndGet(from, Cursor::earlierOf);
    }
  }

  /** Reads all the output, and leaves the cursor alone. Too much keeps its head and tail. */
  public Excerpt readAll(View view, boolean ended) {
    return read(Cursor.START, readableEnd(Cursor.START, ended), view);
  }

  /**
   * One page of each stream from the byte at {@code offset}, leaving the cursor alone. The text has
   * no marker: {@link Excerpt#nextOffset} says whether, and where, to read on.
   */
  public Excerpt readFrom(long offset, View view, boolean ended) {
    long from = Math.max(0, offset);
    return Excerpts.page(
        Passage.page(out, secrets, view, from, ReadableEnd.of(out, from, ended)),
        Passage.page(err, secrets, view, from, ReadableEnd.of(err, from, ended)),
        from,
        view.maxChars());
  }

  /** Makes a scanner that passes over the lines which end before {@code from}. */
  public LogScanner scanner(LinePattern pattern, Cursor from) {
    return new LogScanner(pattern, secrets, out, err, from);
  }

  public SearchHistory searches() {
    return searches;
  }

  private Cursor currentCursor() {
    return requireNonNull(cursor.get());
  }

  private Cursor readableEnd(Cursor from, boolean ended) {
    return new Cursor(
        ReadableEnd.of(out, from.out(), ended), ReadableEnd.of(err, from.err(), ended));
  }

  private Excerpt read(Cursor from, Cursor to, View view) {
    return Excerpts.headAndTail(
        Passage.whole(out, secrets, view, from.out(), to.out()),
        Passage.whole(err, secrets, view, from.err(), to.err()),
        view.maxChars());
  }

  private StreamLog log(Stream stream) {
    return stream == Stream.OUT ? out : err;
  }

  private void notifyListeners() {
    List<Runnable> current = listeners;
    for (int i = 0; i < current.size(); i++) {
      current.get(i).run();
    }
  }
}
