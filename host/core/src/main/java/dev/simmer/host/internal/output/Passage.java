package dev.simmer.host.internal.output;

import dev.simmer.host.internal.output.cleaning.Cleaner;
import dev.simmer.host.internal.output.cleaning.DiffLineEnds;
import dev.simmer.host.internal.output.cleaning.LineSink;
import dev.simmer.host.internal.output.cleaning.ModelText;
import dev.simmer.host.internal.output.cleaning.Rows;
import dev.simmer.host.internal.output.cleaning.TracedText;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.ByteSource;

/**
 * A range of one stream, cleaned as far as is needed to show it. Without a filter the work is
 * bounded, however long the range.
 */
final class Passage {
  /**
   * The most that is read to fill the head. Progress bars and binary data give very little text.
   */
  private static final long MAX_HEAD_BYTES = 16 << 20;

  private static final long MAX_TAIL_BYTES = 4 << 20;

  /** An offset may fall inside an escape sequence or a line, so a page looks back this far. */
  private static final int PAGE_CONTEXT = Rows.MAX_LINE;

  /** How far back a read looks for the start of a screen that it has only the changes to. */
  private static final long SCREEN_CONTEXT = 1 << 20;

  /** A filter searches this much even when it is out of time, so that every read gets further. */
  private static final long LEAST_SEARCHED_BYTES = 128 << 10;

  private final ByteSource source;
  private final Secrets secrets;
  private final View view;
  private final long from;
  private final long to;
  private final boolean outOfTime;
  private final Sample sample;
  private final TracedText head;

  /** Shared by the head and the tail, as the tail of a long diff may not include a header. */
  private final DiffLineEnds lineEnds = new DiffLineEnds();

  /** The offset up to which the range has been cleaned for its head. */
  private final long reached;

  private final boolean continuesEarlierDrawing;

  private Passage(
      ByteSource source, Secrets secrets, View view, long from, long end, boolean page) {
    this.source = source;
    this.secrets = secrets;
    this.view = view;
    this.from = from;
    this.sample = new Sample(secrets, view, from);
    long start = page && from < end ? Math.max(0, from - PAGE_CONTEXT) : from;
    Cleaner cleaner = new Cleaner(source, start, sample, Cleaner.REDRAW_REACH, lineEnds);
    long to = end;
    while (cleaner.position() < to && !hasEnough(cleaner, page, to)) {
      cleaner.step(to);
      if (view.filter() != null) {
        LinePattern.stopIfInterrupted();
        if (to == end
            && cleaner.position() - from >= LEAST_SEARCHED_BYTES
            && view.outOfTime().getAsBoolean()) {
          to = endOfLine(cleaner.position(), end);
        }
      }
    }
    this.to = to;
    outOfTime = to < end;
    if (cleaner.position() < to) {
      long settled = cleaner.settle();
      reached = settled > from ? settled : cleaner.position();
      cleaner.stop();
    } else {
      reached = to;
      cleaner.finish();
    }
    head = sample.first();
    continuesEarlierDrawing = cleaner.screen().continuesEarlierDrawing();
  }

  /**
   * For showing the beginning and the end of a range. If the range holds changes to a screen that
   * was drawn before it, it is widened to show that whole screen: {@code watch date} writes only
   * the digits that change.
   */
  static Passage whole(ByteSource source, Secrets secrets, View view, long from, long to) {
    Passage passage = new Passage(source, secrets, view, from, to, false);
    if (!passage.continuesEarlierDrawing || view.filter() != null) {
      return passage;
    }
    long start =
        Cleaner.skim(source, Math.max(0, from - SCREEN_CONTEXT), from, Cleaner.REDRAW_REACH)
            .screen()
            .drawnSince()
            .orElse(from);
    return start == from ? passage : new Passage(source, secrets, view, start, to, false);
  }

  /** For showing only the beginning of a range, from any offset. */
  static Passage page(ByteSource source, Secrets secrets, View view, long from, long to) {
    return new Passage(source, secrets, view, from, to, true);
  }

