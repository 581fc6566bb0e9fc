package dev.simmer.host.internal.output.cleaning;

/**
 * Replaces each stretch of binary data by a note, and keeps the text around it.
 *
 * <p>A byte is <em>odd</em> if it is invalid in UTF-8 or is a control that text has no use for. A
 * run goes from one odd byte to the last one before a stretch of plain text, and is held back until
 * it can be judged. It is binary if it is dense in odd bytes and several of them are controls.
 *
 * <p>Invalid bytes without controls are text in some other encoding, such as GBK or Latin-1, whose
 * ASCII and line breaks must survive. A single NUL is no sign of binary data either: it separates
 * the names that {@code find -print0} writes, and the ASCII letters of UTF-16.
 */
final class BinaryRuns {
  /** Stands for a byte that is no part of a valid character. */
  static final int INVALID = -1;

  private static final int REPLACEMENT = 0xfffd;
  private static final int MIN_CONTROLS = 8;
  private static final int MAX_LENGTH_PER_ODD = 3;

  /** Random data has this many plain characters in a row about once in 100 MB. */
  private static final int PLAIN_STRETCH = 24;

  /** In random data a NUL is as rare as this many plain characters in a row. */
  private static final int SEPARATOR_WEIGHT = 5;

  /** Random data of this length has about 48 controls, so it is never mistaken for text. */
  private static final int MAX_UNDECIDED = 512;

  private final EscapeParser parser;
  private final Rows rows;
  private int[] codePoints = {};
  private long[] origins = {};
  private int undecided;
  private int odd;
  private int controls;
  private int plainInARow;
  private boolean afterControl;
  private boolean binary;
  private long start;
  private long end;

  BinaryRuns(EscapeParser parser, Rows rows) {
    this.parser = parser;
    this.rows = rows;
  }

  void accept(int c, long origin) {
    if (undecided == 0 && !binary) {
      if (c != INVALID && !isControl(c)) {
        parser.accept(c, origin);
        return;
      }
      start = origin;
    }
    hold(c == INVALID ? REPLACEMENT : c, origin);
    boolean separator = c == 0 && !afterControl;
    afterControl = isControl(c);
    if (c == INVALID || (afterControl && !separator)) {
      end = origin + 1;
      plainInARow = 0;
      if (binary || turnsBinary(afterControl)) {
        binary = true;
        undecided = 0;
      }
    } else {
      plainInARow += separator ? SEPARATOR_WEIGHT : 1;
    }
    if (plainInARow >= PLAIN_STRETCH || undecided == MAX_UNDECIDED) {
      flush();
    }
  }

  /** Ends the run, and judges it by what has been seen of it. */
  void flush() {
    if (binary) {
      parser.reset();
      rows.note(start, end, "of binary data");
    }
    for (int i = 0; i < undecided; i++) {
      parser.accept(codePoints[i], origins[i]);
    }
    undecided = 0;
    odd = 0;
    controls = 0;
    plainInARow = 0;
    afterControl = false;
    binary = false;
  }

  private void hold(int c, long origin) {
    if (codePoints.length == 0) {
      codePoints = new int[MAX_UNDECIDED];
      origins = new long[MAX_UNDECIDED];
    }
    codePoints[undecided] = c;
    origins[undecided++] = origin;
  }

  /** Counts an odd byte. A run that holds nothing else, such as a fill of 0xFF, is binary too. */
  private boolean turnsBinary(boolean control) {
    odd++;
    controls += control ? 1 : 0;
    return odd == MAX_UNDECIDED
        || (controls >= MIN_CONTROLS && odd * MAX_LENGTH_PER_ODD >= undecided);
  }

  private static boolean isControl(int c) {
    return c < ' '
        && c != INVALID
        && c != EscapeParser.ESCAPE
        && (c < EscapeParser.BELL || c > EscapeParser.SHIFT_IN);
  }
}
