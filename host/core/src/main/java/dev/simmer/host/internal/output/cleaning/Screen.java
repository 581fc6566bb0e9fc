package dev.simmer.host.internal.output.cleaning;

import java.util.OptionalLong;

/**
 * Follows a program that treats its terminal as a screen, as {@code watch}, {@code clear} and
 * {@code tput cup} do, so that a model reads the last frame and not every change to it.
 *
 * <p>The screen is a window on the {@link Rows}. A log does not record its terminal's size or where
 * the cursor started, so the window's place is known only from when the program clears the screen
 * until its text scrolls. When the program addresses a row at any other time, a new window starts
 * below the text so far, where it can overwrite none of that text.
 */
public final class Screen {
  private static final long NONE = -1;

  /** The height of a command's terminal, unless its caller chose another. */
  private static final int USUAL_HEIGHT = 40;

  private final LastFrame frames;
  private final Rows rows;
  private final int maxHeight;

  /** The number of the row at the top of the window. */
  private long top = NONE;

  private int height = USUAL_HEIGHT;

  /** The first and last row of the window that scroll; the last is NONE unless it was set. */
  private int regionTop;

  private long regionBottom = NONE;

  /** Whether the window began with a clearing, so that its empty rows are blank lines. */
  private boolean cleared;

  /** Whether this is the alternate screen, which full-screen programs switch to. */
  private boolean alternate;

  private long drawnSince = NONE;
  private boolean continuesEarlierDrawing;
  private boolean cursorSaved;

  /** The cursor can go up by {@code reach} lines, and a taller screen is not followed. */
  Screen(LineSink sink, int reach, DiffLineEnds lineEnds) {
    this.frames = new LastFrame(sink);
    this.rows = new Rows(frames, reach, lineEnds);
    this.maxHeight = reach;
  }

  Rows rows() {
    return rows;
  }

  /** The offset from which the output must be replayed to draw the present screen, if any. */
  public OptionalLong drawnSince() {
    return isPlaced() && drawnSince != NONE ? OptionalLong.of(drawnSince) : OptionalLong.empty();
  }

  /** Whether the program drew on a screen that began before the bytes that were seen here. */
  public boolean continuesEarlierDrawing() {
    return continuesEarlierDrawing;
  }

  void clear(long origin) {
    startFrame(origin);
    place(origin, true);
  }

  void useAlternate(boolean on, long origin) {
    if (on != alternate) {
      rows.endScreen(origin);
      frames.endFrames();
      top = NONE;
      setScrollRegion(0, NONE);
      alternate = on;
      drawnSince = origin;
      if (on) {
        clear(origin);
      }
    }
  }

  /** Moves the cursor to a row and a column of the screen, both counted from 0. */
  void moveTo(int row, int column, long origin) {
    boolean home = row == 0 && column == 0;
    if (!isPlaced()) {
      continuesEarlierDrawing |= drawnSince == NONE;
    }
    // A status bar, such as apt's, is drawn between saving the cursor and restoring it.
    if (row >= maxHeight || (cursorSaved && !isPlaced())) {
      forget();
      rows.endLine(origin);
      return;
    }
    if (!isPlaced()) {
      if (home) {
        startFrame(origin);
      } else {
        rows.endScreen(origin);
      }
      place(origin, false);
    }
    height = Math.max(height, row + 1);
    // Going home on an empty screen is only the second half of clearing it.
    if (!home || !rows.isEmpty()) {
      rows.overwriteInPlace(true);
    }
    rows.moveTo(top + row, column, !cleared);
  }

  void saveCursor() {
    cursorSaved = true;
    rows.saveCursor();
  }

  void restoreCursor() {
    cursorSaved = false;
    rows.restoreCursor();
  }

  void newLine(long origin) {
    if (!isPlaced() || cursorRow() < bottom()) {
      rows.newLine(origin);
    } else if (cursorRow() == bottom() && (alternate || (regionTop == 0 && regionBottom != NONE))) {
      rows.endHere(origin);
      scrollUp(1);
      rows.moveToColumn(0);
    } else {
      rows.newLine(origin);
      forget();
    }
  }

  /** Moves the cursor up, or scrolls down if it is at the top. */
  void reverseLineFeed() {
    if (isPlaced() && cursorRow() == regionTop) {
      scrollDown(1);
    } else {
      rows.moveDown(-1);
    }
  }

  /** Takes rows counted from 0; a negative {@code last} means the bottom of the screen. */
  void setScrollRegion(int first, long last) {
    boolean valid = first < last && last < maxHeight;
    regionTop = valid ? first : 0;
    regionBottom = valid ? last : NONE;
  }

  void scrollUp(int count) {
    for (int i = 0; isPlaced() && i < Math.min(count, height); i++) {
      if (regionTop > 0) {
        rows.replaceRow(top + regionTop, top + bottom());
      } else {
        // As in a terminal's scrollback, a line that leaves by the top of the screen is kept.
        rows.insertRow(top + bottom() + 1);
        top++;
        rows.moveTo(rows.row() + 1, rows.column(), false);
        drawnSince = alternate ? drawnSince : NONE;
      }
    }
  }

  void scrollDown(int count) {
    shift(bottom(), regionTop, count);
  }

  void insertLines(int count) {
    shift(bottom(), cursorRow(), count);
  }

  void deleteLines(int count) {
    shift(cursorRow(), bottom(), count);
  }

  private void shift(long removed, long inserted, int count) {
    boolean inWindow = isPlaced() && Math.max(removed, inserted) <= bottom();
    for (int i = 0;
        inWindow && Math.min(removed, inserted) >= 0 && i < Math.min(count, height);
        i++) {
      rows.replaceRow(top + removed, top + inserted);
    }
  }

  private void startFrame(long origin) {
    rows.endScreen(origin);
    // The line break that ends the last row counts as coming from the origin itself.
    frames.startFrame(origin + 1);
  }

  private void place(long origin, boolean byClearing) {
    top = maxHeight == 0 ? NONE : rows.row();
    cleared = byClearing;
    rows.current().jumpedOver = !byClearing;
    drawnSince = alternate ? drawnSince : origin;
  }

  private void forget() {
    top = NONE;
    rows.overwriteInPlace(false);
  }

  private boolean isPlaced() {
    return top >= rows.firstRow();
  }

  private long cursorRow() {
    return rows.row() - top;
  }

  private long bottom() {
    return regionBottom == NONE ? height - 1 : regionBottom;
  }
}
