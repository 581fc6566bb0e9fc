package dev.simmer.host.internal.output;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.internal.output.cleaning.Cleaner;
import dev.simmer.host.internal.output.cleaning.DiffLineEnds;
import dev.simmer.host.internal.output.cleaning.LineSink;
import dev.simmer.host.internal.output.cleaning.ModelText;
import dev.simmer.host.internal.output.cleaning.TracedText;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.ByteSource;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;

/**
 * Looks for a pattern in a log's cleaned lines, from the start of both streams. Each call goes on
 * where the last one stopped. Thread-safe.
 */
public final class LogScanner {
  private static final int MAX_SHOWN = 500;

  /** The end of one piece of a very long line is scanned again with the next. */
  private static final int OVERLAP = 1024;

  private final LinePattern pattern;
  private final Secrets secrets;

  @GuardedBy("this")
  private final List<Scan> scans;

  private final Queue<String> matches = new ArrayDeque<>();

  LogScanner(LinePattern pattern, Secrets secrets, List<? extends ByteSource> streams) {
    this.pattern = pattern;
    this.secrets = secrets;
    this.scans = streams.stream().map(Scan::new).toList();
  }

  /**
   * Gives the first matching line not given before, or nothing if the output so far has none. A
   * last line counts before it is finished. A long line is cut to the part around the match.
   *
   * @throws CancellationException if the thread is interrupted; a later call misses no line
   */
  public synchronized Optional<String> next() {
    scans.forEach(Scan::advance);
    return Optional.ofNullable(matches.poll());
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
    private final ByteSource source;
    private final Cleaner cleaner;
    private String overlap = "";
    private boolean lineGiven;

    Scan(ByteSource source) {
      this.source = source;
      this.cleaner = new Cleaner(source, 0, this, 0, new DiffLineEnds());
    }

    void advance() {
      long size = source.size();
      while (matches.isEmpty() && cleaner.position() < size) {
        LinePattern.stopIfInterrupted();
        cleaner.step(size);
        if (cleaner.position() == size) {
          String unfinished = cleaner.unfinishedLine().toString();
          if (!unfinished.isEmpty()) {
            test(overlap + unfinished);
          }
        }
      }
    }

    @Override
    public void line(TracedText line) {
      String text = overlap + line.withoutLineEnd();
      test(text);
      if (line.endsLine()) {
        startLine();
      } else {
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

    private void test(String text) {
      if (lineGiven) {
        return;
      }
      String masked = secrets.mask(text);
      int match = pattern.indexIn(masked);
      if (match >= 0) {
        matches.add(around(masked, match));
        lineGiven = true;
      }
    }
  }
}
