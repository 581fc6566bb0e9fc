package dev.simmer.host.internal.output.cleaning;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Makes text that is already in memory fit for a model. */
public final class ModelText {
  /** The note that a read of a log leaves at a gap. */
  private static final Pattern GAP =
      Pattern.compile("\\[(\\d{1,13}) bytes left out[^\\]\\n]{0,300}\\]\n?");

  private ModelText() {}

  /**
   * Gives valid Unicode with no escape codes: CRLF becomes LF, a redrawn line or screen its last
   * frame, and binary data a note. Plain text is unchanged.
   */
  public static String clean(String text) {
    if (isPlain(text)) {
      return text;
    }
    Joined joined = new Joined();
    Screen screen = new Screen(joined, Cleaner.REDRAW_REACH, new DiffLineEnds());
    Rows rows = screen.rows();
    BinaryRuns runs = new BinaryRuns(new EscapeParser(screen), rows);
    long origin = 0;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      runs.accept(isSurrogate(c) ? BinaryRuns.INVALID : c, origin);
      origin += Cleaner.utf8Length(c);
      i += Character.charCount(c);
    }
    runs.flush();
    rows.flush();
    return joined.text.toString();
  }

  /**
   * Shortens text to {@code maxChars}, keeping its beginning and its end and saying how much is
   * left out between them, counting any gap that was already noted there. If {@code maxChars} is
   * too small even for that note, only the beginning is kept.
   */
  public static String cut(String text, int maxChars) {
    if (text.length() <= maxChars) {
      return text;
    }
    List<MatchResult> gaps = GAP.matcher(text).results().toList();
    long allGaps = gaps.stream().mapToLong(ModelText::bytesOf).sum();
    int room = maxChars - marker(text.length(), allGaps).length();
    if (room < 0) {
      return text.substring(0, boundaryAtOrBefore(text, Math.max(0, maxChars)));
    }
    int headEnd = boundaryAtOrBefore(text, room / 2);
    int tailStart = text.length() - (room - headEnd);
    tailStart += tailStart - boundaryAtOrBefore(text, tailStart);
    long gapBytes = 0;
    int noteChars = 0;
    for (MatchResult gap : gaps) {
      if (gap.end() > headEnd && gap.start() < tailStart) {
        headEnd = Math.min(headEnd, gap.start());
        tailStart = Math.max(tailStart, gap.end());
        gapBytes += bytesOf(gap);
        noteChars += text.codePointCount(gap.start(), gap.end());
      }
    }
    return text.substring(0, headEnd)
        + marker(text.codePointCount(headEnd, tailStart) - noteChars, gapBytes)
        + text.substring(tailStart);
  }

  private static long bytesOf(MatchResult gap) {
    return Long.parseLong(gap.group(1));
  }

  /** Moves an index out of the middle of a surrogate pair. */
  public static int boundaryAtOrBefore(String text, int index) {
    boolean inside =
        index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index));
    return inside ? index - 1 : index;
  }

  private static String marker(int characters, long gapBytes) {
    String more = gapBytes > 0 ? " and " + gapBytes + " more bytes" : "";
    return "\n[" + characters + " characters" + more + " left out]\n";
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      if (isSurrogate(c) || (Character.isISOControl(c) && c != '\n' && c != '\t')) {
        return false;
      }
      i += Character.charCount(c);
    }
    return true;
  }

  private static boolean isSurrogate(int c) {
    return c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE;
  }

  private static final class Joined implements LineSink {
    final StringBuilder text = new StringBuilder();
    private int lengthBeforeFrames;

    @Override
    public void framesBegin() {
      lengthBeforeFrames = text.length();
    }

    @Override
    public void dropFrames(long start, long end) {
      text.setLength(lengthBeforeFrames);
      note(start, end, EARLIER_SCREENS);
    }

    @Override
    public void line(TracedText line) {
      text.append(line);
    }

    @Override
    public void note(long start, long end, String what) {
      if (!text.isEmpty() && text.charAt(text.length() - 1) != '\n') {
        text.append('\n');
      }
      text.append(LineSink.noteText(end - start, what));
    }
  }
}