  /**
   * Returns the offset after the next line break, so that the next read starts with a whole line.
   */
  private long endOfLine(long position, long end) {
    byte[] next = new byte[(int) Math.min(Rows.MAX_LINE, end - position)];
    for (int held = 0; held < next.length; ) {
      long count = source.read(position + held, next, held, next.length - held);
      if (count < 0) {
        return position + held;
      }
      for (long last = held + count; held < last; held++) {
        if (next[held] == '\n') {
          return position + held + 1;
        }
      }
    }
    return position + next.length;
  }

  /** Where the range ends, which is short of what was asked for if it {@link #ranOutOfTime}. */
  long end() {
    return to;
  }

  boolean ranOutOfTime() {
    return outOfTime;
  }

  private boolean hasEnough(Cleaner cleaner, boolean page, long to) {
    if (view.filter() != null) {
      return page && sample.overflowed();
    }
    return sample.overflowed()
        || (cleaner.bytesRead() > MAX_HEAD_BYTES && to - cleaner.position() > MAX_TAIL_BYTES);
  }

  /** How many characters would show everything, or {@code MAX_VALUE} if the view cannot hold it. */
  int wanted() {
    return reached == to && !sample.overflowed() ? head.length() : Integer.MAX_VALUE;
  }

  /** The offset of the first text that a page of {@code room} characters cannot hold. */
  long endOfPage(int room) {
    return originInHead(head.endOfHead(room));
  }

  /** The text that comes from before {@code offset}. */
  String before(long offset, int room) {
    return ModelText.cut(head.substring(0, head.indexOf(offset)), room);
  }

  /** Everything if it fits, else the beginning, a marker and the end. */
  String fit(int room) {
    if (wanted() <= room) {
      return head.toString();
    }
    TracedText tail = tail();
    // The marker's length and the place of the cut depend on each other, so repeat until it fits.
    int reserved = 0;
    while (reserved <= room) {
      int headEnd = head.endOfHead((room - reserved) / 3);
      long gapStart = originInHead(headEnd);
      int tailStart = Math.max(tail.startOfTail(room - reserved - headEnd), tail.indexOf(gapStart));
      String shown = head.substring(0, headEnd);
      String marker =
          (shown.isEmpty() || shown.endsWith("\n") ? "" : "\n")
              + marker(gapStart, tail.originOr(tailStart, to));
      if (marker.length() <= reserved) {
        return shown + marker + tail.substring(tailStart, tail.length());
      }
      reserved = marker.length();
    }
    String bare = LineSink.noteText(to - from, "left out");
    return bare.length() <= room ? bare : "";
  }

  private long originInHead(int index) {
    boolean moreWasRead = sample.overflowed() && head.length() > 0;
    return head.originOr(index, moreWasRead ? head.origin(head.length() - 1) + 1 : reached);
  }

  private TracedText tail() {
    if (reached == to) {
      return sample.last();
    }
    long enough = 2L * view.maxChars() + 4096;
    for (long window = enough; ; window = Math.min(8 * window, MAX_TAIL_BYTES)) {
      long start = Math.max(from, to - window);
      Sample end = new Sample(secrets, view, start);
      Cleaner cleaner = new Cleaner(source, start, end, Cleaner.REDRAW_REACH, lineEnds);
      cleaner.stepTo(to);
      cleaner.finish();
      if (end.overflowed() || start == from || window >= MAX_TAIL_BYTES) {
        return end.last();
      }
    }
  }

  private String marker(long gapStart, long gapEnd) {
    StringBuilder what = new StringBuilder("left out");
    if (view.filter() != null) {
      what.append(", with more matching lines");
    }
    long lost = source.lost(gapStart, gapEnd);
    if (lost > 0) {
      what.append(", of which ").append(lost).append(" are lost: ").append(source.causeOfLoss());
    }
    String howToRead = view.howToRead().apply(gapStart);
    if (!howToRead.isEmpty()) {
      what.append(". ").append(howToRead);
    }
    return LineSink.noteText(gapEnd - gapStart, what.toString());
  }
}
