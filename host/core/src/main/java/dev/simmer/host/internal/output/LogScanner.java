package dev.simmer.host.internal.output;

import dev.simmer.host.internal.output.cleaning.Cleaner;
import dev.simmer.host.internal.output.cleaning.DiffLineEnds;
import dev.simmer.host.internal.output.cleaning.LineSink;
import dev.simmer.host.internal.output.cleaning.ModelText;
import dev.simmer.host.internal.output.cleaning.Rows;
import dev.simmer.host.internal.output.cleaning.TracedText;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.ByteSource;
import dev.simmer.host.internal.output.spooling.Stream;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;

/**
 * Looks for a pattern in a log's cleaned lines, in both streams. Each call goes on where the last
 * one stopped. Thread-safe.
 */
public final class LogScanner {
  private static final int MAX_SHOWN = 500;

  /** The end of one piece of a very long line is scanned again with the next. */
  private static final int OVERLAP = 1024;

  /**
   * A line that matches. A long one is cut to the part around the match.
   *
   * @param offset where in its stream the match begins
   */
  public record Match(Stream stream, long offset, String line) {}

  private final LinePattern pattern;
  private final Secrets secrets;

  private final Scan out;

  private final Scan err;

  private final Queue<Match> matches = new ArrayDeque<>();

  LogScanner(LinePattern pattern, Secrets secrets, ByteSource out, ByteSource err, Cursor from) {
    this.pattern = pattern;
    this.secrets = secrets;
    this.out = new Scan(Stream.OUT, out, from.out());
    this.err = new Scan(Stream.ERR, err, from.err());
  }

  /**
   * Gives the first matching line not given before, or nothing if the output so far has none. A
   * last line counts before it is finished.
   *
   * @throws CancellationException if the thread is interrupted; a later call misses no line
   */
  public synchronized Optional<Match> next() {
    out.advance();
    err.advance();
    return Optional.ofNullable(matches.poll());
  }

  /**
   * Returns the end of the whole lines that have been searched, short of any match. Never blocks.
   */
  public Cursor searched() {
    return new Cursor(out.searched, err.searched);
  }

  private static String around(String line, int match) {
    int from = Math.max(0, Math.min(match - MAX_SHOWN / 4, line.length() - MAX_SHOWN));
    int start = ModelText.boundaryAtOrBefore(line, from);
    int end = ModelText.boundaryAtOrBefore(line, Math.min(line.length(), start + MAX_SHOWN));
    return (start > 0 ? "..." : "")
        + line.substring(start, end)
        + (end < line.length() ? "..." : "");
  }

  private final class Scan implements LineSink {
    private final Stream stream;
    private final ByteSource source;
    private final long from;
    private final Cleaner cleaner;
    private String overlap = "";
    private boolean lineGiven;
    private boolean hasMatched;
    private volatile long searched;

    /** The offset may fall inside a line, so cleaning starts far enough back to see all of it. */
    Scan(Stream stream, ByteSource source, long from) {
      this.stream = stream;
      this.source = source;
      this.from = from;
      this.searched = from;
      this.cleaner =
          new Cleaner(source, Math.max(0, from - Rows.MAX_LINE), this, 0, new DiffLineEnds());
    }

    void advance() {
      long size = source.size();
      while (matches.isEmpty() && cleaner.position() < size) {
        LinePattern.stopIfInterrupted();
        cleaner.step(size);
        if (cleaner.position() == size && cleaner.unfinishedLine().length() > 0) {
          test(cleaner.unfinishedLine());
        }
      }
    }

    @Override
    public void line(TracedText line) {
      long end = line.length() == 0 ? 0 : line.origin(line.length() - 1) + 1;
      if (end > from) {
        test(line);
      }
      if (line.endsLine()) {
        searched = hasMatched ? searched : Math.max(searched, end);
        startLine();
      } else {
        String text = overlap + line;
        overlap =
            text.substring(
                ModelText.boundaryAtOrBefore(text, Math.max(0, text.length() - OVERLAP)));
      }
    }

    @Override
    public void note(long start, long end, String what) {
      startLine();
    }

    private void startLine() {
      overlap = "";
      lineGiven = false;
    }

    private void test(TracedText piece) {
      if (lineGiven) {
        return;
      }
      String masked = secrets.mask(overlap + piece.withoutLineEnd());
      int match = pattern.indexIn(masked);
      if (match >= 0) {
        int index = Math.max(0, Math.min(match - overlap.length(), piece.length() - 1));
        matches.add(new Match(stream, piece.origin(index), around(masked, match)));
        lineGiven = true;
        hasMatched = true;
      }
    }
  }
}
